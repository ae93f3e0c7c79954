"""Rewriting a sentence by rule."""

from fairseq_formality.japanese.markers import FORMAL, Kind, Marker
from fairseq_formality.japanese.sentence import Sentence, analyse
from fairseq_formality.japanese.to_formal import to_formal
from fairseq_formality.japanese.to_informal import to_informal
from fairseq_formality.text.edits import Edit, apply_edits

_REMARK_LENGTH = 24


def marker_edit(sentence: Sentence, marker: Marker, copula: str = "da", keep_yo: bool = False) -> Edit | None:
    """The edit that puts one form into the other style, if the rules know it and it touches only prose."""
    edit: Edit | None
    if marker.kind is Kind.PHRASE:
        edit = Edit(marker.start, marker.end, marker.replacement)
    elif marker.style == FORMAL:
        edit = to_informal(sentence.words, marker, copula)
    else:
        edit = to_formal(sentence.words, marker)
        if edit and marker.tail and not (keep_yo or _is_remark(sentence, marker)):
            edit = edit._replace(replacement=edit.replacement.removesuffix("よ"))
    if edit is None:
        return None
    edit = edit.trimmed(sentence.words.text)
    return edit if sentence.text[edit.start : edit.end] == sentence.masked[edit.start : edit.end] else None


def _is_remark(sentence: Sentence, marker: Marker) -> bool:
    """危ないですよ needs its よ. In running text or an opinion it sounds insistent, and translators drop it."""
    return sentence.alone and len(sentence.text) <= _REMARK_LENGTH and sentence.words[marker.word].lemma != "思う"


def rule_edits(
    sentence: Sentence, markers: list[Marker], copula: str = "da", keep_yo: bool = False
) -> list[Edit] | None:
    """Edits for all of `markers`, or None: half a conversion reads worse than none."""
    edits: list[Edit] = []
    for marker in markers:
        edit = marker_edit(sentence, marker, copula, keep_yo)
        if edit is None or (edits and edit.start < edits[-1].end):
            return None
        edits.append(edit)
    return edits


def rule_pair(sentence: Sentence, style: str) -> str | None:
    """The sentence in `style`, for training; None unless the labeller agrees that it got there."""
    edits = rule_edits(sentence, sentence.departures(style), keep_yo=True)  # as pairs from polite text do
    if not edits:
        return None
    rewritten = apply_edits(sentence.text, edits)
    return rewritten if [result.label for result in analyse(rewritten)] == [style] else None
