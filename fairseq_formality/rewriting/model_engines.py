"""The two ways of using a model's output: as style edits for Japanese, and whole for any other language."""

import re
from collections.abc import Iterator

from fairseq_formality.japanese.departures import Departure
from fairseq_formality.japanese.style_edits import windows
from fairseq_formality.rewriting.japanese_engine import Proposer
from fairseq_formality.rewriting.result import Rewrite
from fairseq_formality.rewriting.translator import Tokens, Translator
from fairseq_formality.text.edits import Edit, Span
from fairseq_formality.text.keep import Keep
from fairseq_formality.text.markdown import Passage
from fairseq_formality.text.protected import mask
from fairseq_formality.text.sentences import sentence_spans

BATCH_LINES = 1024


def propose_by_model(translator: Translator) -> Proposer:
    def propose(departures: list[Departure], style: str) -> list[list[Edit] | None]:
        groups = [list(windows(each.sentence, each.markers)) for each in departures]
        flat = [window for group in groups for window in group]
        found: list[list[Edit] | None] = [None] * len(flat)

        def accept(index: int, output: str) -> bool:
            found[index] = flat[index].edits(output)
            return found[index] is not None

        folder = translator.folder
        sources = [tokens[-folder.max_length :] for tokens in folder.subwords.encode([window.text for window in flat])]
        translator.translate(sources, folder.styles.index(style), accept)
        parts = iter(found)
        return [_joined([next(parts) for _ in group]) for group in groups]

    return propose


def _joined(parts: list[list[Edit] | None]) -> list[Edit] | None:
    edits: list[Edit] = []
    for part in parts:
        if not part or (edits and part[0].start < edits[-1].end):
            return None
        edits += part
    return edits


class WholeOutputEngine:
    """Prints what the model writes, except for edits to markup, code, URLs and kept phrases."""

    batch_size = BATCH_LINES

    def __init__(self, translator: Translator, keep: Keep) -> None:
        self.translator, self.folder, self.keep = translator, translator.folder, keep
        self.styles = tuple(self.folder.styles)

    def rewrite(self, passages: list[Passage], style: str) -> list[Rewrite]:
        wanted = self.styles.index(style)
        results = [Rewrite(passage.line.text, [], []) for passage in passages]
        jobs: list[tuple[Rewrite, Span, Tokens]] = []
        for passage, result in zip(passages, results, strict=True):
            for span, tokens in self._sentences(result.source) if passage.prose else ():
                if len(tokens) > self.folder.max_length:
                    result.missed.append(span)
                else:
                    jobs.append((result, span, tokens))
        if self.translator.classifier and not self.folder.translates:
            verdicts = self.translator.classifier([tokens for _, _, tokens in jobs])
            jobs = [job for job, verdict in zip(jobs, verdicts, strict=True) if verdict != wanted]
        outputs = self.translator.translate([tokens for _, _, tokens in jobs], wanted)
        for (result, (start, end), _), output in zip(jobs, outputs, strict=True):
            sentence = result.source[start:end]
            whole = [Edit(0, len(sentence), output.text)]
            edits = whole if self.folder.translates else self.keep.allowed_edits(sentence, output.text)
            result.edits.extend(edit.shifted(start) for edit in edits)
            if not output.in_style:
                result.missed.append((start, end))
        return [result._replace(missed=sorted(result.missed)) for result in results]

    def _sentences(self, line: str) -> Iterator[tuple[Span, Tokens]]:
        """The line as the model was trained to read it; in sentences anyway if it is too long."""
        encode = self.folder.subwords.encode
        whole = re.search(r"\S(?:.*\S)?", line, re.DOTALL)
        if whole and not self.folder.split_sentences and len(tokens := encode([whole[0]])[0]) <= self.folder.max_length:
            yield whole.span(), tokens
        else:
            yield from (((start, end), encode([line[start:end]])[0]) for start, end in sentence_spans(line, mask(line)))
