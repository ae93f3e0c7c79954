"""Sentence vectors from our encoders, or from a pretrained one (representation paper, §2.2)."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from fairseq_formality.data.dictionary import SubwordDictionary
from fairseq_formality.data.folder import DataFolder
from fairseq_formality.errors import FormalityError
from fairseq_formality.models.checkpoints import read_checkpoint, restore_transformer
from fairseq_formality.models.transformer import MODEL_NAME, StyleTransformer
from fairseq_formality.modules.style_head import mean_pool
from fairseq_formality.pretrained import load_pretrained
from fairseq_formality.rewriting.export import load_transformer
from fairseq_formality.rewriting.model_folder import ModelFolder
from fairseq_formality.text.subwords import PAD

_BATCH = 64


class Embedder:
    """Make one with `from_model`, `from_checkpoint` or `from_pretrained`."""

    def __init__(
        self,
        encode: Callable[[list[str]], list[list[int]]],
        pool: Callable[[list[Tensor]], Tensor],
        dim: int,
        limit: int,
    ) -> None:
        self._encode, self._pool, self.dim, self.limit = encode, pool, dim, limit

    @classmethod
    def from_model(cls, model: str | Path | None = None) -> "Embedder":
        """A model folder; the shipped one by default."""
        return cls._of(load_transformer(ModelFolder.open(model)))

    @classmethod
    def from_checkpoint(cls, checkpoint: str | Path, data: str | Path) -> "Embedder":
        """Of a round trip, the first leg is used, as that reads the styled language."""
        folder = DataFolder.open(Path(data))
        dictionary = SubwordDictionary(folder.subwords, folder.styles)
        model = restore_transformer(read_checkpoint(Path(checkpoint), dictionary.fingerprint, MODEL_NAME), dictionary)
        return cls._of(model.first_leg or model)

    @classmethod
    def _of(cls, model: StyleTransformer) -> "Embedder":
        encoder = model.eval().encoder

        def pool(rows: list[Tensor]) -> Tensor:
            return encoder.represent(pad_sequence(rows, batch_first=True, padding_value=PAD))

        return cls(
            encoder.dictionary.subwords.encode, pool, encoder.embed_tokens.embedding_dim, encoder.max_positions()
        )

    @classmethod
    def from_pretrained(cls, name: str) -> "Embedder":
        """BERT's pooled output, as in the paper; the mean state of an encoder that has none."""
        tokenizer, model = load_pretrained("AutoModel", name)

        def pool(rows: list[Tensor]) -> Tensor:
            present = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
            tokens = pad_sequence(rows, batch_first=True, padding_value=tokenizer.pad_token_id or 0)
            output: Any = model(input_ids=tokens, attention_mask=present)
            pooled = getattr(output, "pooler_output", None)
            return mean_pool(output.last_hidden_state, present) if pooled is None else pooled

        limit = min(tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", 512))
        return cls(lambda texts: tokenizer(texts)["input_ids"], pool, model.config.hidden_size, limit)

    @torch.no_grad()
    def embed(self, texts: str | Iterable[str]) -> np.ndarray:
        """(dim) for a string, and (texts, dim) for many, in fp32."""
        if isinstance(texts, str):
            return self.embed([texts])[0]
        texts = list(texts)
        rows = self._encode(texts) if texts else []
        for number, row in enumerate(rows, 1):
            if len(row) > self.limit:
                raise FormalityError(
                    f"line {number} has {len(row):,} tokens and the model reads {self.limit:,}; split it"
                )
        order = sorted(range(len(rows)), key=lambda index: len(rows[index]))
        vectors = np.empty((len(rows), self.dim), np.float32)
        for start in tqdm(range(0, len(order), _BATCH), desc="embedding", unit=" batches", disable=None, leave=False):
            batch = order[start : start + _BATCH]
            vectors[batch] = self._pool([torch.tensor(rows[index]) for index in batch]).float().numpy()
        return vectors
