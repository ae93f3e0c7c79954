"""Which lines of a document are prose, and not code, headings, quotations or silenced by a comment."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from fairseq_formality.text.lines import Line

_FENCE = re.compile(r"[\s>]*(?:[-*+] +|\d+[.)] +)?(?:(`{3,})[^`]*|(~{3,})[ -}]*)$")
_HTML_BLOCK = re.compile(r"\s*<(pre|script|style|blockquote)\b|\s*(<!--)")
_NOT_PROSE = re.compile(r" {0,3}(?:#{1,6}(?:\s|$)|>|\[[^\]^][^\]]*\]:\s)")  # heading, quotation, link definition
_UNDERLINE = re.compile(r" {0,3}(?:=+|-{2,})\s*$")
_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_DIRECTIVE = re.compile(r"(?<!`)(?:<!--|#|//|/\*|%|;)\s*formality-(disable-next-line|disable-line|disable|enable)\b")
_STARTS_BLOCK = re.compile(r"\s*(?:$|[|<#>]|```|~~~|[-*+]\s|\d+[.)]\s|[-*_]{3,}\s*$)")


class Passage(NamedTuple):
    line: Line
    prose: bool
    wrapped: bool = False  # its paragraph goes on in the next line


def is_markdown(path: str | Path) -> bool:
    return Path(path).suffix.lower() in {".md", ".markdown", ".mdx"}


def mark_prose(lines: Iterable[Line], markdown: bool = False) -> Iterator[Passage]:
    """Each line, and whether it is prose.

    Fences, `#` headings and `>` quotations count in any text. Front matter, indented code, underlined
    headings and wrapped paragraphs look like ordinary plain text, so they count only with `markdown`.
    """
    marked = _outside_silence(_outside_blocks(lines, markdown))
    return _outside_layout(marked) if markdown else (Passage(*each) for each in marked)


def _outside_blocks(lines: Iterable[Line], markdown: bool) -> Iterator[tuple[Line, bool]]:
    closer: re.Pattern[str] | None = None
    for number, line in enumerate(lines):
        text = line.text
        if closer:
            closer = None if closer.search(text) else closer
        elif markdown and number == 0 and text.rstrip() in ("---", "+++"):
            closer = re.compile(r"^(?:---|\+\+\+|\.\.\.)\s*$")
        elif fence := _FENCE.match(text):
            marks = fence[1] or fence[2]
            closer = re.compile(rf"^[\s>]*{marks}{marks[0]}*\s*$")
        elif (block := _HTML_BLOCK.match(text)) and (end := f"</{block[1]}>" if block[1] else "-->") not in text:
            closer = re.compile(end)
        else:
            yield line, True
            continue
        yield line, False


def _outside_silence(lines: Iterable[tuple[Line, bool]]) -> Iterator[tuple[Line, bool]]:
    disabled, previous = False, None
    for line, prose in lines:
        match = _DIRECTIVE.search(line.text) if prose and "formality-" in line.text else None
        directive = match[1] if match else None
        if directive in ("disable", "enable"):
            disabled = directive == "disable"
        silenced = disabled or directive == "disable-line" or previous == "disable-next-line"
        yield line, prose and not silenced and not _NOT_PROSE.match(line.text)
        previous = directive


def _outside_layout(lines: Iterable[tuple[Line, bool]]) -> Iterator[Passage]:
    in_list, in_paragraph = False, False
    for (line, prose), (following, _) in pairwise(chain(lines, [(Line(""), False)])):
        indented = line.text.startswith(("    ", "\t"))
        code = indented and not in_list and not in_paragraph
        if line.text.strip() and not code:
            in_list = bool(_LIST_ITEM.match(line.text)) or (in_list and line.text[0] in " \t")
        heading = not in_list and _UNDERLINE.match(following.text)
        prose = prose and not code and not heading
        in_paragraph = prose and bool(line.text.strip())
        yield Passage(line, prose, wrapped=not _STARTS_BLOCK.match(following.text))
