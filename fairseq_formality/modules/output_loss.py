"""The output projection and its cross-entropy in one step."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

_ROWS = 256


def projected_cross_entropy(features: Tensor, weight: Tensor, target: Tensor, smoothing: float = 0.0) -> Tensor:
    """Summed cross-entropy of the logits `features @ weight.T`, for (tokens, dim) features and a (tokens) target.

    On a CPU, writing and reading whole (tokens, vocab) arrays takes a fifth of an update, so the loss and
    its gradient are computed together, a cache-sized block at a time.
    """
    if features.is_cpu and torch.is_grad_enabled():
        return _BlockwiseCrossEntropy.apply(features, weight, target, smoothing)
    logits = functional.linear(features, weight).float()
    return functional.cross_entropy(logits, target, reduction="sum", label_smoothing=smoothing)


class _BlockwiseCrossEntropy(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, features: Tensor, weight: Tensor, target: Tensor, smoothing: float) -> Tensor:
        loss, weight_gradient, feature_gradients = torch.zeros(()), torch.zeros_like(weight), []
        for block, wanted in zip(features.split(_ROWS), target.unsqueeze(1).split(_ROWS), strict=True):
            log_probs = functional.linear(block, weight).float().log_softmax(1)  # (rows, vocab)
            loss -= (1 - smoothing) * log_probs.gather(1, wanted).sum()
            if smoothing:
                loss -= smoothing * log_probs.sum() / len(weight)
            gradient = log_probs.exp_().scatter_add_(1, wanted, torch.full(wanted.shape, smoothing - 1.0))
            if smoothing:
                gradient -= smoothing / len(weight)
            gradient = gradient.to(block.dtype)
            feature_gradients.append(gradient @ weight)
            weight_gradient += gradient.T @ block
        ctx.save_for_backward(torch.cat(feature_gradients), weight_gradient)
        return loss

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor, Tensor, None, None]:
        feature_gradient, weight_gradient = ctx.saved_tensors
        return feature_gradient * scale, weight_gradient * scale, None, None
