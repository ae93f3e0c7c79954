"""Formality augmentation: the representation paper's f(r, s) (§2.5)."""

import torch
from torch import Tensor, nn


class Augmentation(nn.Module):
    """One learned vector for each style, added to or multiplied with every encoder state. It starts as no change."""

    def __init__(self, styles: int, dim: int, multiplicative: bool) -> None:
        super().__init__()
        self.multiplicative = multiplicative
        self.change = nn.Parameter(torch.zeros(styles, dim))

    @property
    def vectors(self) -> Tensor:
        """Scaled as word embeddings are. Otherwise Adam needs thousands of updates to reach the size of a state."""
        return float(self.multiplicative) + self.change * self.change.size(1) ** 0.5

    def forward(self, states: Tensor, style: Tensor) -> Tensor:
        """`states` is (time, batch, dim) and `style` is (batch)."""
        return states * self.vectors[style] if self.multiplicative else states + self.vectors[style]
