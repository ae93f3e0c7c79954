"""The Python API."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import overload

from fairseq_formality.errors import FormalityError
from fairseq_formality.japanese.to_informal import COPULAS
from fairseq_formality.rewriting.japanese_engine import JapaneseEngine, propose_by_rule
from fairseq_formality.rewriting.result import Engine, Rewrite
from fairseq_formality.text.keep import Keep
from fairseq_formality.text.lines import Line, split_lines
from fairseq_formality.text.markdown import Passage, mark_prose

RULES, MODEL = "rules", "model"


class Rewriter:
    """Rewrites text in a style, with the Japanese rules or with a model folder.

    `engine` is "model" if `model` is given and "rules" otherwise; `engine="model"` alone runs the shipped model.
    `beam`, `precision` and `greedy_first` shape the model's search.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        engine: str | None = None,
        plain_copula: str = "da",
        keep: Iterable[str] = (),
        beam: int = 5,
        precision: str = "int8",
        greedy_first: bool = True,
    ) -> None:
        engine = engine or (RULES if model is None else MODEL)
        if engine not in (RULES, MODEL):
            raise FormalityError(f"unknown engine {engine!r}; choose {RULES} or {MODEL}")
        if plain_copula not in COPULAS:
            raise FormalityError(f"unknown plain copula {plain_copula!r}; choose {' or '.join(COPULAS)}")
        if engine == RULES and model is not None:
            raise FormalityError("the rules use no model; drop the model or choose the model engine")
        if engine == MODEL and plain_copula != "da":
            raise FormalityError("only the rules can write である; a model writes the copula that it learned")
        self._engine: Engine
        if engine == RULES:
            self._engine = JapaneseEngine(propose_by_rule(plain_copula), Keep(keep), batch_size=1)
        else:
            self._engine = _model_engine(model, Keep(keep), beam, precision, greedy_first)

    @property
    def styles(self) -> tuple[str, ...]:
        return self._engine.styles

    @overload
    def rewrite(self, text: str, to: str, *, markdown: bool = False) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def rewrite(self, text: Iterable[str], to: str, *, markdown: bool = False) -> list[str]: ...
    def rewrite(self, text: str | Iterable[str], to: str, *, markdown: bool = False) -> str | list[str]:
        """One string or many, each a document of any number of lines."""
        if isinstance(text, str):
            return self.explain([text], to, markdown=markdown)[0].text
        return [result.text for result in self.explain(text, to, markdown=markdown)]

    def explain(self, texts: Iterable[str], to: str, *, markdown: bool = False) -> list[Rewrite]:
        """For each string, its edits and the sentences that were missed, as offsets into that string."""
        sources = [texts] if isinstance(texts, str) else list(texts)
        documents = [list(mark_prose(split_lines(source), markdown)) for source in sources]
        lines = self.rewrite_passages((passage for document in documents for passage in document), to)
        results = [Rewrite(source, [], []) for source in sources]
        for result, document in zip(results, documents, strict=True):
            offset = 0
            for (line, _, _), rewritten in islice(lines, len(document)):
                offset += len(line.mark)
                result.edits.extend(edit.shifted(offset) for edit in rewritten.edits)
                result.missed.extend((start + offset, end + offset) for start, end in rewritten.missed)
                offset += len(line.text) + len(line.end)
        return results

    def stream(self, lines: Iterable[str], to: str, *, markdown: bool = False) -> Iterator[str]:
        """The lines of one document, such as an open file, with their ends. One batch is in memory at a time."""
        parts = (part for line in lines for part in (split_lines(line) if line else [Line("")]))
        for passage, result in self.rewrite_passages(mark_prose(parts, markdown), to):
            yield passage.line.mark + result.text + passage.line.end

    def rewrite_passages(
        self, passages: Iterable[Passage], to: str, *, batched: bool = True
    ) -> Iterator[tuple[Passage, Rewrite]]:
        if to not in self.styles:
            raise FormalityError(f"unknown style {to!r}; choose {' or '.join(self.styles)}")
        waiting, size = iter(passages), self._engine.batch_size if batched else 1
        batches = iter(lambda: list(islice(waiting, size)), [])
        return (pair for batch in batches for pair in zip(batch, self._engine.rewrite(batch, to), strict=True))


def _model_engine(model: str | Path | None, keep: Keep, beam: int, precision: str, greedy_first: bool) -> Engine:
    # Imported here, so that the rules start without NumPy and CTranslate2.
    from fairseq_formality.rewriting.model_engines import BATCH_LINES, WholeOutputEngine, propose_by_model
    from fairseq_formality.rewriting.model_folder import JAPANESE_EDITS, ModelFolder
    from fairseq_formality.rewriting.translator import Translator

    translator = Translator(ModelFolder.open(model), beam, precision, greedy_first)
    if translator.folder.edit_policy == JAPANESE_EDITS:
        return JapaneseEngine(propose_by_model(translator), keep, BATCH_LINES)
    return WholeOutputEngine(translator, keep)
