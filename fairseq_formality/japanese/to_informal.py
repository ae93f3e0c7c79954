"""Polite to plain, one marker at a time."""

import re

from fairseq_formality.japanese.conjugation import (
    GODAN,
    ICHIDAN,
    SURU,
    Verb,
    verb_at,
    verb_before_masu,
    verb_from_polite_stem,
)
from fairseq_formality.japanese.markers import Kind, Marker
from fairseq_formality.japanese.plain import is_question
from fairseq_formality.japanese.words import ADJECTIVE, AUXILIARY, JAPANESE, NOUN, SYMBOL, VERB, Words
from fairseq_formality.text.edits import Edit

COPULAS = {
    "da": {"です": "だ", "でした": "だった", "でしょう": "だろう", "でして": "で"},
    "dearu": {"です": "である", "でした": "であった", "でしょう": "であろう", "でして": "であって"},
}
_DESU_FOR_MASU = {"ます": "です", "ました": "でした", "ましょう": "でしょう", "まして": "でして"}

# Verbs that need ます in today's Japanese: (verb, the text ahead of it) and the verb to use instead.
POLITE_ONLY_VERBS = (
    ("ござる|御座る", "", Verb.of("ある", GODAN["る"])),
    ("いたす|致す", "", Verb.of("する", SURU)),
    ("おる", "", Verb.of("いる", ICHIDAN)),
    ("申す", "と$", Verb.of("言う", GODAN["う"])),
    ("存[じず]る", "(?:と|く|に)$", Verb.of("思う", GODAN["う"])),
    ("存[じず]る", "", Verb.of("知る", GODAN["る"])),
)
# In a request, these give way to the verbs that one asks a friend with.
REQUEST_VERBS = {
    **dict.fromkeys(("いただける", "頂ける"), Verb.of("もらえる", ICHIDAN)),
    **dict.fromkeys(("くださる", "下さる"), Verb.of("くれる", ICHIDAN)),
}
HONORIFIC_STEMS = {
    "ご覧": "見て",
    "ごらん": "見て",
    "おいで": "来て",
    "お越し": "来て",
    "お話": "話して",
    "お召し": "着て",
}

_KA = re.compile(f"か(?:ね[えぇ]?)?(?![{JAPANESE}])")
_QUESTION_WORD = re.compile(
    "(?:何|なに|なん|誰|だれ|どなた|どこ|いつ|どれ|どちら|どっち|いくつ|いくら|なぜ|どう|いかが|何[一-龥]{1,2})$"
)
_SPOKEN_PARTICLE = re.compile("[よねなわぞ]|っけ|もん|けど|って")


def to_informal(words: Words, marker: Marker, copula: str) -> Edit | None:
    form = re.sub("[ー〜～]", "", words.text[marker.start : marker.end])
    if marker.kind is Kind.KUDASAI:
        return _request(words, marker)
    if marker.kind is Kind.MASU:
        return _masu(words, marker, form, copula)
    return _desu(words, marker, "です" if form == "っす" else form, copula)


def _masu(words: Words, marker: Marker, form: str, copula: str) -> Edit | None:
    index = marker.word
    verb: Verb | None
    if words.starts[index] < marker.start:
        start = words.starts[index]
        verb = verb_from_polite_stem(words.text[start : marker.start])
    else:
        index -= 1
        start = words.starts[index]
        verb = verb_before_masu(words, index) if words[index].pos != SYMBOL else None
    if verb is None:
        return None
    if verb.plain in ("ござる", "御座る"):
        previous = words[index - 1]
        if previous.form == "連用ゴザイ接続" and form == "ます":
            return Edit(words.starts[index - 1], marker.end, previous.lemma)
        if previous.surface.endswith("う"):
            return Edit(start, marker.end, "")
        if previous.surface == "で" and words[index - 2].pos != VERB:
            if form in _DESU_FOR_MASU:
                as_desu = marker._replace(start=words.starts[index - 1], word=index - 1)
                return _desu(words, as_desu, _DESU_FOR_MASU[form], copula)
            verb = Verb.of("ある", GODAN["る"])
            return _conjugated(words, marker, start, "は", verb, form)
    prefix = ""
    if verb.plain in REQUEST_VERBS and re.match("(?:でしょう)?[か？]", words.text[marker.end : marker.end + 6]):
        start, prefix = _honorific_as_te(words, index) or (start, "")
        verb = REQUEST_VERBS[verb.plain]
    for lemma, context, replacement in POLITE_ONLY_VERBS:
        if re.fullmatch(lemma, verb.plain) and re.search(context, words.before(index)):
            verb = replacement
            break
    return _conjugated(words, marker, start, prefix, verb, form)


def _conjugated(words: Words, marker: Marker, start: int, prefix: str, verb: Verb, form: str) -> Edit:
    plain = {
        "ます": verb.plain,
        "ました": verb.past,
        "まして": verb.te,
        "ませ": verb.te,
        "ません": verb.negative,
        "ませんで": verb.negative[:-1] + "くて",
        "ませんでした": verb.negative[:-1] + "かった",
        "ましょう": verb.plain + "だろう" if verb.plain == "ある" else verb.volitional,
        "ましょ": verb.volitional,
    }[form]
    end, particle = _question(words, marker.end, keep_ka=form.startswith("ましょ"))
    return Edit(start, end, prefix + plain + particle)


