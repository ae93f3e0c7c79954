"""The transfer paper's overall objective (Eq. 7)."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import torch
from fairseq.criterions import register_criterion
from torch import Tensor

from fairseq_formality.criterions.copy_noise import add_copy_noise
from fairseq_formality.criterions.differentiable import Annealing, DifferentiableDecodingConfig, guide
from fairseq_formality.criterions.losses import (
    LabelledBatch,
    cycle_loss,
    other_style,
    self_reconstruction_loss,
    translation_loss,
)
from fairseq_formality.criterions.style_noise import StyleNoise
from fairseq_formality.criterions.summed import Log, SummedLosses
from fairseq_formality.data.datasets import Sample
from fairseq_formality.errors import FormalityError
from fairseq_formality.models.transformer import StyleTransformer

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
    style_noise: float = field(
        default=0.0, metadata={"help": "how strongly to disturb style words in self-reconstruction's input; try 1"}
    )


@register_criterion("hybrid_transfer", dataclass=HybridTransferCriterionConfig)
class HybridTransferCriterion(SummedLosses):
    def __init__(self, cfg: HybridTransferCriterionConfig, task: Any) -> None:
        super().__init__(task)
        self.cfg = cfg
        self.weights = {name: getattr(cfg, f"{name}_weight") for name in LOSSES}
        if min(self.weights.values()) < 0 or not any(self.weights.values()):
            raise FormalityError("loss weights cannot be negative, and one must be above 0")
        self.annealing = Annealing(cfg)

    def losses(self, model: StyleTransformer, sample: Sample, log: Log) -> dict[str, Tensor]:
        losses = {}
        if "target" in sample:
            losses["translation"] = self._on_pairs(model, sample)
        if "labelled" in sample:
            losses |= self._on_labelled(model, LabelledBatch(**sample["labelled"]), log)
        return losses

    def _on_pairs(self, model: StyleTransformer, sample: Sample) -> Tensor:
        source, target = sample["net_input"]["src_tokens"], sample["target"]
        if self.cfg.copy_noise and model.training:
            source, target = add_copy_noise(source, target, self.cfg.copy_noise, self.task.dictionary.first_tag)
        batch = LabelledBatch(target, sample["net_input"]["style"])
        return translation_loss(model, source, batch, self.cfg.label_smoothing)

    @cached_property
    def _style_noise(self) -> StyleNoise:
        return StyleNoise(self.task.word_counts(), self.cfg.style_noise)

    def _on_labelled(self, model: StyleTransformer, batch: LabelledBatch, log: Log) -> dict[str, Tensor]:
        losses = {}
        wanted = other_style(batch.style, len(self.task.dictionary.styles))
        if self.weights["self_recon"]:
            noisy = self.cfg.style_noise and model.training
            source = self._style_noise(batch.tokens, batch.style, wanted) if noisy else batch.tokens
            losses["self_recon"] = self_reconstruction_loss(model, source, batch, self.cfg.label_smoothing)
        if self.weights["classifier"]:
            relaxation = self.annealing.at(model.num_updates)
            rewritten = model.rewrite(batch.tokens, wanted, relaxation)  # this one rollout serves the cycle too
            losses["classifier"] = guide(self.task.classifier, rewritten, wanted, relaxation, log)
        elif self.weights["cycle"]:
            with torch.no_grad():
                rewritten = model.rewrite(batch.tokens, wanted)
            torch.clear_autocast_cache()  # weights cast under no_grad would pass no gradient to the second leg
        if self.weights["cycle"]:
            losses["cycle"] = cycle_loss(model, batch, rewritten.tokens, self.cfg.label_smoothing)
        return losses
