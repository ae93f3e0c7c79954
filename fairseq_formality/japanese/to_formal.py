"""Plain to polite, one marker at a time."""

import re

from fairseq_formality.japanese.conjugation import Verb, verb_at
from fairseq_formality.japanese.markers import Kind, Marker
from fairseq_formality.japanese.plain import is_question, is_willed
from fairseq_formality.japanese.words import ADJECTIVE, AUXILIARY, NOUN, VERB, Words
from fairseq_formality.text.edits import Edit

# Particles that follow a plain predicate even in polite speech, and the polite words that stand for them.
AFTER_PLAIN = {
    "のかしら": "のでしょうか",
    "のかな": "のでしょうか",
    "のかも": "のかもしれません",
    "のかい": "のですか",
    "のか": "のですか",
    "かしら": "でしょうか",
    "かな": "でしょうか",
    "かも": "かもしれません",
    "じゃん": "じゃないですか",
    "だい": "ですか",
}
# Sentence-final particles that polite speech says otherwise.
MOODS = {
    "な": "ね",
    "なあ": "ね",
    "なぁ": "ね",
    "ぞ": "よ",
    "ぜ": "よ",
    "さ": "よ",
    "わ": "",
    "かい": "か",
    "んで": "ので",
}
# Adjectives in ない whose polite form is in ません.
MASEN_ADJECTIVES = {
    "申し訳ない": "申し訳ありません",
    "言うまでもない": "言うまでもありません",
    "かまわない": "かまいません",
}

_MOOD = re.compile(f"(?:{'|'.join(sorted(MOODS, key=len, reverse=True))})")
_AFTER_PLAIN = re.compile(f"({'|'.join(AFTER_PLAIN)})[あぁ]?")


def to_formal(words: Words, marker: Marker) -> Edit | None:
    kind, tail = marker.kind, marker.tail
    head_end = marker.end - len(tail)
    question = is_question(words, marker.end)
    if tail.startswith(("のに", "って")):
        return _hearsay(words, marker, head_end) if tail.startswith("って") else None
    if tail in ("な", "なよ") and kind is Kind.VERB and not marker.past and _forbids(words, marker):
        verb = verb_at(words, marker.word)
        return verb and Edit(marker.start, marker.end, verb.negative + "でください" + tail[1:])
    if (plain := _AFTER_PLAIN.match(tail)) and kind is not Kind.CONJECTURE:
        polite = AFTER_PLAIN[plain[1]]
        if kind is Kind.VOLITIONAL:
            return Edit(head_end, marker.end, "かと思います") if plain[1] in ("かな", "かしら") else None
        rest = _polite_particles(tail[plain.end() :])
        return Edit(head_end, marker.end, polite + rest)
    if re.match("の(?!で)", tail):
        rest = _polite_particles(tail[1:])
        if words[marker.word].form == "体言接続特殊":  # してんの
            return Edit(head_end - 1, marker.end, "るんです" + (rest or "か" * question))
        return Edit(head_end, marker.end, "んです" + (rest or "か" * question))
    particles = "が" if tail == "けど" and not marker.final else _polite_particles(tail)
    asks = question and not particles and kind not in (Kind.CONJECTURE, Kind.COMMAND)
    head = _polite_head(words, marker._replace(past=marker.past or tail.startswith("っけ")), head_end)
    return head and Edit(head.start, marker.end, head.replacement + particles + "か" * asks)


def _polite_particles(tail: str) -> str:
    return _MOOD.sub(lambda match: MOODS[match[0]], tail).replace("よよ", "よ")


def _forbids(words: Words, marker: Marker) -> bool:
    """Tells 触るな from 冷えるな."""
    draws_out = words.text.startswith(("♪", "…", "？"), marker.end)
    has_subject = re.search("[^、]が[^、]{0,6}$|よく", words.before(marker.word))
    return is_willed(words, marker.word) and not draws_out and not has_subject


def _hearsay(words: Words, marker: Marker, head_end: int) -> Edit | None:
    """来るんだって is 来るそうです. Any other って may as well be insistence."""
    if marker.kind is Kind.COPULA and words[marker.word - 1].surface == "ん" and not is_question(words, marker.end):
        start = words.starts[marker.word - 1]
        if words[marker.word - 2].surface == "な":
            return Edit(start - 1, head_end + 2, "だそうです")
        return Edit(start, head_end + 2, "そうです")
    return None


