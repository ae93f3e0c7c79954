"""What our criterions share: weighted losses, summed over a batch, each with its own line in the log."""

import math
from typing import Any

import torch
from fairseq import metrics
from fairseq.criterions import FairseqCriterion
from torch import Tensor

from fairseq_formality.data.datasets import Sample
from fairseq_formality.models.transformer import StyleTransformer

Log = dict[str, Any]

_COUNTS = ("ntokens", "nsentences", "sample_size")


class SummedLosses(FairseqCriterion):
    """fairseq divides the total by the number of sentences, so the weights mean what the papers mean."""

    weights: dict[str, float]

    def losses(self, model: StyleTransformer, sample: Sample, log: Log) -> dict[str, Tensor]:
        """Each loss that applies, by its name in `weights`. Whatever is added to `log` is a sum over sentences."""
        raise NotImplementedError

    def forward(self, model: StyleTransformer, sample: Sample, reduce: bool = True) -> tuple[Tensor, int, Log]:
        sentences = sample["nsentences"]
        log: Log = {"ntokens": sample["ntokens"], "nsentences": sentences, "sample_size": sentences}
        losses = self.losses(model, sample, log)
        total = torch.stack([self.weights[name] * loss for name, loss in losses.items()]).sum()
        log |= {"loss": total.detach(), **{f"{name}_loss": loss.detach() for name, loss in losses.items()}}
        return total, sentences, log

    @classmethod
    def reduce_metrics(cls, logging_outputs: list[Log]) -> None:
        """Each figure is for one sentence; losses are in bits, as elsewhere in fairseq."""
        sentences = sum(log.get("sample_size", 0) for log in logging_outputs)
        names = dict.fromkeys(name for log in logging_outputs for name in log if name not in _COUNTS)
        for name in sorted(names, key=lambda name: (not name.endswith("loss"), name != "loss")) if sentences else ():
            total = sum(float(log.get(name, 0)) for log in logging_outputs)
            unit = math.log(2) if name.endswith("loss") else 1
            metrics.log_scalar(name, total / sentences / unit, sentences, round=3)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
