"""Finding the words that depart from a document's style."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from fairseq_formality.japanese.composed import Composed
from fairseq_formality.japanese.departures import find_departures
from fairseq_formality.japanese.markers import STYLES, Kind, Marker
from fairseq_formality.japanese.rules import marker_edit
from fairseq_formality.japanese.sentence import Sentence, analyse
from fairseq_formality.japanese.words import SYMBOL
from fairseq_formality.text.edits import apply_edits
from fairseq_formality.text.keep import Keep
from fairseq_formality.text.markdown import Passage


class Finding(NamedTuple):
    line: int  # from 1
    column: int  # from 1, in characters
    text: str
    expected: str
    suggestion: str | None  # what to write for `text`


def check(passages: Iterable[Passage], style: str | None, keep: Keep, copula: str = "da") -> list[Finding]:
    """Without `style`, the majority of sentences sets it, and the first sentence breaks a tie."""
    votes: Counter[str] = Counter()
    findings: dict[str, list[Finding]] = {each: [] for each in ([style] if style else STYLES)}
    for number, passage in enumerate(passages, 1):
        line = Composed(passage.line.text)
        sentences = analyse(line.text, passage.wrapped) if passage.prose else []
        votes.update(sentence.label for sentence in sentences if sentence.polite or sentence.plain)
        kept = keep.positions(line.text)
        for expected, found in findings.items():
            for _, sentence, markers in find_departures(sentences, expected, kept):
                found += [_finding(number, line, sentence, marker, expected, copula) for marker in markers]
    return findings[style or max(votes, key=votes.__getitem__, default=STYLES[0])]


def _finding(number: int, line: Composed, sentence: Sentence, marker: Marker, expected: str, copula: str) -> Finding:
    """Names whole words: 書きます rather than きます, and 高いです rather than です."""
    words, edit = sentence.words, marker_edit(sentence, marker, copula)
    first = words.index_at(min(marker.start, edit.start if edit else marker.start))
    leans = marker.kind in (Kind.MASU, Kind.DESU, Kind.KUDASAI, Kind.NEGATIVE, Kind.COPULA, Kind.REQUEST)
    if leans and first == marker.word and first > 0 and words[first - 1].pos != SYMBOL:
        first -= words.end(first - 1) == words.starts[first] and words[first - 1].surface not in "はがもを"
    start, end = words.starts[first], max(marker.end, edit.end if edit else 0)
    text = sentence.text[start:end]
    suggestion = apply_edits(text, [edit.shifted(-start)]) if edit else None
    return Finding(number, line.original(sentence.start + start) + 1, text, expected, suggestion)
