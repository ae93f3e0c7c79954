"""A linear layer for loops that apply one weight to a few rows, many times."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

Tape = list[tuple[Tensor, Tensor]]


class StepLinear:
    """`x @ weight.T + bias`, with the weight's gradient computed once for all calls.

    Autograd would build and add a whole weight-sized gradient at every step of a rollout.
    This notes each step's input and output gradient, and multiplies them together at the end.
    The result is the same. An instance serves one forward and one backward pass.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        device = weight.device.type
        dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else weight.dtype
        self._weight = weight.detach().to(dtype)
        self._bias = None if bias is None else bias.detach().to(dtype)
        self._tape: Tape = []
        self._handle = _SumSteps.apply(weight, bias, self._tape) if torch.is_grad_enabled() else None

    def __call__(self, x: Tensor) -> Tensor:
        """`x` is (rows, in features)."""
        x = x.to(self._weight.dtype)
        if self._handle is None:
            return functional.linear(x, self._weight, self._bias)
        return _Step.apply(x, self._handle, self._weight, self._bias, self._tape)


class _SumSteps(torch.autograd.Function):
    """Every step depends on this node's output, so its backward runs after all of theirs."""

    @staticmethod
    def forward(ctx: Any, weight: Tensor, bias: Tensor | None, tape: Tape) -> Tensor:
        ctx.tape = tape
        return weight.new_zeros(())

    @staticmethod
    def backward(ctx: Any, _: Tensor) -> tuple[Tensor | None, Tensor | None, None]:
        inputs, gradients = (torch.cat(part) for part in zip(*ctx.tape, strict=True))
        ctx.tape.clear()
        return gradients.T @ inputs, gradients.sum(0) if ctx.needs_input_grad[1] else None, None


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, handle: Tensor, weight: Tensor, bias: Tensor | None, tape: Tape) -> Tensor:
        ctx.save_for_backward(x, weight)
        ctx.tape = tape
        return functional.linear(x, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None, None, None]:
        x, weight = ctx.saved_tensors
        ctx.tape.append((x, gradient))
        return gradient @ weight, None, None, None, None
