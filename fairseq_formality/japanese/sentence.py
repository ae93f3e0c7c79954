"""A line's sentences, each with its polite and plain forms, and so its label."""

from functools import cached_property

from fairseq_formality.japanese.composed import Composed
from fairseq_formality.japanese.markers import FORMAL, INFORMAL, UNDECIDED, Kind, Marker
from fairseq_formality.japanese.phrases import plain_phrases, polite_phrases
from fairseq_formality.japanese.plain import CONJUNCTIONS, plain_markers, subordinate_predicate
from fairseq_formality.japanese.polite import polite_markers
from fairseq_formality.japanese.words import Words
from fairseq_formality.text.protected import mask
from fairseq_formality.text.sentences import sentence_spans


class Sentence:
    """`line[start:end]`. Its markers count offsets from `start`."""

    def __init__(self, line: str, masked: str, start: int, end: int, runs_on: bool = False) -> None:
        """`runs_on` says that the sentence may go on in the next line, so that its last verb may modify a noun."""
        self.start, self.end, self.runs_on = start, end, runs_on
        self.text, self.masked = line[start:end], masked[start:end]
        self.alone = start < 8 and len(line) - end < 8  # but for a list mark or an emoji
        self.words = Words(self.masked)
        self.polite = _merged(list(polite_phrases(self.words.text)), list(polite_markers(self.words)))

    @cached_property
    def plain(self) -> list[Marker]:
        forms = [form for form in plain_markers(self.words) if not (self.runs_on and form.end == len(self.text))]
        return _merged(list(plain_phrases(self.words.text)), forms)

    @property
    def label(self) -> str:
        """Formal with any polite form, informal with a predicate and none, else undecided."""
        return FORMAL if self.polite else INFORMAL if self.evidence else UNDECIDED

    def final_form(self) -> Marker | None:
        """The representation paper's rule (§3.2): only the last verb or copula counts."""
        return max([*self.polite, *self.plain], key=lambda marker: marker.start, default=None)

    @property
    def evidence(self) -> Marker | None:
        """The form that decides the label."""
        markers = self.polite or self.plain
        return markers[-1] if markers else subordinate_predicate(self.words)

    def departures(self, style: str) -> list[Marker]:
        """The forms that keep the sentence from being in `style`."""
        if style == INFORMAL:
            return self.polite
        if not self.polite:
            return self.plain
        # Plain clauses ahead of a polite ending are good polite Japanese, and so are afterthoughts behind it.
        return [
            marker
            for marker in self.plain
            if marker.start >= self.polite[-1].end
            and marker.kind not in (Kind.REQUEST, Kind.TRAILING, Kind.NOUN)
            and not marker.tail.startswith(CONJUNCTIONS)
        ]


def analyse(line: str, wrapped: bool = False) -> list[Sentence]:
    """`wrapped` says that the line's paragraph goes on in the next line. Offsets are into `Composed(line)`."""
    line = Composed(line).text
    masked = mask(line)
    return [
        Sentence(line, masked, start, end, wrapped and end == len(line)) for start, end in sentence_spans(line, masked)
    ]


def overall_label(sentences: list[Sentence]) -> str:
    """Formal if any sentence is, else informal if any is."""
    if any(sentence.polite for sentence in sentences):
        return FORMAL
    return INFORMAL if any(sentence.evidence for sentence in sentences) else UNDECIDED


def final_label(sentences: list[Sentence]) -> str:
    """The style of the last predicate."""
    return next((form.style for sentence in reversed(sentences) if (form := sentence.final_form())), UNDECIDED)


RULES = {"any": overall_label, "final": final_label}


def _merged(phrases: list[Marker], forms: list[Marker]) -> list[Marker]:
    """In order. A set phrase stands for the forms inside it."""
    if not phrases:
        return forms
    covered = {position for phrase in phrases for position in range(phrase.start, phrase.end)}
    free = [form for form in forms if covered.isdisjoint(range(form.start, form.end))]
    return sorted(phrases + free, key=lambda marker: marker.start)
