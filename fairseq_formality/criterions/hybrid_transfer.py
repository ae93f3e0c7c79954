"""The transfer paper's overall objective (Eq. 7)."""

import math
from dataclasses import dataclass, field
from typing import Any

import torch
from fairseq import metrics
from fairseq.criterions import FairseqCriterion, register_criterion
from torch import Tensor

from fairseq_formality.criterions.copy_noise import add_copy_noise
from fairseq_formality.criterions.differentiable import DifferentiableDecodingConfig, relaxation_at
from fairseq_formality.criterions.losses import (
    LabelledBatch,
    classifier_guided_loss,
    cycle_loss,
    other_style,
    self_reconstruction_loss,
    translation_loss,
)
from fairseq_formality.data.datasets import Sample
from fairseq_formality.errors import FormalityError
from fairseq_formality.models.transformer import StyleTransformer

Log = dict[str, Any]

LOSSES = ("translation", "classifier", "self_recon", "cycle")


@dataclass
class HybridTransferCriterionConfig(DifferentiableDecodingConfig):
    translation_weight: float = field(default=1.0, metadata={"help": "w_t, on pairs (Eq. 2)"})
    classifier_weight: float = field(default=1.0, metadata={"help": "w_c, the classifier-guided loss (Eq. 4)"})
    self_recon_weight: float = field(default=0.5, metadata={"help": "w_sr, self-reconstruction (Eq. 5)"})
    cycle_weight: float = field(default=1.0, metadata={"help": "w_cr, cycled reconstruction (Eq. 6)"})
    label_smoothing: float = field(default=0.0, metadata={"help": "smoothing of the three sequence losses"})
    copy_noise: float = field(
        default=0.0, metadata={"help": "share of a pair's common start to replace by random subwords on both sides"}
    )


@register_criterion("hybrid_transfer", dataclass=HybridTransferCriterionConfig)
class HybridTransferCriterion(FairseqCriterion):
    """Sums the weighted losses over a batch; fairseq then divides by its number of sentences."""

    def __init__(self, cfg: HybridTransferCriterionConfig, task: Any) -> None:
        super().__init__(task)
        self.cfg = cfg
        self.weights: dict[str, float] = {name: getattr(cfg, f"{name}_weight") for name in LOSSES}
        if min(self.weights.values()) < 0 or not any(self.weights.values()):
            raise FormalityError("loss weights cannot be negative, and one must be above 0")
        if min(cfg.temperature_start, cfg.temperature_end) <= 0:
            raise FormalityError("--temperature-start and --temperature-end must be above 0")

    def forward(self, model: StyleTransformer, sample: Sample, reduce: bool = True) -> tuple[Tensor, int, Log]:
        sentences = sample["nsentences"]
        log: Log = {"ntokens": sample["ntokens"], "nsentences": sentences, "sample_size": sentences}
        losses = {}
        if "target" in sample:
            losses["translation"] = self._on_pairs(model, sample)
        if "labelled" in sample:
            losses |= self._on_labelled(model, LabelledBatch(**sample["labelled"]), log)
        total = torch.stack([self.weights[name] * loss for name, loss in losses.items()]).sum()
        log |= {"loss": total.detach(), **{f"{name}_loss": loss.detach() for name, loss in losses.items()}}
        return total, sentences, log

    def _on_pairs(self, model: StyleTransformer, sample: Sample) -> Tensor:
        source, target = sample["net_input"]["src_tokens"], sample["target"]
        if self.cfg.copy_noise and model.training:
            source, target = add_copy_noise(source, target, self.cfg.copy_noise, self.task.dictionary.first_tag)
        batch = LabelledBatch(target, sample["net_input"]["style"])
        return translation_loss(model, source, batch, self.cfg.label_smoothing)

    def _on_labelled(self, model: StyleTransformer, batch: LabelledBatch, log: Log) -> dict[str, Tensor]:
        losses = {}
        if self.weights["self_recon"]:
            losses["self_recon"] = self_reconstruction_loss(model, batch, self.cfg.label_smoothing)
        wanted = other_style(batch.style, len(self.task.dictionary.styles))
        if self.weights["classifier"]:
            relaxation = relaxation_at(self.cfg, model.num_updates)
            rewritten = model.rewrite(batch.tokens, wanted, relaxation)  # this one rollout serves the cycle too
            classifier = self.task.classifier.to(batch.tokens.device)
            losses["classifier"], verdicts = classifier_guided_loss(classifier, rewritten, wanted)
            log["soft_accuracy"] = 100 * (verdicts == wanted).sum()
            log["discrete_accuracy"] = 100 * (classifier(rewritten.tokens).argmax(1) == wanted).sum()
            log["temperature"] = relaxation.temperature * len(wanted)
        elif self.weights["cycle"]:
            with torch.no_grad():
                rewritten = model.rewrite(batch.tokens, wanted)
            torch.clear_autocast_cache()  # weights cast under no_grad would pass no gradient to the second leg
        if self.weights["cycle"]:
            losses["cycle"] = cycle_loss(model, batch, rewritten.tokens, self.cfg.label_smoothing)
        return losses

    @classmethod
    def reduce_metrics(cls, logging_outputs: list[Log]) -> None:
        """Each figure is for one sentence; losses are in bits, as elsewhere in fairseq."""
        sentences = sum(log.get("sample_size", 0) for log in logging_outputs)
        for name in ("loss", *(f"{name}_loss" for name in LOSSES), "soft_accuracy", "discrete_accuracy", "temperature"):
            values = [float(log[name]) for log in logging_outputs if name in log]
            if values and sentences:
                unit = math.log(2) if name.endswith("loss") else 1
                metrics.log_scalar(name, sum(values) / sentences / unit, sentences, round=3)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
