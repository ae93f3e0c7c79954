"""Finding plain predicates: those that end a sentence or a main clause, never those that modify a noun."""

import re
from collections.abc import Iterator

from fairseq_formality.japanese.markers import INFORMAL, Kind, Marker
from fairseq_formality.japanese.words import (
    ADJECTIVE,
    AUXILIARY,
    JAPANESE,
    NOUN,
    SYMBOL,
    VERB,
    Word,
    Words,
)

CONTRASTS = ("が", "けど", "けれど", "けれども", "けども")
CONJUNCTIONS = (*CONTRASTS, "から", "し", "ので", "んで", "のに")

_MOOD = "(?:[ねな][えあぇぁ]?|よ|わ|ぞ|ぜ|さ)"
_TAIL = re.compile(
    f"(?:の(?![でに]))?(?:{'|'.join(CONJUNCTIONS)}|かしら|かも|かい|だい|か|っけ|じゃん|もん|もの|って)?{_MOOD}{{0,3}}"
)
_TAIL_ENDS = frozenset("のがどもらしでにいかけんてねなえあぇぁよわぞぜさ")
_LONGEST_TAIL = 4
_ENDS_NOTHING = re.compile(r"[・/／=＝&＆+＋_%％→\[\]'’]")  # symbols that join words
_PAUSES = re.compile("[、\\-－—―：:;；]")
_JAPANESE = re.compile(f"[{JAPANESE}]")

# Verbs that name a state or a feeling, so that 〜て asks for nothing and 〜な forbids nothing.
_NOT_WILLED = frozenset(
    "ある なる いる てる でる おる しまう ちゃう じゃう すぎる 過ぎる れる られる できる 出来る 思う わかる 分かる "
    "困る 違う 見える 聞こえる 似る 疲れる 驚く 迷う 悩む 憧れる 感じる もらう いただく 頂く かかる 似合う 助かる 要る "
    "降る 言える 思える 使える 行ける 減る 増える 冷える 限る よる 対す 対する 関する 比べる".split()
)
_HESITATIONS = frozenset("ふむ うむ ええ いえ いや うう へえ ほう おい こら さて よし".split())
_OPENS_CLAUSE = frozenset("私 僕 俺 彼 彼女 彼ら あなた それ これ 私たち 私達 本当に なぜなら".split())
_QUESTION_WORD = re.compile(
    "(?:何|なに|なん|誰|だれ|どこ|いつ|どれ|どちら|どっち|いくつ|いくら|なぜ|どう|何[一-龥]{1,2}|幾[一-龥]?つ?)$"
)


def plain_markers(words: Words) -> Iterator[Marker]:
    for last, final in _clause_ends(words):
        if marker := _predicate(words, last, final):
            yield marker


def subordinate_predicate(words: Words) -> Marker | None:
    """The last plain clause of a sentence that breaks off before its main one: 時間がなかったので、結局は

    It shows the style, but is no fault in polite text, so nothing rewrites it.
    """
    for index in range(len(words) - 2, -1, -1):
        word, following = words[index], words[index + 1]
        links = following.subtype == "接続助詞"
        if word.form == "基本形":
            ends_clause = links or following.surface in ("、", "って")
        else:  # いとこがいて、 but not 歩いて五分
            ends_clause = links and words[index + 2].surface == "、"
        if ends_clause and word.pos in (VERB, ADJECTIVE, AUXILIARY) and word.lemma not in ("です", "ます"):
            return Marker(INFORMAL, Kind.OTHER, words.starts[index], words.end(index), index, final=False)
    return None


def is_question(words: Words, end: int) -> bool:
    return bool(re.match(r"[\v♪…！ ]{0,30}[？⁉]", words.text[end : end + 32]))


def is_willed(words: Words, index: int) -> bool:
    """Whether a verb can be an order."""
    lemma = words[index].lemma
    if lemma in ("する", "くる", "来る") and re.search(
        "(?:[気じいり音味]が|びっくり|感動|緊張|[てで])$", words.before(index)
    ):
        return lemma != "する" and not re.search("(?:なって|出て|えて)$", words.before(index))
    return lemma not in _NOT_WILLED


def _clause_ends(words: Words) -> Iterator[tuple[int, bool]]:
    """The last word of each stretch that may be a clause, and whether it may be the end of a sentence."""
    asides = _asides(words)
    inside_until = -1
    for index, word in enumerate(words.all):
        if index in asides and index > 0:
            inside_until = max(inside_until, asides[index])
        if word.pos == SYMBOL:
            continue
        after = index + 1
        following = words[after]
        if following.pos != SYMBOL and following.surface:
            if index > inside_until and word.surface == "が" and word.subtype == "接続助詞":
                if words[index - 1].pos != ADJECTIVE:
                    yield index, False
            elif index > inside_until and words.spaced(after) and _JAPANESE.match(following.surface):
                yield index, False
        elif index < inside_until:
            if following.surface.startswith("。"):
                yield index, True
        else:
            while after in asides:
                after = asides[after] + 1
            following = words[after]
            if not following.surface:
                yield index, True
            elif following.pos == SYMBOL and not _ENDS_NOTHING.match(following.surface):
                introduces = following.surface in (":", "：") and after + 1 == len(words)
                yield index, introduces or not _PAUSES.match(following.surface)
            elif following.surface == "]" and after + 1 == len(words):
                yield index, True


