"""fairseq's Transformer, told which style to write by a tag on the source, by augmentation, or both."""

from argparse import ArgumentParser, Namespace
from typing import Any

import torch
from fairseq.models import register_model, register_model_architecture
from fairseq.models.transformer import TransformerConfig, TransformerEncoderBase, TransformerModel, base_architecture
from torch import Tensor, nn

from fairseq_formality.data.dictionary import SubwordDictionary
from fairseq_formality.decoding.rollout import Relaxation, Rollout, roll_out
from fairseq_formality.decoding.stepper import EncoderOut
from fairseq_formality.models.vocabulary import bind_vocabulary
from fairseq_formality.modules.augmentation import Augmentation
from fairseq_formality.text.subwords import PAD

MODEL_NAME = "transformer_formality_aug"


class StyleEncoder(TransformerEncoderBase):
    def __init__(self, cfg: TransformerConfig, dictionary: SubwordDictionary, embed_tokens: nn.Embedding) -> None:
        super().__init__(cfg, dictionary, embed_tokens)
        self.first_tag = dictionary.first_tag if cfg.style_tag else None
        self.augmentation = None
        if cfg.formality_aug != "none":
            multiplicative = cfg.formality_aug == "multiplicative"
            self.augmentation = Augmentation(len(dictionary.styles), cfg.encoder.embed_dim, multiplicative)

    def forward(self, src_tokens: Tensor, src_lengths: Tensor | None, style: Tensor) -> EncoderOut:
        """`src_tokens` is (batch, time), padded on the right; `style` is (batch), the style to write."""
        if self.first_tag is not None:
            src_tokens = torch.cat([self.first_tag + style[:, None], src_tokens], dim=1)
        encoder_out: EncoderOut = self.forward_scriptable(src_tokens)
        if self.augmentation is not None:
            encoder_out["encoder_out"] = [self.augmentation(encoder_out["encoder_out"][0], style)]
        return encoder_out


# The legacy class, because fairseq ignores size flags such as --encoder-layers on a dataclass subclass.
@register_model(MODEL_NAME)
class StyleTransformer(TransformerModel):
    num_updates = 0

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        parser.add_argument(
            "--formality-aug",
            choices=["none", "additive", "multiplicative"],
            help="how a learned vector for the target style changes the encoder's output",
        )
        parser.add_argument("--style-tag", action="store_true", help="start the source with the target style's tag")

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> "StyleTransformer":
        representation_architecture(args)
        model: StyleTransformer = super().build_model(args, task)
        bind_vocabulary(model, task.source_dictionary)
        return model

    @classmethod
    def build_encoder(cls, args: Any, src_dict: SubwordDictionary, embed_tokens: nn.Embedding) -> StyleEncoder:
        return StyleEncoder(TransformerConfig.from_namespace(args), src_dict, embed_tokens)

    def set_num_updates(self, num_updates: int) -> None:
        super().set_num_updates(num_updates)
        self.num_updates = num_updates

    def forward(
        self,
        src_tokens: Tensor,
        src_lengths: Tensor | None,
        prev_output_tokens: Tensor,
        style: Tensor,
        features_only: bool = False,
    ) -> tuple[Tensor, dict[str, Any]]:
        encoder_out = self.encoder(src_tokens, src_lengths, style)
        # No layer has this index, so none spends time on returning its attention weights.
        return self.decoder(
            prev_output_tokens, encoder_out=encoder_out, features_only=features_only, alignment_layer=-1
        )

    def rewrite(self, source: Tensor, style: Tensor, relaxation: Relaxation | None = None) -> Rollout:
        """Seq2Seq(x, c): decode `source` in `style`, differentiably if a relaxation is given."""
        lengths = (source != PAD).sum(1)
        limits = (lengths + lengths // 4 + 4).clamp(max=min(self.max_positions()) - 2)
        return roll_out(self.decoder, self.encoder(source, None, style), limits, relaxation)


def _set_defaults(args: Namespace, **defaults: object) -> None:
    for name, value in defaults.items():
        if getattr(args, name, None) is None:
            setattr(args, name, value)


@register_model_architecture(MODEL_NAME, MODEL_NAME)
def representation_architecture(args: Namespace) -> None:
    """The representation paper's size (§3.1). Both papers leave the rest open; pre-norm learns fastest."""
    _set_defaults(args, encoder_layers=1, decoder_layers=1, encoder_embed_dim=512, encoder_ffn_embed_dim=2048)
    _set_defaults(args, encoder_attention_heads=8, decoder_attention_heads=8, dropout=0.1)
    _set_defaults(args, encoder_normalize_before=True, decoder_normalize_before=True, share_all_embeddings=True)
    _set_defaults(args, formality_aug="none", style_tag=False)
    base_architecture(args)


@register_model_architecture(MODEL_NAME, "transformer_hybrid")
def hybrid_architecture(args: Namespace) -> None:
    """The transfer paper's size (§4.1)."""
    _set_defaults(args, encoder_layers=2, decoder_layers=2, encoder_embed_dim=256, encoder_ffn_embed_dim=1024)
    _set_defaults(args, encoder_attention_heads=4, decoder_attention_heads=4, style_tag=True)
    representation_architecture(args)
