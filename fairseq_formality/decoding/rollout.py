"""Greedy and differentiable decoding (transfer paper, §3.2)."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from fairseq_formality.decoding.stepper import EncoderOut, Stepper
from fairseq_formality.modules.step_linear import StepLinear
from fairseq_formality.text.subwords import EOS, PAD


class Relaxation(NamedTuple):
    """How a word is made differentiable: `softmax(v / τ)`, or a straight-through Gumbel-softmax sample."""

    temperature: float
    gumbel: bool = False

    def __call__(self, logits: Tensor) -> Tensor:
        if self.gumbel:
            return functional.gumbel_softmax(logits.float(), self.temperature, hard=True)
        return (logits / self.temperature).softmax(1)


class Rollout(NamedTuple):
    tokens: Tensor  # (batch, time): the likeliest or sampled word of each step, up to EOS, then padding
    places: Tensor  # (steps taken): where in the flattened `tokens` each row of `words` belongs
    words: Tensor  # (steps taken, vocab) soft words, or (steps taken) log-probabilities if decoding was greedy

    def spread(self, values: Tensor) -> Tensor:
        """From one row for each step taken to (batch, time, ...), with zeros after each sentence's end."""
        flat = values.new_zeros((self.tokens.numel(), *values.shape[1:])).index_copy(0, self.places, values)
        present = (self.tokens != PAD).view(-1, *[1] * (values.dim() - 1))
        return (flat * present).unflatten(0, self.tokens.shape)

    def embed(self, matrix: Tensor) -> Tensor:
        """Soft embeddings, (batch, time, dim): each soft word times a (vocab, dim) embedding matrix."""
        return self.spread(self.words.to(matrix.dtype) @ matrix)


def roll_out(decoder: Any, encoder_out: EncoderOut, limits: Tensor, relaxation: Relaxation | None = None) -> Rollout:
    """Decode until every sentence has ended, or has as many words as its entry in `limits` and then an EOS.

    With a relaxation, each step reads the previous step's soft word, so gradients flow through the whole output.
    """
    steps = int(limits.max()) + 1
    stepper = Stepper(decoder, encoder_out, steps)
    embed_soft = StepLinear(decoder.embed_tokens.weight.T) if relaxation else None
    rows = torch.arange(len(limits), device=limits.device)  # the sentences that the stepper still holds
    tokens = limits.new_full((len(limits), steps), PAD)
    running = torch.ones_like(rows, dtype=torch.bool)
    embedded = decoder.embed_tokens(torch.full_like(rows, EOS))
    taken, words = [], []
    for time in range(steps):
        logits = stepper.step(embedded)  # (rows, vocab)
        allowed = logits + _ban([PAD] if time else [PAD, EOS], logits)
        word = relaxation(allowed) if relaxation else allowed
        chosen = word.argmax(1).masked_fill(limits[rows] <= time, EOS)
        tokens[rows, time] = chosen.masked_fill(~running, PAD)
        taken.append(rows)
        words.append(word if relaxation else logits.float().log_softmax(1).gather(1, chosen[:, None])[:, 0])
        running = running & (chosen != EOS)
        left = int(running.sum())
        if not left:
            break
        if left <= 0.8 * len(rows):  # dropping rows copies the caches, so it waits until it pays
            keep = running.nonzero()[:, 0]
            stepper.keep(keep)
            rows, running, chosen, word = rows[keep], running[keep], chosen[keep], word.index_select(0, keep)
        embedded = embed_soft(word) if embed_soft else decoder.embed_tokens(chosen)
    places = torch.cat([held * len(taken) + time for time, held in enumerate(taken)])
    return Rollout(tokens[:, : len(taken)].contiguous(), places, torch.cat(words))


def _ban(symbols: list[int], logits: Tensor) -> Tensor:
    bias = logits.new_zeros(logits.size(1))
    bias[symbols] = -torch.inf
    return bias
