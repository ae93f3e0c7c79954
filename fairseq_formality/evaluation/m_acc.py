"""Matched accuracy, from the IWSLT 2022 formality task."""

import re
from collections.abc import Sequence

from fairseq_formality.evaluation.score import Score, percent

_MARKED = re.compile(r"\[F\](.*?)\[/F\]")


def marked_phrases(reference: str) -> list[str]:
    return [phrase for phrase in _MARKED.findall(reference) if phrase]


def m_acc(outputs: Sequence[str], wanted: Sequence[str], unwanted: Sequence[str]) -> list[Score]:
    """The accuracy, and the share of segments that it covers.

    A segment is in a style if it holds a marked phrase of that style's reference and none of the other's.
    """
    found = [
        tuple(any(phrase in output for phrase in marked_phrases(reference)) for reference in references)
        for output, *references in zip(outputs, wanted, unwanted, strict=True)
    ]
    right, wrong = found.count((True, False)), found.count((False, True))
    signature = f"match:substring|covered:{right + wrong}|segments:{len(outputs)}"
    return [
        Score("m_acc", percent(right, right + wrong), signature),
        Score("m_acc_coverage", percent(right + wrong, len(outputs)), signature),
    ]
