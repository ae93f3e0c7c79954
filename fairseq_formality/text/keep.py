"""Phrases that the user wants left as they are."""

import re
import unicodedata
from collections.abc import Iterable

from fairseq_formality.text.edits import Edit, edits_between
from fairseq_formality.text.protected import mask


class Keep:
    def __init__(self, phrases: Iterable[str] = ()) -> None:
        given = [phrases] if isinstance(phrases, str) else list(phrases)
        spellings = {*given, *(unicodedata.normalize("NFC", phrase) for phrase in given)} - {""}
        longest_first = sorted(spellings, key=len, reverse=True)
        self._pattern = re.compile(f"(?=({'|'.join(map(re.escape, longest_first))}))") if longest_first else None

    def positions(self, line: str) -> set[int]:
        """The offsets of every character inside a kept phrase."""
        if self._pattern is None:
            return set()
        return {position for match in self._pattern.finditer(line) for position in range(*match.span(1))}

    def allowed_edits(self, old: str, new: str) -> list[Edit]:
        """The edits from `old` to `new`, less those to kept phrases, markup, code and URLs."""
        masked = mask(old, quotations=False)
        kept = self.positions(old) | {offset for offset, character in enumerate(old) if character != masked[offset]}
        return [edit for edit in edits_between(old, new) if not touches(edit.start, edit.end, kept)]


def touches(start: int, end: int, kept: set[int]) -> bool:
    """Whether changing `line[start:end]` changes a kept phrase. Inserting does so only inside one."""
    if start == end:
        return start in kept and start - 1 in kept
    return bool(kept) and not kept.isdisjoint(range(start, end))
