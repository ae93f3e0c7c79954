"""Each fast module against its plain twin."""

import pytest
import torch
from torch.nn import functional

from fairseq_formality.modules.output_loss import projected_cross_entropy
from fairseq_formality.modules.step_linear import StepLinear


def assert_twins(fast, plain, inputs):
    torch.testing.assert_close(fast, plain, rtol=1e-4, atol=1e-4)
    torch.testing.assert_close(*(torch.autograd.grad(3 * loss, inputs) for loss in (fast, plain)), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_the_blockwise_loss(smoothing):
    torch.manual_seed(0)
    features, weight = torch.randn(600, 8, requires_grad=True), torch.randn(30, 8, requires_grad=True)
    target = torch.randint(30, (600,))
    plain = functional.cross_entropy(features @ weight.T, target, reduction="sum", label_smoothing=smoothing)
    assert_twins(projected_cross_entropy(features, weight, target, smoothing), plain, [features, weight])


def test_the_linear_layer_that_defers_its_weight_gradient():
    torch.manual_seed(0)
    start, weight, bias = (torch.randn(shape, requires_grad=True) for shape in ((5, 4), (4, 4), (4,)))

    def recur(linear):
        x = start
        for rows in (5, 4, 2):
            x = linear(x[:rows]).tanh()
        return x.sum()

    assert_twins(
        recur(StepLinear(weight, bias)), recur(lambda x: functional.linear(x, weight, bias)), [start, weight, bias]
    )
