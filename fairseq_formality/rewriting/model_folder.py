"""The model folder's format. docs/formats.md describes it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from fairseq_formality.errors import FormalityError
from fairseq_formality.folders import FolderFormat
from fairseq_formality.text.subwords import Subwords

MODEL_FORMAT = FolderFormat("model folder", "model.json", version=1, made_by="`formality export`")
MODEL_WEIGHTS, CLASSIFIER_WEIGHTS = "model.safetensors", "classifier.safetensors"
JAPANESE_EDITS, NO_EDIT_POLICY = "japanese", "none"

SHIPPED = Path(__file__).parent.parent / "shipped"


@dataclass
class ModelFolder:
    path: Path
    styles: list[str]
    edit_policy: str
    split_sentences: bool
    max_length: int  # of a source, in subwords
    model: dict[str, Any]  # the fairseq flags that shape the Transformer
    classifier: dict[str, Any] | None  # and those of the CNN, if there is one
    digest: str  # of the weights and subwords; names the converted copy in the cache

    @classmethod
    def open(cls, path: str | Path | None = None) -> "ModelFolder":
        """The shipped model by default."""
        return MODEL_FORMAT.load(cls, SHIPPED if path is None else Path(path))

    @cached_property
    def subwords(self) -> Subwords:
        return Subwords.load(self.path)

    def weights(self, name: str) -> dict[str, np.ndarray]:
        """One of the two weight files, in fp32."""
        try:
            return {key: array.astype(np.float32) for key, array in load_file(self.path / name).items()}
        except (SafetensorError, FileNotFoundError) as error:
            raise FormalityError(f"{self.path / name} is missing or damaged ({error})") from None
