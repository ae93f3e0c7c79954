"""The transfer paper's losses (§3). Each is a sum over a batch, in nats."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from fairseq_formality.data.datasets import teacher_input
from fairseq_formality.decoding.rollout import Rollout
from fairseq_formality.decoding.stepper import EncoderOut
from fairseq_formality.models.checkpoints import GuidingClassifier
from fairseq_formality.models.transformer import StyleTransformer
from fairseq_formality.modules.output_loss import projected_cross_entropy
from fairseq_formality.text.subwords import PAD


class LabelledBatch(NamedTuple):
    tokens: Tensor  # (batch, time)
    style: Tensor  # (batch)


def sequence_nll(model: StyleTransformer, source: Tensor, target: LabelledBatch, smoothing: float = 0.0) -> Tensor:
    """-log P(target | source, the target's style)."""
    return decoder_nll(model, model.encoder(source, None, target.style), target.tokens, smoothing)


def decoder_nll(model: StyleTransformer, encoder_out: EncoderOut, target: Tensor, smoothing: float = 0.0) -> Tensor:
    features, _ = model.decode(teacher_input(target), encoder_out, features_only=True)  # (batch, time, dim)
    present = target != PAD
    weight = model.decoder.output_projection.weight
    return projected_cross_entropy(features[present], weight, target[present], smoothing)


def translation_loss(model: StyleTransformer, source: Tensor, target: LabelledBatch, smoothing: float = 0.0) -> Tensor:
    """Eq. 2: write the other side of each pair. The batch holds every pair in both directions."""
    return sequence_nll(model, source, target, smoothing)


def classifier_guided_loss(classifier: GuidingClassifier, rewritten: Rollout, style: Tensor) -> tuple[Tensor, Tensor]:
    """Eq. 4: the frozen classifier should see `style` in the soft rewrite. Also returns its (batch) verdicts."""
    logits = classifier.classify(rewritten.embed(classifier.embedding.weight), rewritten.tokens != PAD)
    return functional.cross_entropy(logits.float(), style, reduction="sum"), logits.argmax(1)


def self_reconstruction_loss(
    model: StyleTransformer, source: Tensor, batch: LabelledBatch, smoothing: float = 0.0
) -> Tensor:
    """Eq. 5: a sentence already in the wanted style stays as it is. `source` is that sentence, or a noisy copy."""
    return sequence_nll(model, source, batch, smoothing)


def cycle_loss(model: StyleTransformer, batch: LabelledBatch, rewritten: Tensor, smoothing: float = 0.0) -> Tensor:
    """Eq. 6: recover each sentence from its own rewrite.

    `rewritten` is (batch, time) token ids, so no gradient reaches the first leg.
    """
    return sequence_nll(model, rewritten, batch, smoothing)


def other_style(style: Tensor, styles: int) -> Tensor:
    """ĉ(x): the opposite style, or any other one where there are more than two."""
    return (style + torch.randint_like(style, 1, styles)) % styles
