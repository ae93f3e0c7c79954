"""The formality of the output as a side constraint (representation paper, §2.4 and §2.5)."""

from dataclasses import dataclass
from typing import Any

from fairseq.criterions import register_criterion
from torch import Tensor

from fairseq_formality.criterions.differentiable import Annealing, DifferentiableDecodingConfig, guide
from fairseq_formality.criterions.formality_weight import FormalityWeightConfig, base_task_loss, weights_of
from fairseq_formality.criterions.summed import Log, SummedLosses
from fairseq_formality.data.datasets import Sample
from fairseq_formality.models.transformer import StyleTransformer


@dataclass
class ClassifierGuidedConfig(FormalityWeightConfig, DifferentiableDecodingConfig):
    pass


@register_criterion("classifier_guided", dataclass=ClassifierGuidedConfig)
class ClassifierGuidedCriterion(SummedLosses):
    """(1 - λ) (-log P(y | x)) + λ (-log c(ŷ)), where the frozen classifier c reads the model's own soft output ŷ."""

    def __init__(self, cfg: ClassifierGuidedConfig, task: Any) -> None:
        super().__init__(task)
        self.smoothing, self.weights, self.annealing = cfg.label_smoothing, weights_of(cfg), Annealing(cfg)

    def losses(self, model: StyleTransformer, sample: Sample, log: Log) -> dict[str, Tensor]:
        losses = {"sequence": base_task_loss(model, sample, self.smoothing)}
        if self.weights["formality"]:
            net_input, relaxation = sample["net_input"], self.annealing.at(model.num_updates)
            output = model.rewrite(net_input["src_tokens"], net_input["style"], relaxation, like=sample["target"])
            losses["formality"] = guide(self.task.classifier, output, sample["label"], relaxation, log)
        return losses
