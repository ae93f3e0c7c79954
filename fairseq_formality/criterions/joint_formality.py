"""Reconstruction and formality classification as a joint task (representation paper, §2.3)."""

from typing import Any

from fairseq import metrics
from fairseq.criterions import register_criterion
from torch import Tensor
from torch.nn import functional

from fairseq_formality.criterions.formality_weight import FormalityWeightConfig, weights_of
from fairseq_formality.criterions.losses import decoder_nll
from fairseq_formality.criterions.summed import Log, SummedLosses
from fairseq_formality.data.datasets import Sample
from fairseq_formality.models.transformer import StyleTransformer
from fairseq_formality.text.subwords import PAD


@register_criterion("joint_formality", dataclass=FormalityWeightConfig)
class JointFormalityCriterion(SummedLosses):
    """(1 - λ) (-log P(x̂ | x)) + λ (-log c_e(e(x))). The head reads the encoder before any augmentation."""

    def __init__(self, cfg: FormalityWeightConfig, task: Any) -> None:
        super().__init__(task)
        self.smoothing, self.weights = cfg.label_smoothing, weights_of(cfg)

    def losses(self, model: StyleTransformer, sample: Sample, log: Log) -> dict[str, Tensor]:
        source, label = sample["net_input"]["src_tokens"], sample["label"]
        encoder_out = model.encoder.forward_scriptable(source)
        logits = model.style_head.classify(encoder_out["encoder_out"][0].transpose(0, 1), source != PAD).float()
        for style in range(logits.size(1)):  # fairseq prints no name that starts with an underscore
            log[f"_seen_{style}"] = (label == style).sum()
            log[f"_right_{style}"] = ((label == style) & (logits.argmax(1) == style)).sum()
        encoder_out = model.encoder.augment(encoder_out, sample["net_input"]["style"])
        return {
            "sequence": decoder_nll(model, encoder_out, sample["target"], self.smoothing),
            "formality": functional.cross_entropy(logits, label, reduction="sum"),
        }

    @classmethod
    def reduce_metrics(cls, logging_outputs: list[Log]) -> None:
        super().reduce_metrics(logging_outputs)
        metrics.log_derived("accuracy", _mean_accuracy)


def _mean_accuracy(meters: Any) -> float:
    """In percent, averaged over the styles, so that answering with the commonest one gains nothing."""
    seen = {name: meter.sum for name, meter in meters.items() if name.startswith("_seen_") and meter.sum}
    recalls = [meters[name.replace("seen", "right")].sum / count for name, count in seen.items()]
    return round(100 * sum(recalls) / max(1, len(recalls)), 2)
