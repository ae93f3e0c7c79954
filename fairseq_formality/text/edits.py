"""A rewrite is a list of edits on the original string, so whatever they miss survives."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from os.path import commonprefix
from typing import NamedTuple

Span = tuple[int, int]


class Edit(NamedTuple):
    """Replace `text[start:end]`. Offsets count code points."""

    start: int
    end: int
    replacement: str

    def shifted(self, offset: int) -> "Edit":
        return Edit(self.start + offset, self.end + offset, self.replacement)

    def trimmed(self, text: str) -> "Edit":
        """The same change, without the characters at either end that it leaves as they were."""
        old, new = text[self.start : self.end], self.replacement
        head = len(commonprefix([old, new]))
        tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))
        return Edit(self.start + head, self.end - tail, new[head : len(new) - tail])


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that are in order and do not overlap."""
    parts, position = [], 0
    for edit in edits:
        parts += [text[position : edit.start], edit.replacement]
        position = edit.end
    return "".join([*parts, text[position:]])


def edits_between(old: str, new: str) -> list[Edit]:
    """Edits that turn `old` into `new`."""
    core = Edit(0, len(old), new).trimmed(old)
    matcher = SequenceMatcher(None, old[core.start : core.end], core.replacement, autojunk=False)
    return [
        Edit(start, end, core.replacement[new_start:new_end]).shifted(core.start)
        for operation, start, end, new_start, new_end in matcher.get_opcodes()
        if operation != "equal"
    ]
