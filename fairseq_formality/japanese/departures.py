"""The sentences of a line that are not in the wanted style."""

from typing import NamedTuple

from fairseq_formality.japanese.markers import Marker
from fairseq_formality.japanese.sentence import Sentence
from fairseq_formality.text.keep import touches


class Departure(NamedTuple):
    number: int  # of the sentence in its line
    sentence: Sentence
    markers: list[Marker]


def find_departures(sentences: list[Sentence], style: str, kept: set[int]) -> list[Departure]:
    """Forms inside kept phrases do not count."""
    found = []
    for number, sentence in enumerate(sentences):
        markers = sentence.departures(style)
        if kept:
            markers = [m for m in markers if not touches(sentence.start + m.start, sentence.start + m.end, kept)]
        if markers:
            found.append(Departure(number, sentence, markers))
    return found
