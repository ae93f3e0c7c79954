"""Tying a model's weights to the subwords and styles that it was trained with."""

from typing import Any

import torch
from torch import nn

from fairseq_formality.data.dictionary import SubwordDictionary
from fairseq_formality.errors import FormalityError

VOCABULARY = "vocabulary"


def bind_vocabulary(model: nn.Module, dictionary: SubwordDictionary) -> None:
    """Save the dictionary's fingerprint with the weights, and refuse to load weights that have another."""
    model.register_buffer(VOCABULARY, torch.tensor(list(dictionary.fingerprint), dtype=torch.uint8))
    model.register_load_state_dict_pre_hook(_check_on_load)


def require_vocabulary(weights: dict[str, Any], fingerprint: bytes, name: str) -> None:
    if VOCABULARY in weights and bytes(weights[VOCABULARY].tolist()) != fingerprint:
        raise FormalityError(
            f"{name} was trained with another vocabulary or other styles than this data folder's; "
            "prepare the data with the same styles and --subwords naming the folder that it was trained on"
        )


def _check_on_load(model: nn.Module, weights: dict[str, Any], prefix: str, *_: Any) -> None:
    if not prefix:
        require_vocabulary(weights, bytes(model.get_buffer(VOCABULARY).tolist()), "the checkpoint")
