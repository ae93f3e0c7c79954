"""Style accuracy."""

from collections.abc import Callable, Sequence

from fairseq_formality.evaluation.score import Score, percent

Judge = Callable[[str], list[str | None]]
"""From a line to the style of each of its sentences; None for one that has no style, such as a bare noun phrase."""


def style_accuracy(outputs: Sequence[str], sources: Sequence[str] | None, style: str, judge: Judge, name: str) -> Score:
    """The share of sentences in `style`, over those whose source has a style. Without sources, outputs stand in."""
    right = total = 0
    for index, output in enumerate(outputs):
        after = judge(output)
        before = after if sources is None else judge(sources[index])
        expected = len(before) - before.count(None)
        total += expected
        if len(after) == len(before):
            right += sum(old is not None and new == style for old, new in zip(before, after, strict=True))
        else:  # sentences were merged or split, so each one in another style costs one
            wrong = len(after) - after.count(None) - after.count(style)
            right += max(0, min(after.count(style), expected - wrong))
    over = "outputs" if sources is None else "sources"
    return Score("accuracy", percent(right, total), f"judge:{name}|style:{style}|over:{over}|sentences:{total}")
