"""fairseq's Transformer, told which style to write by a tag on the source, by augmentation, or both."""

import copy
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from typing import Any

import torch
from fairseq.models import register_model, register_model_architecture
from fairseq.models.transformer import TransformerConfig, TransformerEncoderBase, TransformerModel, base_architecture
from omegaconf import DictConfig, open_dict
from torch import Tensor, nn

from fairseq_formality.data.dictionary import SubwordDictionary
from fairseq_formality.decoding.rollout import Relaxation, Rollout, roll_out
from fairseq_formality.decoding.stepper import EncoderOut
from fairseq_formality.models.vocabulary import bind_vocabulary
from fairseq_formality.modules.augmentation import Augmentation
from fairseq_formality.modules.style_head import StyleHead, mean_pool
from fairseq_formality.text.subwords import PAD

MODEL_NAME = "transformer_formality_aug"
_OPTIONAL_PARTS = ("encoder.augmentation.", "style_head.", "first_leg.")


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
        return self.augment(self.forward_scriptable(src_tokens), style)

    def augment(self, encoder_out: EncoderOut, style: Tensor) -> EncoderOut:
        if self.augmentation is None:
            return encoder_out
        return encoder_out | {"encoder_out": [self.augmentation(encoder_out["encoder_out"][0], style)]}

    @property
    def reads_style(self) -> bool:
        return self.first_tag is not None or self.augmentation is not None

    def represent(self, tokens: Tensor) -> Tensor:
        """The (batch, dim) sentence vector: the mean encoder state, with no tag or augmentation."""
        return mean_pool(self.forward_scriptable(tokens)["encoder_out"][0].transpose(0, 1), tokens != PAD)


# The legacy class, because fairseq ignores size flags such as --encoder-layers on a dataclass subclass.
@register_model(MODEL_NAME)
class StyleTransformer(TransformerModel):
    """With `round_trip`, this is the second leg, back into the styled language, and it holds the first."""

    num_updates = 0
    style_head: Any
    first_leg: Any

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        parser.add_argument(
            "--formality-aug",
            choices=["none", "additive", "multiplicative"],
            help="how a learned vector for the target style changes the encoder's output",
        )
        parser.add_argument("--style-tag", action="store_true", help="start the source with the target style's tag")
        parser.add_argument("--style-head", action="store_true", help="add a linear classifier on the encoder's output")

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> "StyleTransformer":
        representation_architecture(args)
        args = _as_namespace(args)
        model: StyleTransformer = super().build_model(args, task)
        bind_vocabulary(model, task.source_dictionary)
        styles = len(task.source_dictionary.styles)
        model.style_head = StyleHead(args.encoder_embed_dim, styles) if args.style_head else None
        model.first_leg = None
        if args.round_trip:
            plain = copy.deepcopy(args)
            set_flags(plain, formality_aug="none", style_tag=False, style_head=False, round_trip=False)
            model.first_leg = cls.build_model(plain, task)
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
        return self.decode(prev_output_tokens, self.encoder(src_tokens, src_lengths, style), features_only)

    def decode(self, previous: Tensor, encoder_out: EncoderOut, features_only: bool) -> tuple[Tensor, dict[str, Any]]:
        # No layer has this index, so none spends time on returning its attention weights.
        return self.decoder(previous, encoder_out=encoder_out, features_only=features_only, alignment_layer=-1)

    def upgrade_state_dict_named(self, state_dict: dict[str, Tensor], name: str) -> None:
        """A warm start may lack the optional parts, which then keep their initial values, or have a head to spare."""
        super().upgrade_state_dict_named(state_dict, name)
        for key, value in self.state_dict().items() if not name else ():
            if key.startswith(_OPTIONAL_PARTS):
                state_dict.setdefault(key, value)
        for key in ("style_head.weight", "style_head.bias") if self.style_head is None and not name else ():
            state_dict.pop(key, None)

    def rewrite(
        self, source: Tensor, style: Tensor, relaxation: Relaxation | None = None, like: Tensor | None = None
    ) -> Rollout:
        """Seq2Seq(x, c): decode `source` in `style`, differentiably if a relaxation is given.

        An output may run somewhat longer than its sentence in `like`, or else than its source.
        """
        lengths = ((source if like is None else like) != PAD).sum(1)
        limits = (lengths + lengths // 4 + 4).clamp(max=min(self.max_positions()) - 2)
        return roll_out(self.decoder, self.encoder(source, None, style), limits, relaxation)


def set_flags(args: Namespace | DictConfig, **flags: object) -> None:
    """fairseq-hydra-train gives a DictConfig, which takes no new key unless it is opened."""
    with open_dict(args) if isinstance(args, DictConfig) else nullcontext():
        for name, value in flags.items():
            setattr(args, name, value)


def _as_namespace(args: Namespace | DictConfig) -> Namespace:
    """A DictConfig answers None for a missing key, which defeats the defaults in fairseq's legacy code."""
    return Namespace(**args) if isinstance(args, DictConfig) else args


def _set_defaults(args: Namespace, **defaults: object) -> None:
    set_flags(args, **{name: value for name, value in defaults.items() if getattr(args, name, None) is None})


@register_model_architecture(MODEL_NAME, MODEL_NAME)
def representation_architecture(args: Namespace) -> None:
    """The representation paper's size (§3.1). Both papers leave the rest open; pre-norm learns fastest."""
    _set_defaults(args, encoder_layers=1, decoder_layers=1, encoder_embed_dim=512, encoder_ffn_embed_dim=2048)
    _set_defaults(args, encoder_attention_heads=8, decoder_attention_heads=8, dropout=0.1)
    _set_defaults(args, encoder_normalize_before=True, decoder_normalize_before=True, share_all_embeddings=True)
    _set_defaults(args, formality_aug="none", style_tag=False, round_trip=False)
    _set_defaults(args, style_head=getattr(args, "criterion", None) == "joint_formality")
    completed = _as_namespace(args)
    base_architecture(completed)
    set_flags(args, **vars(completed))


@register_model_architecture(MODEL_NAME, "transformer_hybrid")
def hybrid_architecture(args: Namespace) -> None:
    """The transfer paper's size (§4.1)."""
    _set_defaults(args, encoder_layers=2, decoder_layers=2, encoder_embed_dim=256, encoder_ffn_embed_dim=1024)
    _set_defaults(args, encoder_attention_heads=4, decoder_attention_heads=4, style_tag=True)
    representation_architecture(args)
