"""The representation paper's λ, and the base task's loss that it is set against."""

from dataclasses import dataclass, field

from fairseq.dataclass import FairseqDataclass
from torch import Tensor

from fairseq_formality.criterions.losses import LabelledBatch, sequence_nll
from fairseq_formality.data.datasets import Sample
from fairseq_formality.errors import FormalityError
from fairseq_formality.models.transformer import StyleTransformer


@dataclass
class FormalityWeightConfig(FairseqDataclass):
    formality_weight: float = field(default=0.5, metadata={"help": "λ on the formality loss; the words get 1 - λ"})
    label_smoothing: float = field(default=0.0, metadata={"help": "smoothing of the loss on words"})


def weights_of(cfg: FormalityWeightConfig) -> dict[str, float]:
    if not 0 <= cfg.formality_weight <= 1:
        raise FormalityError("--formality-weight must be between 0 and 1")
    return {"sequence": 1 - cfg.formality_weight, "formality": cfg.formality_weight}


def base_task_loss(model: StyleTransformer, sample: Sample, smoothing: float) -> Tensor:
    """§2.1: cross-entropy on the words, summed over both legs of a round trip (§3.3)."""
    net_input = sample["net_input"]
    loss = sequence_nll(model, net_input["src_tokens"], LabelledBatch(sample["target"], net_input["style"]), smoothing)
    if "first_leg" in sample:
        loss = loss + base_task_loss(model.first_leg, sample["first_leg"], smoothing)
    return loss
