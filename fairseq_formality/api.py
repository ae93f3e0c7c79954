"""`label` and `rewrite`, for a string or many."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import overload

from fairseq_formality.japanese.sentence import analyse, overall_label
from fairseq_formality.rewriting.rewriter import Rewriter
from fairseq_formality.text.lines import split_lines


@overload
def label(text: str) -> str: ...  # type: ignore[overload-overlap]
@overload
def label(text: Iterable[str]) -> list[str]: ...
def label(text: str | Iterable[str]) -> str | list[str]:
    """Japanese is "formal" if any sentence is polite, "informal" if any has a predicate, and else "undecided"."""
    if not isinstance(text, str):
        return [label(each) for each in text]
    return overall_label([sentence for line in split_lines(text) for sentence in analyse(line.text)])


@overload
def rewrite(  # type: ignore[overload-overlap]
    text: str,
    to: str,
    *,
    engine: str | None = ...,
    model: str | Path | None = ...,
    plain_copula: str = ...,
    keep: Iterable[str] = ...,
    markdown: bool = ...,
) -> str: ...
@overload
def rewrite(
    text: Iterable[str],
    to: str,
    *,
    engine: str | None = ...,
    model: str | Path | None = ...,
    plain_copula: str = ...,
    keep: Iterable[str] = ...,
    markdown: bool = ...,
) -> list[str]: ...
def rewrite(
    text: str | Iterable[str],
    to: str,
    *,
    engine: str | None = None,
    model: str | Path | None = None,
    plain_copula: str = "da",
    keep: Iterable[str] = (),
    markdown: bool = False,
) -> str | list[str]:
    """The text in the style `to`. `Rewriter` explains the options."""
    phrases = (keep,) if isinstance(keep, str) else tuple(keep)
    if model is not None:  # a folder can change between calls, so only the built-in engines are reused
        return Rewriter(model, engine=engine, plain_copula=plain_copula, keep=phrases).rewrite(
            text, to, markdown=markdown
        )
    return _built_in(engine, plain_copula, phrases).rewrite(text, to, markdown=markdown)


@lru_cache(maxsize=4)
def _built_in(engine: str | None, plain_copula: str, keep: tuple[str, ...]) -> Rewriter:
    return Rewriter(engine=engine, plain_copula=plain_copula, keep=keep)
