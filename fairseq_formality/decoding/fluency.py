"""Reranking an n-best list by how much of it people have written. Not in either paper."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from torch import Tensor

from fairseq_formality.decoding.generator import NBest
from fairseq_formality.text.subwords import EOS, PAD, Subwords


class FluencyReranker:
    """A hypothesis pays `weight` nats for each pair or triple of subwords that is neither in its source nor in the
    training text of its style. One that doubles a word which the source did not is dropped, unless all do."""

    def __init__(
        self, batches: Iterable[tuple[Tensor, Tensor]], subwords: Subwords, styles: int, weight: float
    ) -> None:
        """`batches` is the training text, as (sentences, time) tokens and (sentences) styles."""
        self.subwords, self.weight = subwords, weight
        found = [[np.array([-1])] for _ in range(styles)]
        for tokens, style in batches:
            for index, parts in enumerate(found):
                parts.append(_ngrams(tokens[style == index].numpy()))
        self.written = [np.unique(np.concatenate(parts)) for parts in found]

    def __call__(self, source: Tensor, nbest: NBest, style: int) -> NBest:
        given, written, doubled = _ngrams(source.cpu().numpy()[None]), self.written[style], self._doubled(source)

        def cost(hypothesis: dict[str, Tensor]) -> float:
            ngrams = _ngrams(hypothesis["tokens"].cpu().numpy()[None])
            known = (written[np.searchsorted(written, ngrams, "right") - 1] == ngrams) | np.isin(ngrams, given)
            return self.weight * int((~known).sum()) - float(hypothesis["positional_scores"].sum())

        return sorted([each for each in nbest if self._doubled(each["tokens"]) <= doubled] or nbest, key=cost)

    def _doubled(self, tokens: Tensor) -> set[str]:
        return {
            word for word, following in pairwise(self.subwords.decode(tokens.tolist()).split()) if word == following
        }


def _ngrams(tokens: np.ndarray) -> np.ndarray:
    """Every pair and triple in (sentences, time) tokens, each as one number. EOS also marks the start."""
    tokens = np.pad(tokens.astype(np.int64), ((0, 0), (1, 0)), constant_values=EOS)
    pairs = tokens[:, :-1] << 21 | tokens[:, 1:]
    triples = pairs[:, :-1] << 21 | tokens[:, 2:]
    return np.concatenate([pairs[tokens[:, 1:] != PAD], triples[tokens[:, 2:] != PAD]])
