"""What every metric returns."""

from typing import NamedTuple


class Score(NamedTuple):
    metric: str
    value: float | None  # in percent, but for perplexity and p-values; None where nothing could be measured
    signature: str

    @property
    def printed(self) -> str:
        return "nan" if self.value is None else f"{self.value:.{4 if self.metric.endswith('p_value') else 2}f}"


def percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None
