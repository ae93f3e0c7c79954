"""What every metric returns."""

from typing import NamedTuple


class Score(NamedTuple):
    metric: str
    value: float | None  # in percent; None where nothing could be measured
    signature: str


def percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None
