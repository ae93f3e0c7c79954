"""Classifier-based filtering (transfer paper, §4.3)."""

from collections.abc import Callable, Sequence

Classifier = Callable[[Sequence[Sequence[int]]], Sequence[int]]
"""From sentences, as token ids that end in EOS, to the index of each one's style."""


def filter_nbest(
    classifier: Classifier, nbest: Sequence[Sequence[Sequence[int]]], styles: Sequence[int]
) -> list[list[int]]:
    """For each n-best list, the ranks of the hypotheses in its wanted style, best first.

    Where there is none, callers keep the best hypothesis and count the miss.
    """
    verdicts = iter(classifier([hypothesis for hypotheses in nbest for hypothesis in hypotheses]))
    return [
        [rank for rank in range(len(hypotheses)) if next(verdicts) == style]
        for hypotheses, style in zip(nbest, styles, strict=True)
    ]
