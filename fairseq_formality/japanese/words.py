"""Morphological analysis with MeCab and IPADIC, as offsets into the original string."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import fugashi
import ipadic

from fairseq_formality.text.protected import BLANK

VERB, ADJECTIVE, AUXILIARY, NOUN, PARTICLE, SYMBOL = "動詞", "形容詞", "助動詞", "名詞", "助詞", "記号"
JAPANESE = "ぁ-んァ-ヶ一-龥々"

# Drawn-out vowels and laughter after a predicate (ですー, ますw, でした笑) would be read as part of a word.
_FLOURISH = re.compile(
    rf"(?<=[ぁ-ん])(?:[ーぃぅぉっッ〜～]+|(?<!な)[ぁぇ]+|[wｗ]+(?![A-Za-zａ-ｚ]))(?![{JAPANESE}ー])"
    rf"|(?<![一-龥])[笑泣汗]+(?![{JAPANESE}])|(?<=[すたねろよ])[ー〜～]+"
)
_NORMAL_FORM = str.maketrans("｡､\u3000\xa0()?!,，", "。、  （）？！、、")
_UNBROKEN = re.compile(r"[^ぁ-ん\s]{200}|\s{200}")  # MeCab takes quadratic time over a run of one script
_CHUNK = 2000
# IPADIC confuses a final だ + し (無料だしね) with だし, soup stock. The kinds of stock are read as if in kanji.
_STOCK = re.compile("((?<![一-龥っ])白|昆布|鶏|中華|顆粒|あご|いりこ|和風|かつお|カツオ|鰹|煮干し|合わせ)だし")
_CLOSES = re.compile(f"[ねなさよ]?(?![{JAPANESE}、])")


class Word(NamedTuple):
    surface: str
    pos: str = ""
    subtype: str = ""
    detail: str = ""
    conjugation: str = ""
    form: str = ""
    lemma: str = ""


NO_WORD = Word("")
_REASON = [
    Word("だ", AUXILIARY, "*", "*", "特殊・ダ", "基本形", "だ"),
    Word("し", PARTICLE, "接続助詞", "*", "*", "*", "し"),
]


class Words:
    """The words of one masked sentence. An index out of range gives NO_WORD."""

    def __init__(self, masked: str) -> None:
        text = _FLOURISH.sub(lambda match: "♪" * len(match[0]), masked).translate(_NORMAL_FORM)
        self.text = text = _STOCK.sub(r"\1出汁", text) if "だし" in text else text
        self.all = [_word(row) for chunk in _chunks(text) for row in _tagger().parse(chunk).split("\n")[:-1]]
        self.starts = []
        position = 0
        for word in self.all:
            position = text.find(word.surface, position)
            self.starts.append(position)
            position += len(word.surface)
        if "だし" in text:
            self._split_reasons()

    def _split_reasons(self) -> None:
        words, starts = [], []
        for index, (word, start) in enumerate(zip(self.all, self.starts, strict=True)):
            if word.surface == "だし" and self[index - 1].pos in (NOUN, "副詞") and _CLOSES.match(self.text, start + 2):
                words += _REASON
                starts += [start, start + 1]
            else:
                words.append(word)
                starts.append(start)
        self.all, self.starts = words, starts

    def __len__(self) -> int:
        return len(self.all)

    def __getitem__(self, index: int) -> Word:
        return self.all[index] if 0 <= index < len(self.all) else NO_WORD

    def index_at(self, offset: int) -> int:
        """The last word that starts at or before an offset."""
        return bisect_right(self.starts, offset) - 1

    def end(self, index: int) -> int:
        return self.starts[index] + len(self.all[index].surface)

    def before(self, index: int, length: int = 16) -> str:
        """The text just ahead of a word."""
        start = self.starts[index]
        return self.text[max(0, start - length) : start].replace(BLANK, "")

    def after(self, index: int, length: int = 40) -> str:
        """The text just behind a word."""
        end = self.end(index)
        return self.text[end : end + length].replace(BLANK, "")

    def spaced(self, index: int) -> bool:
        """Whether the writer put a space ahead of this word."""
        return 0 < index < len(self.all) and " " in self.text[self.end(index - 1) : self.starts[index]]


def is_mostly_japanese(texts: Iterable[str]) -> bool:
    """Whether kana make up a tenth of the text or more, as they do in any Japanese and in no other language."""
    text = "".join(texts)
    return len(re.findall("[ぁ-んァ-ヶｦ-ﾝ]", text)) > len(text) / 10


def _chunks(text: str) -> list[str]:
    if len(text) < 200:
        return [text]
    pieces = _UNBROKEN.sub("\\g<0>\n", text).split("\n")
    return [chunk for piece in pieces for chunk in re.findall(f".{{1,{_CHUNK}}}(?:、|$)|.{{1,{_CHUNK}}}", piece)]


@cache
def _tagger() -> fugashi.GenericTagger:
    return fugashi.GenericTagger(ipadic.MECAB_ARGS)


@lru_cache(maxsize=50_000)
def _word(row: str) -> Word:
    surface, _, features = row.rpartition("\t")
    pos, subtype, detail, _, conjugation, form, lemma = features.split(",")[:7]
    if not any(character.isalnum() for character in surface):
        return Word(surface, SYMBOL)
    if pos == SYMBOL:
        pos = NOUN
    return Word(surface, pos, subtype, detail, conjugation, form, surface if lemma == "*" else lemma)
