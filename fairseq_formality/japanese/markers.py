"""What the labeller finds in a sentence."""

from enum import Enum, auto
from typing import NamedTuple

from fairseq_formality.errors import FormalityError

FORMAL, INFORMAL, UNDECIDED = "formal", "informal", "undecided"
STYLES = (FORMAL, INFORMAL)


def require_style(style: str) -> None:
    if style not in STYLES:
        raise FormalityError(f"unknown style {style!r}; the Japanese rules know {FORMAL} and {INFORMAL}")


class Kind(Enum):
    PHRASE = auto()  # ありがとうございます, ごめん
    MASU = auto()
    DESU = auto()
    KUDASAI = auto()
    VERB = auto()  # 書く
    NEGATIVE = auto()  # 書かない, 書かん, 高くない, ない
    ADJECTIVE = auto()  # 高い, 書きたい
    COPULA = auto()  # 本だ, 本である
    NOUN = auto()  # 本よ, 本？: a predicate that lacks its copula
    CONJECTURE = auto()  # 本だろう
    VOLITIONAL = auto()  # 書こう
    COMMAND = auto()  # 書け
    REQUEST = auto()  # 書いて
    TRAILING = auto()  # 遅れちゃって。
    SUGGESTION = auto()  # 書いたら？, 書いてごらん
    DUTY = auto()  # 書かなきゃ
    OTHER = auto()  # plain, with no polite counterpart that we know


class Marker(NamedTuple):
    """A polite or plain form. Offsets are into its sentence; `word` is the index of the word that inflects."""

    style: str
    kind: Kind
    start: int
    end: int
    word: int = -1
    past: bool = False
    tail: str = ""  # the particles that follow a plain predicate, up to `end`
    final: bool = True  # false for a clause that the sentence goes on from
    replacement: str = ""  # of a set phrase
