"""Between fairseq checkpoints and a model folder, in both directions."""

import hashlib
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from fairseq import options
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from omegaconf import OmegaConf
from safetensors.torch import save

import fairseq_formality.plugin  # noqa: F401
from fairseq_formality.data.dictionary import SubwordDictionary
from fairseq_formality.data.folder import DataFolder
from fairseq_formality.errors import FormalityError
from fairseq_formality.folders import new_folder
from fairseq_formality.japanese.markers import STYLES
from fairseq_formality.models.checkpoints import build_transformer, read_checkpoint
from fairseq_formality.models.style_cnn import CNN_NAME, StyleCNN, StyleCNNConfig
from fairseq_formality.models.transformer import MODEL_NAME, StyleTransformer
from fairseq_formality.rewriting.model_folder import (
    CLASSIFIER_WEIGHTS,
    JAPANESE_EDITS,
    MODEL_FORMAT,
    MODEL_WEIGHTS,
    NO_EDIT_POLICY,
    ModelFolder,
)
from fairseq_formality.text.subwords import SUBWORDS_FILE

MODEL_CHECKPOINT, CLASSIFIER_CHECKPOINT = "model.pt", "classifier.pt"
_UNPACKED = "unpacked.txt"

_SIDE_FLAGS = ("layers", "embed_dim", "ffn_embed_dim", "attention_heads", "normalize_before")
_MODEL_FLAGS = (
    *(f"{side}_{flag}" for side in ("encoder", "decoder") for flag in _SIDE_FLAGS),
    *("activation_fn", "no_scale_embedding", "formality_aug", "style_tag", "style_head"),
)
_CLASSIFIER_FLAGS = ("embed_dim", "filter_sizes", "num_filters")
_TIED = ("decoder.embed_tokens.weight", "decoder.output_projection.weight")
_MAX_LENGTH = 256


def export(
    data: Path,
    checkpoint: Path | None,
    classifier: Path | None,
    out: Path,
    edit_policy: str | None = None,
    overwrite: bool = False,
) -> None:
    if checkpoint is None and classifier is None:
        raise FormalityError("nothing to export; give --checkpoint, --style-classifier or both")
    source = DataFolder.open(data)
    dictionary = SubwordDictionary(source.subwords, source.styles)
    files = {SUBWORDS_FILE: source.subwords.proto}
    flags, classifier_flags, max_length, translates = None, None, _MAX_LENGTH, False
    if checkpoint is not None:
        state = read_checkpoint(checkpoint, dictionary.fingerprint, MODEL_NAME)
        args = state["cfg"].model
        flags = {flag: getattr(args, flag) for flag in _MODEL_FLAGS}
        files[MODEL_WEIGHTS] = _half(_exportable(state, flags, dictionary))
        max_length = min(max_length, (getattr(args, "max_source_positions", None) or 1024) - 2)
        translates = getattr(args, "base_task", None) == "translation"
    if classifier is not None:
        cnn = read_checkpoint(classifier, dictionary.fingerprint, CNN_NAME)
        classifier_flags = {flag: getattr(cnn["cfg"].model, flag) for flag in _CLASSIFIER_FLAGS}
        weights = {name.removeprefix("cnn."): value for name, value in cnn["model"].items() if name.startswith("cnn.")}
        files[CLASSIFIER_WEIGHTS] = _half(weights)
    japanese = source.language == "ja" and tuple(source.styles) == STYLES and not translates
    if edit_policy == JAPANESE_EDITS and not japanese:
        raise FormalityError(
            "--edit-policy japanese is for models that rewrite --language ja between formal and informal"
        )
    with new_folder(out, MODEL_FORMAT.manifest, f"{MODEL_WEIGHTS}|{CLASSIFIER_WEIGHTS}", overwrite) as path:
        for name, content in files.items():
            (path / name).write_bytes(content)
        folder = ModelFolder(
            path,
            styles=source.styles,
            edit_policy=edit_policy or (JAPANESE_EDITS if japanese else NO_EDIT_POLICY),
            split_sentences=source.split_sentences and not translates,
            max_length=max_length,
            translates=translates,
            model=flags,
            classifier=classifier_flags,
            digest=hashlib.sha256(b"".join([*files.values(), repr(flags).encode()])).hexdigest(),
        )
        MODEL_FORMAT.save(folder)