def _polite_head(words: Words, marker: Marker, end: int) -> Edit | None:
    """The predicate without its particles."""
    index, start, past = marker.word, marker.start, marker.past
    word = words[index]
    match marker.kind:
        case Kind.COPULA:
            return Edit(start, end, "でした" if past else "です")
        case Kind.NOUN:
            return Edit(start if word.surface == "な" else end, end, "でした" if past else "です")
        case Kind.CONJECTURE if word.pos == ADJECTIVE or word.lemma in ("ない", "たい"):
            return Edit(start, end, word.lemma + "でしょう")
        case Kind.CONJECTURE:
            return Edit(start, end, "でしょう")
        case Kind.ADJECTIVE if word.lemma in MASEN_ADJECTIVES:
            return Edit(start, end, MASEN_ADJECTIVES[word.lemma] + "でした" * past)
        case Kind.ADJECTIVE:
            return Edit(end, end, "でしょう" if marker.tail == "かね" else "です")
        case Kind.NEGATIVE:
            return _negative(words, marker, end)
        case Kind.REQUEST:
            return Edit(end, end, "ください")
        case Kind.SUGGESTION if word.pos == NOUN:
            return Edit(start, end, "みてください")
        case Kind.SUGGESTION:
            return Edit(end, end, "どうです")
        case Kind.DUTY:
            return Edit(start, end, "ないといけません" if word.surface == "ない" else "なければなりません")
    verb = verb_at(words, index)
    if verb is None:
        return None
    match marker.kind:
        case Kind.VERB:
            return Edit(start, end, _in_full(words, index, verb) + ("ました" if past else "ます"))
        case Kind.TRAILING:
            return Edit(start, end, _in_full(words, index, verb) + "まして")
        case Kind.VOLITIONAL:
            return Edit(start, end, verb.plain + "でしょう" if verb.plain == "ある" else verb.polite_stem + "ましょう")
        case Kind.COMMAND:
            return _command(words, index, verb, end)
    return None


def _in_full(words: Words, index: int, verb: Verb) -> str:
    """The polite stem, with the い of 〜ている put back."""
    contracted = words[index].subtype == "非自立" and verb.plain in ("てる", "でる")
    return verb.polite_stem + "い" * contracted


def _negative(words: Words, marker: Marker, end: int) -> Edit | None:
    index, previous = marker.word, words[marker.word - 1]
    ending = "ませんでした" if marker.past else "ません"
    if previous.pos == VERB and words.end(index - 1) == marker.start:
        verb = verb_at(words, index - 1)
        if verb and (previous.form.startswith("未然") or previous.surface == verb.polite_stem):
            return Edit(words.starts[index - 1], end, _in_full(words, index - 1, verb) + ending)
    if words[index].lemma in ("ん", "ぬ") or (previous.surface.endswith("ん") and previous.pos != NOUN):
        return None
    if previous.surface in ("て", "で") and words[index - 2].pos == VERB:
        return Edit(marker.start, end, "い" + ending)
    ahead = words.before(index)
    suggests = ahead.endswith(("のでは", "んじゃ")) and not marker.past
    if suggests and (marker.tail.startswith("か") or is_question(words, marker.end)):
        return Edit(end, end, "でしょう")
    if ahead.endswith(("しょうが", "とんでも", "さりげ", "何気", "味気", "あっけ", "だらし", "みっとも", "ろくでも")):
        return Edit(end, end, "です")
    if ahead.endswith("じゃ") and not marker.past and _seeks_agreement(words, index):
        return Edit(end, end, "ですか" if not marker.tail and not is_question(words, marker.end) else "です")
    stem = (
        "有り"
        if words[index].lemma == "無い"
        else "はあり"
        if previous.surface == "で" and previous.pos == AUXILIARY
        else "あり"
    )
    return Edit(marker.start, end, stem + ending)


def _seeks_agreement(words: Words, index: int) -> bool:
    """いいじゃない praises; 本じゃない denies."""
    host = words[index - 2]
    return host.pos in (VERB, ADJECTIVE, AUXILIARY) and host.form == "基本形"


def _command(words: Words, index: int, verb: Verb, end: int) -> Edit | None:
    start, previous = words.starts[index], words[index - 1]
    if verb.plain in ("くれる", "おくれる", "呉れる"):
        return Edit(start - (previous.surface == "お"), end, "ください")
    if verb.plain in ("なさる", "たまう", "給う"):
        stem = verb_at(words, index - 1)
        if stem and words[index - 2].surface not in ("お", "ご"):
            return Edit(words.starts[index - 1], end, stem.te + "ください")
        return Edit(start, end, "ください" if re.search("[おご][^、]{1,6}$", words.before(index)) else "してください")
    if verb.plain.endswith("らっしゃる"):
        return Edit(end, end, "ませ")
    return Edit(start, end, verb.te + "ください")
