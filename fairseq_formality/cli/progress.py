"""Progress for commands that stream lines."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def with_progress(lines: Iterable[Item]) -> Iterable[Item]:
    """A counter on the terminal after the first second, unless the results themselves are going there."""
    if not sys.stderr.isatty() or sys.stdout.isatty():
        return lines
    from tqdm import tqdm

    return tqdm(lines, unit=" lines", delay=1, leave=False)