def load_transformer(folder: ModelFolder) -> StyleTransformer:
    model = _transformer(folder.model_flags, SubwordDictionary(folder.subwords, folder.styles))
    weights = {name: torch.from_numpy(array) for name, array in folder.weights(MODEL_WEIGHTS).items()}
    model.load_state_dict(model.state_dict() | weights | dict.fromkeys(_TIED, weights["encoder.embed_tokens.weight"]))
    return model


def unpack(model: Path | None, out: Path, overwrite: bool = False) -> None:
    """Write checkpoints for `--finetune-from-model`, `--path` and `--style-classifier`, and their subwords."""
    folder = ModelFolder.open(model)
    with new_folder(out, _UNPACKED, f"{MODEL_CHECKPOINT}|{CLASSIFIER_CHECKPOINT}", overwrite) as path:
        (path / _UNPACKED).write_text(f"Unpacked from the model folder with the digest {folder.digest}.\n")
        (path / SUBWORDS_FILE).write_bytes(folder.subwords.proto)
        if folder.model is not None:
            task = "hybrid_transfer" if folder.model["style_tag"] and not folder.translates else "formality_recon"
            base_task = {"base_task": "translation"} if folder.translates else {}
            args = _training_args(task, MODEL_NAME, folder.model | base_task)
            _save_checkpoint(path / MODEL_CHECKPOINT, args, load_transformer(folder).state_dict())
        if folder.classifier is not None:
            args = _training_args("style_classification", CNN_NAME, asdict(StyleCNNConfig(**folder.classifier)))
            cnn = StyleCNN(args, SubwordDictionary(folder.subwords, folder.styles))
            cnn.cnn.load_state_dict(
                {name: torch.from_numpy(a) for name, a in folder.weights(CLASSIFIER_WEIGHTS).items()}
            )
            _save_checkpoint(path / CLASSIFIER_CHECKPOINT, args, cnn.state_dict())


def _exportable(state: dict[str, Any], flags: dict[str, Any], dictionary: SubwordDictionary) -> dict[str, torch.Tensor]:
    """The learned weights, once each, after checking that the recorded flags rebuild the same model."""
    rebuilt, trained = _transformer(flags, dictionary), state["model"]
    shapes = {name: value.shape for name, value in rebuilt.state_dict().items()}
    same = shapes == {name: value.shape for name, value in trained.items()}
    same = same and all(torch.equal(trained[name], trained["encoder.embed_tokens.weight"]) for name in _TIED)
    if not same or flags["activation_fn"] not in ("relu", "gelu"):
        raise FormalityError(
            "this checkpoint uses Transformer options that a model folder cannot hold, such as learned positions, "
            "two legs or separate embeddings; decode it with fairseq-generate"
        )
    return {name: trained[name] for name, _ in rebuilt.named_parameters()}


def _transformer(flags: dict[str, Any], dictionary: SubwordDictionary) -> StyleTransformer:
    return build_transformer(Namespace(**flags), dictionary)


def _half(weights: dict[str, torch.Tensor]) -> bytes:
    return save({name: value.half().contiguous() for name, value in weights.items()})


def _training_args(task: str, arch: str, flags: dict[str, Any]) -> Any:
    args = options.parse_args_and_arch(options.get_training_parser(), ["data", "--task", task, "--arch", arch])
    vars(args).update(flags)
    if arch == MODEL_NAME:
        args.decoder_input_dim = args.decoder_output_dim = args.decoder_embed_dim
    return args


def _save_checkpoint(path: Path, args: Namespace, weights: dict[str, torch.Tensor]) -> None:
    cfg = OmegaConf.to_container(convert_namespace_to_omegaconf(args), resolve=True, enum_to_str=True)
    history = {"criterion_name": "", "optimizer_name": "", "lr_scheduler_state": {}, "num_updates": 0}
    extra = {"train_iterator": {"epoch": 1, "iterations_in_epoch": 0}}
    torch.save({"args": None, "cfg": cfg, "model": weights, "optimizer_history": [history], "extra_state": extra}, path)
