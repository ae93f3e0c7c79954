"""Reading checkpoints outside a training run."""

import pickle
from pathlib import Path
from typing import Any

from fairseq import checkpoint_utils

from fairseq_formality.data.dictionary import SubwordDictionary
from fairseq_formality.errors import FormalityError
from fairseq_formality.models.style_cnn import StyleCNN
from fairseq_formality.models.vocabulary import require_vocabulary
from fairseq_formality.modules.cnn import SentenceCNN


def read_checkpoint(path: Path, model_name: str, fingerprint: bytes) -> dict[str, Any]:
    """A checkpoint of this kind of model and this vocabulary."""
    if not path.is_file():
        raise FormalityError(f"{path}: no such checkpoint; train a {model_name} model with fairseq-train first")
    try:
        state: dict[str, Any] = checkpoint_utils.load_checkpoint_to_cpu(str(path))
    except (pickle.UnpicklingError, RuntimeError, EOFError, KeyError, IndexError, TypeError):
        raise FormalityError(f"{path} is not a fairseq checkpoint, or holds objects that are unsafe to load") from None
    if ("cnn.output.weight" in state["model"]) != (model_name == "style_cnn") or "vocabulary" not in state["model"]:
        raise FormalityError(f"{path} does not hold a {model_name} model")
    require_vocabulary(state["model"], fingerprint, str(path))
    return state


def load_classifier(path: Path, dictionary: SubwordDictionary) -> SentenceCNN:
    """The classifier in a checkpoint, frozen."""
    state = read_checkpoint(path, "style_cnn", dictionary.fingerprint)
    model = StyleCNN(state["cfg"].model, dictionary)
    model.load_state_dict(state["model"])
    return model.cnn.requires_grad_(False).eval()