def _question(words: Words, end: int, keep_ka: bool = False) -> tuple[int, str]:
    """Where a か after a polite form ends, and what stands for it. A question mark does its work in plain speech."""
    ka = _KA.match(words.text, end)
    if not ka:
        return end, ""
    if ka[0] != "か":
        return ka.end(), "かな"
    return ka.end(), "" if is_question(words, ka.end()) and not keep_ka else "か"


def _desu(words: Words, marker: Marker, form: str, copula: str) -> Edit:
    start, end = marker.start, marker.end
    host = _host(words, marker)
    after = words.text[end : end + 8]
    explains = words[host].surface == "ん" and words[host].pos == NOUN and words.end(host) == start
    if _SPOKEN_PARTICLE.match(after):
        copula = "da"
    if form == "でしょう":
        if explains and copula == "dearu":
            return Edit(start - 1, end, "のであろう")
        return Edit(start, end, COPULAS[copula][form])
    question_end, particle = _question(words, end)
    if not explains and _inflects(words, host):
        if form != "です" and words[host].surface.endswith("い") and words.end(host) == start:
            stem = (
                words[host].surface[:-1].replace("い", "よ")
                if words[host].lemma == "いい"
                else words[host].surface[:-1]
            )
            return Edit(words.starts[host], question_end, stem + ("かった" if form == "でした" else "くて") + particle)
        return Edit(start, question_end, particle)
    if form == "です" and host >= 0 and (question_end > end or is_question(words, end)):
        if explains:
            return Edit(start - 1, question_end, "の" + particle)
        if words[host].surface == "なん" and words.end(host) == start:
            return Edit(start - 1, question_end, "に" + ("かな" if particle else ""))
        if particle and _QUESTION_WORD.search(words.text[max(0, start - 4) : start]):
            particle = "かな"  # 何か and どこか would mean "something" and "somewhere"
        return Edit(start, question_end, particle)
    if form == "です" and after.startswith("の") and (copula == "da" or host < 0):
        return Edit(start, end, "な")
    if form == "です" and words[host].surface == "て" and after.startswith("ね"):
        return Edit(start, end, "")
    plain = COPULAS[copula if host >= 0 else "da"][form] + particle
    if explains and copula == "dearu":
        return Edit(start - 1, question_end, "の" + plain)
    return Edit(start, question_end, plain)


def _host(words: Words, marker: Marker) -> int:
    """The word that です follows, looking past brackets; -1 at the start of a sentence."""
    if words.starts[marker.word] < marker.start:
        return marker.word
    index = marker.word - 1
    if words[index].surface.endswith("）"):
        opener = next((i for i in range(index, max(0, index - 40), -1) if "（" in words[i].surface), index + 1)
        index = opener - 1
    while words[index].pos == SYMBOL and index > 0 and marker.word - index < 4:
        index -= 1
    return index


def _inflects(words: Words, index: int) -> bool:
    """Whether a word is a whole plain predicate already, so that です only adds politeness."""
    word = words[index]
    if word.pos in (ADJECTIVE, AUXILIARY, VERB) and word.form.endswith("基本形"):
        return True
    if word.pos != NOUN and word.surface in ("い", "いい", "かい", "たい", "ない"):
        return True
    return index >= 0 and bool(re.search("(?:[ァ-ヶ]|し)い$|かった$|ません$", words.before(index) + word.surface))


def _request(words: Words, marker: Marker) -> Edit | None:
    index = marker.word
    if words.before(index).endswith(("て", "で")) and not _is_honorific_stem(words, index):
        return Edit(marker.start, marker.end, "")
    if honorific := _honorific_as_te(words, index):
        return Edit(honorific[0], marker.end, honorific[1])
    if words.before(index).endswith("ごめん") or words.starts[index] < marker.start:
        return None
    return Edit(marker.start, marker.end, "ちょうだい" if words.text.startswith(("ね", "な"), marker.end) else "くれ")


def _is_honorific_stem(words: Words, index: int) -> bool:
    """Tells お捨てください and おいでください from 置いてください."""
    return bool(re.search("お(?:いで|捨て|立て|当て|育て|申し出)$", words.before(index)))


def _honorific_as_te(words: Words, index: int) -> tuple[int, str] | None:
    """Where the お待ち or ご確認 ahead of a word starts, and its て form: 待って, 確認して."""
    last = words[index - 1]
    if index == 0 or (last.surface in ("て", "で") and not _is_honorific_stem(words, index)):
        return None
    for first in range(index - 1, max(-1, index - 5), -1):
        start = words.starts[first]
        phrase = words.text[start : words.end(index - 1)]
        if phrase in HONORIFIC_STEMS:
            return start, HONORIFIC_STEMS[phrase]
        is_prefixed = phrase[0] in "おご御" and len(phrase) > 1 and words[first].pos != VERB
        if is_prefixed and re.fullmatch(f"[{JAPANESE}ー]+", phrase) and last.surface != "を":
            return _stem_as_te(words, index - 1, start, phrase[1:], phrase[0])
    return (words.end(index - 1), "して") if last.subtype == "サ変接続" else None


def _stem_as_te(words: Words, last: int, start: int, stem: str, prefix: str) -> tuple[int, str] | None:
    word = words[last]
    verb = verb_at(words, last) if word.pos == VERB else None
    if verb and stem.endswith(verb.polite_stem):
        return start, stem.removesuffix(verb.polite_stem) + verb.te
    if verb := verb_from_polite_stem(stem):
        return start, verb.te
    return (start, stem + "して") if word.subtype == "サ変接続" or prefix != "お" else None
