"""Formality augmentation: the representation paper's f(r, s) (§2.5)."""

import torch
from torch import Tensor, nn


class Augmentation(nn.Module):
    """One learned vector for each style, added to or multiplied with every encoder state. It starts as no change."""

    def __init__(self, styles: int, dim: int, multiplicative: bool) -> None:
        super().__init__()
        self.multiplicative = multiplicative
        self.vectors = nn.Parameter(torch.full((styles, dim), float(multiplicative)))

    def forward(self, states: Tensor, style: Tensor) -> Tensor:
        """`states` is (time, batch, dim) and `style` is (batch)."""
        return states * self.vectors[style] if self.multiplicative else states + self.vectors[style]
