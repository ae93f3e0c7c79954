"""`modules.cnn.SentenceCNN` for inference, in NumPy."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np


class NumpyCNN:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        """`weights` is the torch module's state dict."""
        weights = {name: array.astype(np.float32) for name, array in weights.items()}
        embedding = weights["embedding.weight"]
        self._output, self._output_bias = weights["output.weight"], weights["output.bias"]
        names = [f"filters.{i}" for i in range(len(weights)) if f"filters.{i}.weight" in weights]
        self._bias = np.concatenate([weights[f"{name}.bias"] for name in names])
        # What a word adds to each filter depends only on its distance from the window's end, so look it up.
        filters = [
            weights[f"{name}.weight"].reshape(len(weights[f"{name}.bias"]), -1, embedding.shape[1]) for name in names
        ]
        longest = max(bank.shape[1] for bank in filters)
        aligned = np.concatenate([np.pad(bank, ((0, 0), (longest - bank.shape[1], 0), (0, 0))) for bank in filters])
        self._by_distance = [embedding @ aligned[:, -1 - distance].T for distance in range(longest)]

    def logits(self, sentences: Sequence[Sequence[int]]) -> np.ndarray:
        """(sentences, styles), from token ids that end in EOS."""
        lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
        tokens = np.fromiter(chain.from_iterable(sentences), np.int64)
        starts = np.cumsum(lengths) - lengths
        position = np.arange(len(tokens)) - np.repeat(starts, lengths)
        features = self._by_distance[0][tokens]  # (all tokens, filters)
        for distance, table in enumerate(self._by_distance[1:], 1):
            rows = table[np.roll(tokens, distance)]
            rows[position < distance] = 0
            features += rows
        pooled = np.maximum(np.maximum.reduceat(features, starts) + self._bias, 0)
        return pooled @ self._output.T + self._output_bias

    def __call__(self, sentences: Sequence[Sequence[int]], min_confidence: float = 0.0) -> list[int]:
        batches = (sentences[start : start + 64] for start in range(0, len(sentences), 64))
        return [style for batch in batches for style in verdicts(self.logits(batch), min_confidence)]


def confidence(logits: np.ndarray) -> np.ndarray:
    """The probability of each sentence's likeliest style."""
    return 1 / np.exp(logits - logits.max(1, keepdims=True), dtype=np.float64).sum(1)


def verdicts(logits: np.ndarray, min_confidence: float) -> list[int]:
    """Each sentence's likeliest style, or -1 where that is not likely enough."""
    return np.where(confidence(logits) > min_confidence, logits.argmax(1), -1).tolist()
