"""Style accuracy, and the G-score that weighs it against BLEU."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from fairseq_formality.evaluation.score import Score

Verdicts = list[str | None]
"""The style of each sentence in a line; None for one that has no style, such as a bare noun phrase."""


class Judge(NamedTuple):
    name: str
    styles: Sequence[str]
    verdicts: Callable[[Sequence[str]], list[Verdicts]]


def style_accuracy(outputs: Sequence[str], sources: Sequence[str] | None, styles: Sequence[str], judge: Judge) -> Score:
    """The share of sentences in their line's wanted style, averaged over the styles.

    Only sentences whose source has a style count. Without sources every line counts, and every styled sentence in it.
    """
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    judged = judge.verdicts(outputs)
    for before, after, style in zip(
        judged if sources is None else judge.verdicts(sources), judged, styles, strict=True
    ):
        expected = len(before) - before.count(None)
        total[style] += max(expected, sources is None)
        if len(after) == len(before):
            right[style] += sum(old is not None and new == style for old, new in zip(before, after, strict=True))
        else:  # sentences were merged or split, so each one in another style costs one
            wrong = len(after) - after.count(None) - after.count(style)
            right[style] += max(0, min(after.count(style), expected - wrong))
    shares = [100 * right[style] / count for style, count in total.items() if count]
    over = "outputs" if sources is None else "sources"
    signature = f"judge:{judge.name}|style:{'+'.join(sorted(total))}|over:{over}|sentences:{total.total()}"
    return Score("accuracy", fmean(shares) if shares else None, signature)


def g_score(accuracy: Score, bleu: Score) -> Score:
    value = None if accuracy.value is None or bleu.value is None else (accuracy.value * bleu.value) ** 0.5
    return Score("g_score", value, "sqrt(accuracy*bleu)")
