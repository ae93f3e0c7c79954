"""The transfer paper's classifier (§4.2), after Kim's "Convolutional Neural Networks for Sentence Classification"."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_formality.text.subwords import PAD


class SentenceCNN(nn.Module):
    def __init__(self, vocab: int, styles: int, dim: int, widths: Sequence[int], filters: int, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocab, dim, padding_idx=PAD)
        with torch.no_grad():
            self.embedding.weight.mul_(dim**-0.5)
        self.widths = list(widths)
        # A convolution written as a product with each window: far faster on a CPU when lengths vary.
        self.filters = nn.ModuleList(nn.Linear(width * dim, filters) for width in widths)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(len(widths) * filters, styles)

    def forward(self, tokens: Tensor) -> Tensor:
        """(batch, time) token ids, padded on the right, to (batch, styles) logits."""
        return self.classify(self.embedding(tokens), tokens != PAD)

    def classify(self, embedded: Tensor, present: Tensor) -> Tensor:
        """The same from (batch, time, dim) embeddings, which may be soft; `present` is false over padding.

        One window ends at each token, so the result does not depend on how much padding there is.
        """
        time, longest = embedded.size(1), max(self.widths)
        padded = functional.pad(embedded, (0, 0, longest - 1, 0))
        windows = torch.cat([padded[:, i : i + time] for i in range(longest)], dim=2)  # (batch, time, longest * dim)
        banks = zip(self.widths, self.filters, strict=True)
        features = torch.cat([bank(windows[:, :, -width * embedded.size(2) :]) for width, bank in banks], dim=2)
        pooled = features.masked_fill(~present.unsqueeze(2), 0).max(dim=1).values.relu()  # (batch, all filters)
        return self.output(self.dropout(pooled))
