"""Reading checkpoints outside a training run."""

import pickle
from argparse import Namespace
from pathlib import Path
from typing import Any

from fairseq import checkpoint_utils

from fairseq_formality.data.dictionary import SubwordDictionary
from fairseq_formality.errors import FormalityError
from fairseq_formality.models.encoder_classifier import EncoderClassifier
from fairseq_formality.models.style_cnn import CNN_NAME, StyleCNN
from fairseq_formality.models.transformer import MODEL_NAME, StyleTransformer
from fairseq_formality.models.vocabulary import VOCABULARY, require_vocabulary
from fairseq_formality.modules.cnn import SentenceCNN

State = dict[str, Any]
GuidingClassifier = SentenceCNN | EncoderClassifier


def read_checkpoint(path: Path, fingerprint: bytes, model_name: str | None = None) -> State:
    """A checkpoint of this vocabulary and, if one is named, this kind of model."""
    if not path.is_file():
        raise FormalityError(f"{path}: no such checkpoint; train one with fairseq-train first")
    try:
        state: State = checkpoint_utils.load_checkpoint_to_cpu(str(path))
    except (pickle.UnpicklingError, RuntimeError, EOFError, KeyError, IndexError, TypeError):
        raise FormalityError(f"{path} is not a fairseq checkpoint, or holds objects that are unsafe to load") from None
    if VOCABULARY not in state["model"] or model_name not in (None, _model_name(state)):
        raise FormalityError(f"{path} does not hold a {model_name or 'fairseq-formality'} model")
    require_vocabulary(state["model"], fingerprint, str(path))
    return state


def build_transformer(args: Any, dictionary: SubwordDictionary) -> StyleTransformer:
    return StyleTransformer.build_model(args, Namespace(source_dictionary=dictionary, target_dictionary=dictionary))


def restore_transformer(state: State, dictionary: SubwordDictionary) -> StyleTransformer:
    model = build_transformer(state["cfg"].model, dictionary)
    model.load_state_dict(state["model"])
    return model


def load_classifier(path: Path, dictionary: SubwordDictionary) -> GuidingClassifier:
    """The CNN in a checkpoint, or a joint model's encoder and head, frozen."""
    state = read_checkpoint(path, dictionary.fingerprint)
    classifier: GuidingClassifier
    if _model_name(state) == CNN_NAME:
        model = StyleCNN(state["cfg"].model, dictionary)
        model.load_state_dict(state["model"])
        classifier = model.cnn
    elif "style_head.weight" in state["model"]:
        classifier = EncoderClassifier(restore_transformer(state, dictionary))
    else:
        raise FormalityError(
            f"{path} holds no classifier; train one with --task style_classification or --criterion joint_formality"
        )
    return classifier.requires_grad_(False).eval()


def _model_name(state: State) -> str:
    return CNN_NAME if "cnn.output.weight" in state["model"] else MODEL_NAME
