"""Text from macOS and from PDFs may spell で as て and a combining mark, which MeCab cannot read."""

import re
import unicodedata
from bisect import bisect_left

_DECOMPOSED = re.compile("[うか-ちつ-とは-ほウカ-チツ-トハ-ホ]\u3099|[はひふへほハヒフヘホ]\u309a")


class Composed:
    """A line with each such pair as one letter, and the way back to the line's own offsets."""

    def __init__(self, line: str) -> None:
        self._joined: list[int] = []  # offsets into `text`
        self.text = _DECOMPOSED.sub(self._join, line) if "\u3099" in line or "\u309a" in line else line

    def _join(self, match: re.Match[str]) -> str:
        letter = unicodedata.normalize("NFC", match[0])
        if len(letter) == 1:
            self._joined.append(match.start() - len(self._joined))
        return letter

    def original(self, offset: int) -> int:
        return offset + bisect_left(self._joined, offset)
