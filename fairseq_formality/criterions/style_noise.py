"""Denoising for self-reconstruction, aimed at the words that carry style. Not in either paper.

With no pairs, the guided loss is the only teacher of what to change, and it is content with "good good".
Here the model reads a sentence whose style words were swapped, dropped or joined by another style's, and writes the
real one. So every target that it learns from was written by a person.
"""

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fairseq_formality.text.subwords import EOS, PAD

_SMOOTHING = 20  # occurrences of a word that are assumed in every style
_DROP = 0.2  # share of the chosen words that go missing instead of being swapped
_INSERT = 0.15  # chance, at full rate, that a sentence gains a word


class StyleNoise:
    def __init__(self, counts: Tensor, rate: float) -> None:
        """`counts` is (styles, vocab): how often each subword occurs in each style."""
        scaled = counts / counts.sum(1, keepdim=True).clamp(min=1) * counts.sum() / len(counts) + _SMOOTHING
        others = (scaled.sum(0) - scaled) / (len(counts) - 1)
        # 0 for a word that is no commoner in this style than elsewhere, and near 1 for one found only here.
        self.salience = ((scaled - others) / (scaled + others)).clamp(min=0) ** 2
        self.salience[:, [PAD, EOS]] = 0
        self.typical = self.salience * counts + 1e-12 * (counts > 0)
        self.typical[:, [PAD, EOS]] = 0
        self.rate = rate

    def __call__(self, tokens: Tensor, style: Tensor, other: Tensor) -> Tensor:
        """`tokens` (batch, time) in `style` (batch), made to look more like `other` (batch)."""
        device, tokens, style, other = tokens.device, tokens.cpu(), style.cpu(), other.cpu()
        chosen = torch.rand(tokens.shape) < self.rate * self.salience[style[:, None], tokens]
        foreign = torch.multinomial(self.typical[other], tokens.size(1) + 1, replacement=True)
        noisy = torch.where(chosen, foreign[:, 1:], tokens)
        kept = (tokens != PAD) & ~(chosen & (torch.rand(tokens.shape) < _DROP))
        rows = [row[keep] for row, keep in zip(noisy, kept, strict=True)]
        for index in (torch.rand(len(rows)) < self.rate * _INSERT).nonzero()[:, 0].tolist():
            at = int(torch.randint(len(rows[index]), ()))
            rows[index] = torch.cat([rows[index][:at], foreign[index, :1], rows[index][at:]])
        return pad_sequence(rows, batch_first=True, padding_value=PAD).to(device)
