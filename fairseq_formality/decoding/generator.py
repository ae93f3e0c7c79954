"""Generators for `fairseq-generate` and `fairseq-interactive`: greedy, and filtered by a classifier."""

import logging
import weakref
from collections import Counter
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from fairseq_formality.classify.filter import Classifier, filter_nbest
from fairseq_formality.decoding.rollout import roll_out
from fairseq_formality.text.subwords import EOS, PAD

Sample = dict[str, Any]
NBest = list[dict[str, Any]]
Reranker = Callable[[Tensor, NBest, int], NBest]  # from a source, its hypotheses and their wanted style

logger = logging.getLogger("fairseq.formality")


class GreedyGenerator:
    """What fairseq's search gives for `--beam 1`, without its bookkeeping. `search` supplies the settings."""

    def __init__(self, search: Any) -> None:
        self.search = search

    def generate(self, models: list[Any], sample: Sample, **_unused: Any) -> list[NBest]:
        search, (model,), net_input = self.search, models, sample["net_input"]
        source = net_input["src_tokens"]
        limit = min(int(search.max_len_a * source.size(1) + search.max_len_b), search.max_len - 1)
        encoder_out = model.encoder.forward_torchscript(net_input)
        rollout = roll_out(model.decoder, encoder_out, source.new_full((len(source),), limit))
        scores, lengths = rollout.spread(rollout.words), (rollout.tokens != PAD).sum(1)
        totals = scores.sum(1) / (lengths**search.len_penalty if search.normalize_scores else 1)
        return [
            [{"tokens": tokens[:n], "score": total, "positional_scores": row[:n], "alignment": torch.empty(0)}]
            for tokens, row, total, n in zip(rollout.tokens, scores, totals, lengths.tolist(), strict=True)
        ]


class FilteredGenerator:
    """Keeps the hypotheses in the wanted style; where a beam has none, it is kept as it is and counted.

    With `greedy`, only sentences whose greedy output fails the classifier go to the beam.
    """

    eos = EOS

    def __init__(self, beam: Any, classifier: Classifier, greedy: Any = None, rerank: Reranker | None = None) -> None:
        self.beam, self.classifier, self.greedy, self.rerank = beam, classifier, greedy, rerank
        self.counts: Counter[str] = Counter()
        weakref.finalize(self, _log, self.counts)  # fairseq tells no task that decoding has ended

    def generate(
        self, models: list[Any], sample: Sample, prefix_tokens: Tensor | None = None, constraints: Tensor | None = None
    ) -> list[NBest]:
        net_input = sample["net_input"]
        styles = net_input["style"].tolist()
        results: list[NBest] = [[] for _ in styles]
        if self.greedy:
            results = self._filtered(self.greedy.generate(models, sample, prefix_tokens=prefix_tokens), styles)
        rows = [row for row, nbest in enumerate(results) if not nbest]
        if rows:
            beams = self.beam.generate(
                models,
                {"net_input": {name: value[rows] for name, value in net_input.items()}},
                prefix_tokens=None if prefix_tokens is None else prefix_tokens[rows],
                constraints=None if constraints is None else constraints[rows],
            )
            if self.rerank:
                sources = net_input["src_tokens"]
                beams = [self.rerank(sources[row], beam, styles[row]) for row, beam in zip(rows, beams, strict=True)]
            for row, beam, kept in zip(rows, beams, self._filtered(beams, [styles[r] for r in rows]), strict=True):
                results[row] = kept or beam
                self.counts.update(missed=not kept, lower=bool(kept) and kept[0] is not beam[0])
        self.counts.update(sentences=len(styles), searched=len(rows))
        return results

    def _filtered(self, lists: list[NBest], styles: list[int]) -> list[NBest]:
        tokens = [[hypothesis["tokens"].tolist() for hypothesis in nbest] for nbest in lists]
        ranks = filter_nbest(self.classifier, tokens, styles)
        return [[nbest[rank] for rank in kept] for nbest, kept in zip(lists, ranks, strict=True)]


def _log(counts: Counter[str]) -> None:
    if counts["sentences"]:
        logger.info(
            "style filter: %(sentences)d sentences, %(searched)d searched with the beam, "
            "%(lower)d took a lower hypothesis, %(missed)d had none in the target style",
            dict(counts),
        )
