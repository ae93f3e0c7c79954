"""Reading users' files. Only a line feed ends a line, so parallel files stay in step."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fairseq_formality.errors import FormalityError

MAX_LINE_LENGTH = 100_000
STDIN = "-"

_BOM = "\ufeff"
_PICTURES = {code: 0x2400 + code for code in range(0x20) if code != ord("\t")} | dict.fromkeys(
    range(0x7F, 0xA0), 0xFFFD
)
_UNDECODED = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    """`mark + text + end` is the line as it was saved."""

    text: str
    end: str = ""
    mark: str = ""  # a byte-order mark; files joined with `cat` have them on later lines too

    @classmethod
    def of(cls, raw: str) -> "Line":
        mark = _BOM if raw.startswith(_BOM) else ""
        text = raw[len(mark) :].removesuffix("\n").rstrip("\r")
        return cls(text, raw[len(mark) + len(text) :], mark)


def display_name(path: str | Path) -> str:
    return "<stdin>" if path == STDIN else str(path)


def printable(text: str, limit: int | None = 60) -> str:
    """Users' text for a terminal: control characters become their pictures, and a long text loses its start."""
    return (text if limit is None or len(text) <= limit else "…" + text[-limit:]).translate(_PICTURES)


def read_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[Line]:
    """Stream the lines of a file, or of standard input for `-`."""
    name = display_name(path)
    source = sys.stdin.fileno() if path == STDIN else path
    number = 1
    # Escaping bad bytes, rather than raising inside a buffer, lets the message name their line.
    with open(source, encoding=encoding, errors="surrogateescape", newline="\n", closefd=path != STDIN) as file:
        try:
            while raw := file.readline(MAX_LINE_LENGTH + len(_BOM + "\r\n")):
                if _UNDECODED.search(raw):
                    raise UnicodeError
                if number == 1 and not raw.endswith("\n") and "\r" in raw.rstrip("\r"):
                    raise FormalityError(f"{name}: its lines end in a bare CR; save it with LF or CRLF line ends")
                yield _checked(Line.of(raw), f"{name}:{number}")
                number += 1
        except UnicodeError:
            raise FormalityError(
                f"{name}:{number}: not valid {encoding}; name the file's encoding with --encoding, "
                "such as cp932 or utf-16"
            ) from None


def read_texts(path: str | Path, encoding: str = "utf-8") -> list[str]:
    return [line.text for line in read_lines(path, encoding)]


def split_lines(text: str) -> Iterator[Line]:
    """The lines of a string, cut as `read_lines` cuts a file."""
    for number, match in enumerate(re.finditer(r"[^\n]*\n|[^\n]+", text), 1):
        yield _checked(Line.of(match[0]), f"line {number}")


def read_parallel(paths: Sequence[str | Path], encoding: str = "utf-8") -> list[list[str]]:
    """The lines of each file, as many for all. Files may differ only in the blank lines after their text."""
    files = [read_texts(path, encoding) for path in paths]
    if len(set(map(len, files))) == 1:
        return files
    for path, lines in zip(paths, files, strict=True):
        while lines and not lines[-1].strip():
            lines.pop()
        if len(lines) != len(files[0]):
            raise FormalityError(
                f"{display_name(paths[0])} has {len(files[0]):,} lines but {display_name(path)} has {len(lines):,}; "
                "parallel files need one line for each pair"
            )
    return files


def _checked(line: Line, place: str) -> Line:
    if len(line.text) > MAX_LINE_LENGTH:
        raise FormalityError(f"{place}: longer than {MAX_LINE_LENGTH:,} characters; break it into shorter lines")
    return line
