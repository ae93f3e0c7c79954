"""The model folder's format. docs/formats.md describes it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from fairseq_formality.classify.cnn import NumpyCNN
from fairseq_formality.classify.text import TextClassifier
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
    translates: bool  # its input is in another language
    model: dict[str, Any] | None  # the fairseq flags that shape the Transformer, if there is one
    classifier: dict[str, Any] | None  # and those of the CNN
    digest: str  # of the weights and subwords; names the converted copy in the cache

    @classmethod
    def open(cls, path: str | Path | None = None) -> "ModelFolder":
        """The shipped model by default."""
        return MODEL_FORMAT.load(cls, SHIPPED if path is None else Path(path))

    @cached_property
    def subwords(self) -> Subwords:
        return Subwords.load(self.path)

    @property
    def model_flags(self) -> dict[str, Any]:
        if self.model is None:
            raise FormalityError(f"{self.path} holds only a classifier; export it with a --checkpoint too")
        return self.model

    def text_classifier(self) -> TextClassifier:
        if self.classifier is None:
            raise FormalityError(f"{self.path} holds no classifier; export it with --style-classifier")
        return TextClassifier(self.subwords, NumpyCNN(self.weights(CLASSIFIER_WEIGHTS)), self.styles)

    def weights(self, name: str) -> dict[str, np.ndarray]:
        """One of the two weight files, in fp32."""
        try:
            return {key: array.astype(np.float32) for key, array in load_file(self.path / name).items()}
        except (SafetensorError, FileNotFoundError) as error:
            raise FormalityError(f"{self.path / name} is missing or damaged ({error})") from None
