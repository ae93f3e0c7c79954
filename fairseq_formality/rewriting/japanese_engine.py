"""Rewriting Japanese: find what departs from the style, ask for edits, and keep those that the labeller confirms."""

from collections.abc import Callable

from fairseq_formality.japanese.composed import Composed
from fairseq_formality.japanese.departures import Departure, find_departures
from fairseq_formality.japanese.markers import STYLES
from fairseq_formality.japanese.rules import rule_edits
from fairseq_formality.japanese.sentence import analyse
from fairseq_formality.rewriting.result import Rewrite
from fairseq_formality.text.edits import Edit, apply_edits
from fairseq_formality.text.keep import Keep, touches
from fairseq_formality.text.markdown import Passage

Proposer = Callable[[list[Departure], str], list[list[Edit] | None]]
"""For each departure, edits to its sentence that should give the style, or None."""


def propose_by_rule(copula: str) -> Proposer:
    return lambda departures, _style: [rule_edits(each.sentence, each.markers, copula) for each in departures]


class JapaneseEngine:
    styles: tuple[str, ...] = STYLES

    def __init__(self, propose: Proposer, keep: Keep, batch_size: int) -> None:
        self.propose, self.keep, self.batch_size = propose, keep, batch_size

    def rewrite(self, passages: list[Passage], style: str) -> list[Rewrite]:
        found = [self._departures(Composed(passage.line.text).text, passage, style) for passage in passages]
        proposals = iter(self.propose([each for _, departures in found for each in departures], style))
        return [
            self._confirmed(passage, style, count, [(each, next(proposals)) for each in departures])
            for passage, (count, departures) in zip(passages, found, strict=True)
        ]

    def _departures(self, text: str, passage: Passage, style: str) -> tuple[int, list[Departure]]:
        """The number of sentences, and those that depart."""
        sentences = analyse(text, passage.wrapped) if passage.prose else []
        return len(sentences), find_departures(sentences, style, self.keep.positions(text))

    def _confirmed(
        self, passage: Passage, style: str, count: int, proposals: list[tuple[Departure, list[Edit] | None]]
    ) -> Rewrite:
        """A sentence that would still depart stays as it was, so a second rewrite changes nothing."""
        composed = Composed(passage.line.text)
        text, at = composed.text, composed.original
        kept = self.keep.positions(text)
        accepted: dict[int, list[Edit]] = {}
        for departure, proposal in proposals:
            edits = [edit.shifted(departure.sentence.start) for edit in proposal or ()]
            if edits and not any(touches(edit.start, edit.end, kept) for edit in edits):
                accepted[departure.number] = edits
        while edits := [edit for each in accepted.values() for edit in each]:
            new_count, left = self._departures(apply_edits(text, edits), passage, style)
            failed = {each.number for each in left if each.number in accepted} if new_count == count else set(accepted)
            if not failed:
                break
            accepted = {number: each for number, each in accepted.items() if number not in failed}
        missed = [
            (at(each.sentence.start), at(each.sentence.end)) for each, _ in proposals if each.number not in accepted
        ]
        return Rewrite(passage.line.text, [Edit(at(start), at(end), new) for start, end, new in edits], missed)
