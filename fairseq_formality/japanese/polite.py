"""Finding polite forms: です, ます and ください."""

import re
from collections.abc import Iterator

from fairseq_formality.japanese.markers import FORMAL, Kind, Marker
from fairseq_formality.japanese.phrases import NEUTRAL
from fairseq_formality.japanese.words import AUXILIARY, JAPANESE, NOUN, PARTICLE, VERB, Words

_FORM = re.compile(
    f"""
      (?P<KUDASAI>(?:ください|下さい)(?:ませ(?!ん)|(?!ま[すしせ])))
    | (?P<MASU>ませんでした|ませんで(?!し|す)|ません|ました|まして|ましょう|ましょ|ま[ー〜～]*す|ませ)
    | (?P<DESU>でした(?![いく])|でして|でしょう|で[ー〜～]*す|っす(?=[かねよけが]|(?![{JAPANESE}])))
    """,
    re.VERBOSE,
)
_LEMMAS = {"ます", "です", "っす"}
_HOLDS_POLITE_FORM = {"感動詞", "フィラー", "接続詞", PARTICLE}  # ですから, に関しまして and the like are one word
_CLAUSE_END = re.compile(f"(?:よ?ね|よ|か|かね|が|けど|もんね?|し)?(?![{JAPANESE}ー])")
_POLITE_STEM = re.compile("[いきぎしちびみりえけげせてでねべめれ見来出居寝]")
# Speech that is reported without quotation marks: 行きますと言った
_REPORTED = re.compile(
    "(?:[かよね]|よね)?(?:と|って)(?:[はも]?、?(?:言|い[うっいわ]|聞[いきくか]|尋|答|伝|書[いきくか]|話[しす]|告|頼|おっしゃ)|の)"
)


def polite_markers(words: Words) -> Iterator[Marker]:
    text = words.text
    neutral = {position for match in NEUTRAL.finditer(text) for position in range(*match.span())}
    for match in _FORM.finditer(text):
        start, end = match.span()
        index = words.index_at(start)
        kind = Kind[match.lastgroup or ""]
        if start not in neutral and _is_polite(words, index, kind, match) and not _REPORTED.match(text, end):
            yield Marker(FORMAL, kind, start, end, index)


def _is_polite(words: Words, index: int, kind: Kind, match: re.Match[str]) -> bool:
    word, form = words[index], match[0]
    if kind is Kind.KUDASAI:
        return True
    inside = words.starts[index] < match.start()
    if word.pos == AUXILIARY and word.lemma in _LEMMAS and not inside:
        if form in ("でした", "でして"):
            return not _is_de_and_suru(words, index)
        return kind is Kind.DESU or index > 0
    if word.pos in _HOLDS_POLITE_FORM and (form in ("です", "まして") and form in word.surface):
        return inside or kind is Kind.DESU
    # MeCab misreads casual spellings, but at the end of a clause these letters can be little else.
    if form in ("でして", "まして", "ませ", "っす") or not _CLAUSE_END.match(words.text, match.end()):
        return False
    if kind is Kind.DESU:
        return not (inside and word.pos == VERB)
    is_verb_in_masu = inside and word.lemma.endswith("ます")  # 済ます, はげました, ますます
    return not is_verb_in_masu and bool(_POLITE_STEM.match(words.text[max(0, match.start() - 1) : match.start()]))


def _is_de_and_suru(words: Words, index: int) -> bool:
    """善意でした行為 and 自分でしている are で and する."""
    following = words[index + 2]
    if words[index + 1].surface == "て":
        return following.pos == VERB
    if words[index + 1].surface != "た":
        return False
    if following.surface == "もの":
        return words[index + 3].surface in ("は", "を", "が", "の", "と", "に")
    is_modified = following.pos in (NOUN, "接頭詞") and following.surface not in ("ん", "の", "もん")
    return is_modified and not words.spaced(index + 2) and bool(re.match(f"[{JAPANESE}]", following.surface))
