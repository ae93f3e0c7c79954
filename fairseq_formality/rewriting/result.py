"""What an engine returns for a line."""

from typing import NamedTuple, Protocol

from fairseq_formality.text.edits import Edit, Span, apply_edits
from fairseq_formality.text.markdown import Passage


class Rewrite(NamedTuple):
    source: str
    edits: list[Edit]
    missed: list[Span]  # the sentences of `source` that did not reach the style

    @property
    def text(self) -> str:
        return apply_edits(self.source, self.edits)

    @property
    def reached(self) -> bool:
        return not self.missed


class Engine(Protocol):
    styles: tuple[str, ...]
    batch_size: int  # lines that are worth collecting for one call

    def rewrite(self, passages: list[Passage], style: str) -> list[Rewrite]: ...
