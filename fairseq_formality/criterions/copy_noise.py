"""Teaching a small model to copy words that it has rarely seen. Not in either paper."""

import torch
from torch import Tensor

from fairseq_formality.text.subwords import EOS, PAD, UNK

_CONTEXT = 3  # tokens ahead of a change that may decide its form


def add_copy_noise(source: Tensor, target: Tensor, rate: float, vocab: int) -> tuple[Tensor, Tensor]:
    """Put the same random subwords into both sides, within the start that they share."""
    width = min(source.size(1), target.size(1))
    agree = (source[:, :width] == target[:, :width]) & (source[:, :width] != PAD) & (source[:, :width] != EOS)
    shared = agree.cumprod(1).sum(1, keepdim=True)  # (batch, 1)
    free = torch.arange(width, device=source.device) < shared - _CONTEXT
    chosen = free & (torch.rand(free.shape, device=source.device) < rate)
    noise = torch.randint(UNK + 1, vocab, (int(chosen.sum()),), device=source.device)
    source, target = source.clone(), target.clone()
    source[:, :width][chosen] = target[:, :width][chosen] = noise
    return source, target
