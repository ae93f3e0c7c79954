"""The flags of differentiable decoding, shared by every criterion that a classifier guides."""

from dataclasses import dataclass, field

from fairseq.dataclass import ChoiceEnum, FairseqDataclass
from omegaconf import II

from fairseq_formality.decoding.rollout import Relaxation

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


def relaxation_at(cfg: DifferentiableDecodingConfig, update: int) -> Relaxation:
    """The temperature falls geometrically, and depends on nothing but the update, so a run resumes exactly."""
    progress = min(1.0, update / (cfg.anneal_updates or cfg.max_update or 10_000))
    temperature = cfg.temperature_start * (cfg.temperature_end / cfg.temperature_start) ** progress
    return Relaxation(temperature, gumbel=str(cfg.decoding) == "gumbel")
