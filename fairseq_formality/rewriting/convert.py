"""From a model folder to a CTranslate2 model: `python -m … MODEL_DIR STYLE PRECISION OUT_DIR`.

It runs in a process of its own, because CTranslate2's model specifications import torch if they can.
"""

import sys
from typing import Any

import numpy as np

from fairseq_formality.errors import FormalityError
from fairseq_formality.rewriting.model_folder import MODEL_WEIGHTS, ModelFolder
from fairseq_formality.text.subwords import BOS, EOS, PAD, UNK

Weights = dict[str, np.ndarray]


def main(model: str, style: str, precision: str, out: str) -> None:
    sys.modules["torch"] = None  # type: ignore[assignment]  # they work without it, and start seconds sooner
    try:
        spec = _specification(ModelFolder.open(model), int(style))
    except FormalityError as error:
        sys.exit(str(error))
    if precision == "int8":
        _quantize(spec)
    spec.validate()
    spec.optimize()
    spec.save(out)


def _specification(folder: ModelFolder, style: int) -> Any:
    """Tokens are named by their numbers, so no subword can be mistaken for a special symbol."""
    from ctranslate2 import specs

    flags, weights = folder.model_flags, folder.weights(MODEL_WEIGHTS)
    _fold_augmentation(weights, flags, style)
    activation = specs.Activation.GELU if flags["activation_fn"] == "gelu" else specs.Activation.RELU
    encoder, decoder = (
        side_spec(
            flags[f"{side}_layers"],
            flags[f"{side}_attention_heads"],
            pre_norm=flags[f"{side}_normalize_before"],
            activation=activation,
        )
        for side, side_spec in (("encoder", specs.TransformerEncoderSpec), ("decoder", specs.TransformerDecoderSpec))
    )
    embedding = weights["encoder.embed_tokens.weight"]
    encoder.embeddings[0].weight = decoder.embeddings.weight = decoder.projection.weight = embedding
    for name, side in (("encoder", encoder), ("decoder", decoder)):
        side.scale_embeddings = not flags["no_scale_embedding"]
        side.position_encodings.encodings = _positions(2 * folder.max_length + 16, embedding.shape[1])
        if flags[f"{name}_normalize_before"]:
            _fill_norm(side.layer_norm, weights, f"{name}.layer_norm")
        for index, layer in enumerate(side.layer):
            _fill_layer(layer, weights, f"{name}.layers.{index}")
    spec = specs.TransformerSpec(encoder, decoder)
    spec.register_source_vocabulary([str(token) for token in range(len(embedding))])
    spec.register_target_vocabulary([str(token) for token in range(len(embedding))])
    config = spec.config
    config.bos_token, config.eos_token, config.unk_token = str(BOS), str(EOS), str(UNK)
    config.decoder_start_token = str(EOS)
    config.layer_norm_epsilon = 1e-5
    return spec


def _quantize(spec: Any) -> None:
    """Weights of seven bits. A CPU without VNNI adds pairs of products in 16 bits, which eight-bit weights overflow."""
    layers = [*spec.encoder.layer, *spec.decoder.layer]
    attentions = [layer.self_attention for layer in layers] + [layer.attention for layer in spec.decoder.layer]
    linears = [linear for attention in attentions for linear in attention.linear]
    linears += [linear for layer in layers for linear in (layer.ffn.linear_0, layer.ffn.linear_1)]
    for linear in (*linears, spec.decoder.projection):
        linear.weight_scale = 63 / np.abs(linear.weight).max(1).clip(1e-6)  # (outputs)
        linear.weight = np.rint(linear.weight * linear.weight_scale[:, None]).astype(np.int8)


def _fold_augmentation(weights: Weights, flags: dict[str, Any], style: int) -> None:
    """Either augmentation is an exact change to the encoder's last LayerNorm."""
    if flags["formality_aug"] == "none":
        return
    last = f"layers.{flags['encoder_layers'] - 1}.final_layer_norm"
    norm = f"encoder.{'layer_norm' if flags['encoder_normalize_before'] else last}"
    change = weights["encoder.augmentation.change"][style]
    vector = (flags["formality_aug"] == "multiplicative") + change * len(change) ** 0.5
    if flags["formality_aug"] == "additive":
        weights[f"{norm}.bias"] += vector
    else:
        weights[f"{norm}.weight"] *= vector
        weights[f"{norm}.bias"] *= vector


def _positions(length: int, dim: int) -> np.ndarray:
    """fairseq's sinusoids, which count from one past the padding index."""
    rates = np.exp(np.arange(dim // 2) * -np.log(10_000) / (dim // 2 - 1))
    angles = np.arange(PAD + 1, PAD + 1 + length)[:, None] * rates
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)


def _fill_layer(layer: Any, weights: Weights, name: str) -> None:
    attentions: list[tuple[Any, str, list[list[str]]]] = [
        (layer.self_attention, "self_attn", [["q", "k", "v"], ["out"]])
    ]
    if name.startswith("decoder"):
        attentions.append((layer.attention, "encoder_attn", [["q"], ["k", "v"], ["out"]]))
    for attention, kind, groups in attentions:
        _fill_norm(attention.layer_norm, weights, f"{name}.{kind}_layer_norm")
        for linear, group in zip(attention.linear, groups, strict=True):
            _fill_linear(linear, weights, [f"{name}.{kind}.{part}_proj" for part in group])
    _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")
    _fill_linear(layer.ffn.linear_0, weights, [f"{name}.fc1"])
    _fill_linear(layer.ffn.linear_1, weights, [f"{name}.fc2"])


def _fill_linear(linear: Any, weights: Weights, names: list[str]) -> None:
    linear.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    linear.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


if __name__ == "__main__":
    main(*sys.argv[1:])
