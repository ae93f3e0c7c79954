"""`label`, `rewrite` and `embed`, for a string or many."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, overload

from fairseq_formality.errors import FormalityError
from fairseq_formality.japanese.sentence import RULES, analyse
from fairseq_formality.rewriting.rewriter import Rewriter
from fairseq_formality.text.lines import split_lines

if TYPE_CHECKING:
    import numpy as np


@overload
def label(text: str, *, rule: str = ...) -> str: ...  # type: ignore[overload-overlap]
@overload
def label(text: Iterable[str], *, rule: str = ...) -> list[str]: ...
def label(text: str | Iterable[str], *, rule: str = "any") -> str | list[str]:
    """Japanese is "formal" if any sentence is polite, "informal" if any has a predicate, and else "undecided".

    With `rule="final"`, the last predicate alone decides.
    """
    if rule not in RULES:
        raise FormalityError(f"unknown rule {rule!r}; choose {' or '.join(RULES)}")
    if not isinstance(text, str):
        return [label(each, rule=rule) for each in text]
    return RULES[rule]([sentence for line in split_lines(text) for sentence in analyse(line.text)])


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


def embed(
    text: str | Iterable[str],
    *,
    model: str | Path | None = None,
    checkpoint: str | Path | None = None,
    data: str | Path | None = None,
    pretrained: str | None = None,
) -> "np.ndarray":
    """A (dim) vector for a string, or (texts, dim) for many. This imports torch.

    The encoder is a model folder's (the shipped one by default), a checkpoint's with its `data` folder, or a
    pretrained one. To use it more than once, keep a `fairseq_formality.representation.embedder.Embedder`.
    """
    if sum(choice is not None for choice in (model, checkpoint, pretrained)) > 1 or bool(checkpoint) != bool(data):
        raise FormalityError(
            "choose one encoder: a model folder, a checkpoint with its data folder, or a pretrained one"
        )
    from fairseq_formality.representation.embedder import Embedder

    if checkpoint and data:
        return Embedder.from_checkpoint(checkpoint, data).embed(text)
    return (Embedder.from_pretrained(pretrained) if pretrained else Embedder.from_model(model)).embed(text)


@lru_cache(maxsize=4)
def _built_in(engine: str | None, plain_copula: str, keep: tuple[str, ...]) -> Rewriter:
    return Rewriter(engine=engine, plain_copula=plain_copula, keep=keep)
