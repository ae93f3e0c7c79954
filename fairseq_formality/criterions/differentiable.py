"""Differentiable decoding under a classifier, shared by both papers' criterions."""

from dataclasses import dataclass, field

from fairseq.dataclass import ChoiceEnum, FairseqDataclass
from omegaconf import II
from torch import Tensor

from fairseq_formality.criterions.losses import classifier_guided_loss
from fairseq_formality.criterions.summed import Log
from fairseq_formality.decoding.rollout import Relaxation, Rollout
from fairseq_formality.errors import FormalityError
from fairseq_formality.models.checkpoints import GuidingClassifier

DECODINGS = ChoiceEnum(["soft", "gumbel"])


@dataclass
class DifferentiableDecodingConfig(FairseqDataclass):
    decoding: DECODINGS = field(  # type: ignore[valid-type]
        default="soft", metadata={"help": "soft words, or straight-through Gumbel-softmax samples"}
    )
    temperature_start: float = field(default=1.0, metadata={"help": "softmax temperature at the first update"})
    temperature_end: float = field(default=0.1, metadata={"help": "softmax temperature once annealed"})
    anneal_updates: int = field(
        default=0, metadata={"help": "updates over which the temperature falls; by default --max-update, or 10,000"}
    )
    max_update: int = II("optimization.max_update")


class Annealing:
    """The temperature falls geometrically, and depends on nothing but the update, so a run resumes exactly."""

    def __init__(self, cfg: DifferentiableDecodingConfig) -> None:
        if min(cfg.temperature_start, cfg.temperature_end) <= 0:
            raise FormalityError("--temperature-start and --temperature-end must be above 0")
        self.start, self.end = cfg.temperature_start, cfg.temperature_end
        self.updates = cfg.anneal_updates or cfg.max_update or 10_000
        self.gumbel = str(cfg.decoding) == "gumbel"

    def at(self, update: int) -> Relaxation:
        return Relaxation(self.start * (self.end / self.start) ** min(1.0, update / self.updates), self.gumbel)


def guide(classifier: GuidingClassifier, output: Rollout, style: Tensor, relaxation: Relaxation, log: Log) -> Tensor:
    """The guided loss. Blurred words can please a classifier, so its verdict on the real words is logged too."""
    classifier = classifier.to(style.device)
    loss, verdicts = classifier_guided_loss(classifier, output, style)
    log["soft_accuracy"] = 100 * (verdicts == style).sum()
    log["discrete_accuracy"] = 100 * (classifier(output.tokens).argmax(1) == style).sum()
    log["temperature"] = relaxation.temperature * len(style)
    return loss