def _asides(words: Words) -> dict[int, int]:
    """For each opening bracket, the index of its closing one."""
    if "（" not in words.text:
        return {}
    pairs = {}
    opened: list[int] = []
    for index, word in enumerate(words.all):
        if word.pos == SYMBOL:
            if "）" in word.surface and opened:
                pairs[opened.pop()] = index
            if word.surface.startswith("（") and "）" not in word.surface:
                opened.append(index)
    return pairs


def _predicate(words: Words, last: int, final: bool) -> Marker | None:
    """The plain predicate, with its particles, that ends at word `last`."""
    head, tail = last, ""
    if words[last].surface[-1] in _TAIL_ENDS:
        joined = ""
        for index in range(last, max(0, last - _LONGEST_TAIL), -1):
            word = words[index]
            if word.pos in (VERB, ADJECTIVE) or (word.surface == "な" and word.pos == AUXILIARY and joined):
                break
            joined = word.surface + joined
            if _TAIL.fullmatch(joined):
                head, tail = index - 1, joined
    end = words.end(last)
    if tail == "か" and words.text.endswith(("なんとか", "何とか", "というか", "っていうか"), 0, end):
        return None
    past = words[head].form == "基本形" and _is_past(words, head)
    kind, index = _kind(words, head - past, past, tail, end)
    if kind is None or not (final or _ends_main_clause(words, last, kind, index, tail)):
        return None
    if kind in (Kind.NOUN, Kind.REQUEST) and words.after(last, 1) in "…‥.・" and not tail and last + 1 < len(words):
        return None
    start = words.starts[index]
    return Marker(INFORMAL, kind, start, end, index, past, tail, final or not tail.startswith(CONJUNCTIONS))


def _is_past(words: Words, index: int) -> bool:
    word = words[index]
    return word.conjugation == "特殊・タ" or (word.surface == "だ" and words[index - 1].form == "連用タ接続")


def _kind(words: Words, index: int, past: bool, tail: str, end: int) -> tuple[Kind | None, int]:
    """What sort of predicate ends at this word, and the index of the word that inflects."""
    word, previous = words[index], words[index - 1]
    inflected = past or word.form in ("基本形", "音便基本形")
    if word.surface in _HESITATIONS and (previous.pos == SYMBOL or index == 0):
        return None, index
    if word.surface == "いい" and not past:
        return Kind.ADJECTIVE, index
    if word.surface == "でしょ":
        return Kind.CONJECTURE, index
    if word.surface == "くれ" and previous.surface in ("て", "で", "お"):
        return Kind.COMMAND, index
    if word.surface in ("ごらん", "ご覧") and previous.surface in ("て", "で"):
        return Kind.SUGGESTION, index
    if word.surface in ("たら", "だら", "ば") and previous.pos == VERB and not tail and is_question(words, end):
        return Kind.SUGGESTION, index
    if (
        word.lemma in ("です", "ます", "っす")
        or previous.lemma in ("です", "ます")
        or word.surface in ("ください", "下さい")
    ):
        return None, index
    if word.lemma == "ある" and previous.surface == "で" and _is_copula_de(words, index - 1) and inflected:
        return Kind.COPULA, index - 1
    if inflected and (word.lemma in ("ない", "無い") or (word.pos == AUXILIARY and word.lemma in ("ん", "ぬ"))):
        return (None if previous.surface + word.surface == "さん" else Kind.NEGATIVE), index
    if word.pos == AUXILIARY:
        return _auxiliary_kind(words, index, inflected, tail)
    if word.pos == ADJECTIVE:
        return (Kind.ADJECTIVE if inflected else None), index
    if word.pos == VERB:
        if inflected or (word.form == "体言接続特殊" and tail.startswith("の")):
            return Kind.VERB, index
        return (Kind.COMMAND if word.form.startswith("命令") and _is_order(words, index, tail) else None), index
    if word.surface in ("て", "で") and word.subtype == "接続助詞":
        if _is_request(words, index, tail, end):
            return Kind.REQUEST, index
        trails_off = previous.pos == VERB and previous.subtype != "接尾" and index + 1 < len(words)
        return (Kind.TRAILING if trails_off and tail in ("", "ね") and not is_question(words, end) else None), index - 1
    if previous.surface + word.surface in ("ないと", "なくちゃ", "ねば") and re.fullmatch(f"{_MOOD}*", tail):
        return (Kind.DUTY if words[index - 2].pos == VERB else None), index - 1
    return (Kind.NOUN if not past and _is_nominal_predicate(words, index, tail, end) else None), index


