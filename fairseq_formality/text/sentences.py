"""Cutting a line into sentences, and putting it together again."""

import re
from collections.abc import Iterable, Iterator

from fairseq_formality.text.edits import Span
from fairseq_formality.text.protected import BLANK, BREAK, mask

_STOP_OR_ASIDE = re.compile(
    rf"""
      [（(] (?:[^（()）]|[（(][^（()）]{{0,200}}[)）]){{0,400}} [)）]  # a stop in brackets ends no sentence
    | (?P<stop>
        (?:[。｡！？!?‼⁉]|(?<![0-9０-９A-Za-zＡ-Ｚａ-ｚ．])．|(?<=[ぁ-ん])\.(?![.\w])|(?<=[a-z]{{3}})\.(?=\ [A-Z]))
        [。｡！？!?‼⁉．{BLANK}]*
      | [{BREAK}\t\u2028\u2029\x85]
    )
    """,
    re.VERBOSE,
)


def sentence_spans(line: str, masked: str) -> Iterator[Span]:
    """Where the sentences are, without the white space between them. `masked` is `mask(line)`."""
    ends = [match.end() for match in _STOP_OR_ASIDE.finditer(masked) if match["stop"]]
    for start, end in zip([0, *ends], [*ends, len(line)], strict=True):
        text = line[start:end]
        if stripped := text.strip():
            start += len(text) - len(text.lstrip())
            yield start, start + len(stripped)


def split_sentences(line: str) -> tuple[list[str], list[str]]:
    """The sentences, and the gaps around them: one more gap than sentences."""
    spans = list(sentence_spans(line, mask(line)))
    edges = [0, *(edge for span in spans for edge in span), len(line)]
    gaps = [line[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return [line[start:end] for start, end in spans], gaps


def join_sentences(sentences: Iterable[str], gaps: list[str]) -> str:
    return gaps[0] + "".join(sentence + gap for sentence, gap in zip(sentences, gaps[1:], strict=True))
