"""The representation paper's sentence vector and linear classifier c_e (§2.2)."""

from torch import Tensor, nn


def mean_pool(states: Tensor, present: Tensor) -> Tensor:
    """From (batch, time, dim) states to (batch, dim); `present` is (batch, time), false over padding."""
    return (states * present.unsqueeze(2)).sum(1) / present.sum(1, keepdim=True)


class StyleHead(nn.Linear):
    def classify(self, states: Tensor, present: Tensor) -> Tensor:
        """(batch, styles) logits."""
        return self(mean_pool(states, present))