def _auxiliary_kind(words: Words, index: int, inflected: bool, tail: str) -> tuple[Kind | None, int]:
    word, previous = words[index], words[index - 1]
    if word.surface == "う":
        if previous.surface == "だろ":
            return Kind.CONJECTURE, index - 1
        if previous.surface == "あろ" and words[index - 2].surface == "で":
            return Kind.CONJECTURE, index - 2
        if previous.surface == "すごそ":
            return Kind.NOUN, index
        return (Kind.VOLITIONAL if previous.pos == VERB else Kind.CONJECTURE), index - 1
    if word.surface == "だろ":
        return Kind.CONJECTURE, index
    if word.surface in ("なきゃ", "なけりゃ"):
        return Kind.DUTY, index
    if word.surface == "べき" or (word.surface == "な" and tail.startswith(("の", "んで"))):
        return Kind.NOUN, index
    if not inflected:
        return None, index
    if word.lemma in ("だ", "や", "じゃ"):
        return Kind.COPULA, index
    if word.lemma in ("たい", "らしい"):
        return Kind.ADJECTIVE, index
    if word.lemma == "ある":
        return Kind.VERB, index
    return (Kind.OTHER if word.lemma in ("まい", "べし") else None), index


def _is_copula_de(words: Words, index: int) -> bool:
    """Tells 本である from 積んである."""
    return words[index - 1].pos != VERB


def _is_order(words: Words, index: int, tail: str) -> bool:
    """The dictionary sees an imperative in many nouns, such as 流れ and 終われ."""
    previous = words[index - 1]
    if words[index].lemma in ("ある", "なる", "しれる") or tail not in ("", "よ", "ね", "よな", "な"):
        return False
    return previous.surface not in ("の", "に" if words[index].surface in ("しろ", "せよ") else "の") or bool(tail)


def _is_request(words: Words, index: int, tail: str, end: int) -> bool:
    """A sentence may end in 〜て because it asks for something, or because it trails off."""
    previous = words[index - 1]
    verb = index - 2 if previous.lemma == "ない" else index - 1
    if words[verb].pos != VERB or previous.surface == "なく" or tail not in ("", "ね", "よ", "よね"):
        return False
    if is_question(words, end) or words.before(verb).endswith(("たり", "だり")):
        return False
    has_subject = re.search("[^、]{1}が[^、]{0,8}$", words.before(verb))
    return previous.lemma == "ない" or (is_willed(words, verb) and not has_subject)


def _is_nominal_predicate(words: Words, index: int, tail: str, end: int) -> bool:
    word = words[index]
    nominal = word.pos in (NOUN, "副詞") or word.surface in (
        "から",
        "まで",
        "だけ",
        "ばかり",
        "くらい",
        "ぐらい",
        "ほど",
    )
    if not nominal or not _JAPANESE.search(word.surface + tail):
        return False
    if word.pos == "副詞" and word.surface.endswith("に") and tail == "ね":
        return False
    if not tail:
        if is_question(words, end):
            return True
        return _is_bare_na_adjective(words, index) and words.after(index, 1) in ("。", "！", "♪")
    if tail == "か" and not is_question(words, end):
        return not _QUESTION_WORD.search(words.before(index) + word.surface)
    return bool(re.match("よ|ね|さ$|か(?!ら)|じゃん|だい", tail))


def _is_bare_na_adjective(words: Words, index: int) -> bool:
    """大丈夫。 and おいしそう！ are predicates; 家族の健康。 is a noun phrase."""
    word, previous = words[index], words[index - 1]
    if word.surface in ("そう", "みたい") and word.pos == NOUN:
        return True
    return word.subtype == "形容動詞語幹" and (
        previous.surface in ("", "は", "が", "も", "、") or previous.pos == "副詞"
    )


def _ends_main_clause(words: Words, last: int, kind: Kind, index: int, tail: str) -> bool:
    """Before a comma or a space, a plain form is as often a modifier, or one of a list, as a main predicate."""
    if kind in (Kind.REQUEST, Kind.TRAILING, Kind.SUGGESTION, Kind.COMMAND, Kind.DUTY, Kind.OTHER):
        return False
    if tail in CONTRASTS:
        return kind not in (Kind.VOLITIONAL, Kind.NOUN) and not (kind is Kind.CONJECTURE and tail == "が")
    if tail:
        return kind is not Kind.NOUN and bool(re.search("[よねぞ]$|わ$", tail))
    if kind is Kind.NOUN:
        return False
    if words[index].surface == "だ" or kind is Kind.VOLITIONAL:
        return index > 0
    following = _next_word(words, last)
    connects = following.pos in ("接続詞", "感動詞") and following.surface not in _LISTS
    return connects or following.surface in _OPENS_CLAUSE


_LISTS = frozenset(
    "又は または 若しくは もしくは あるいは 或いは 及び および 並びに ならびに かつ 且つ すなわち つまり".split()
)


def _next_word(words: Words, index: int) -> Word:
    return words[index + 2] if words[index + 1].pos == SYMBOL else words[index + 1]
