"""A model folder on CTranslate2: greedy first, then the filtered beam for the sentences that need it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import platformdirs

from fairseq_formality.classify.cnn import NumpyCNN
from fairseq_formality.classify.filter import filter_nbest
from fairseq_formality.errors import FormalityError
from fairseq_formality.rewriting.model_folder import CLASSIFIER_WEIGHTS, ModelFolder
from fairseq_formality.text.subwords import EOS, PAD

Tokens = list[int]

_COMPUTE_TYPES = {"int8": "int8", "fp32": "float32"}
_BATCH = 64


class Output(NamedTuple):
    text: str
    in_style: bool  # false if no hypothesis passed, in which case `text` is the best one


class Translator:
    def __init__(self, folder: ModelFolder, beam: int, precision: str, greedy_first: bool) -> None:
        if precision not in _COMPUTE_TYPES:
            raise FormalityError(f"unknown precision {precision!r}; choose {' or '.join(_COMPUTE_TYPES)}")
        self.folder, self.precision, self.tagged = folder, precision, folder.model_flags["style_tag"]
        self.beams = [1, beam] if greedy_first and beam > 1 else [beam]
        self.classifier = None if folder.classifier is None else NumpyCNN(folder.weights(CLASSIFIER_WEIGHTS))
        self._models: dict[Path, Any] = {}

    def translate(
        self, sources: list[Tokens], style: int, accept: Callable[[int, str], bool] | None = None
    ) -> list[Output]:
        """For each source, the best hypothesis that passes the classifier and `accept(index of the source, text)`."""
        decode = self.folder.subwords.decode
        outputs: dict[int, Output] = {}
        pending = list(range(len(sources)))
        for beam in self.beams:
            lists = self.search([sources[index] for index in pending], style, beam)
            if self.classifier:
                ranks = filter_nbest(self.classifier, lists, [style] * len(lists))
            else:
                ranks = [list(range(len(nbest))) for nbest in lists]
            for index, nbest, kept in zip(pending, lists, ranks, strict=True):
                texts = (decode(nbest[rank]) for rank in kept)
                text = next((text for text in texts if accept is None or accept(index, text)), None)
                outputs[index] = Output(decode(nbest[0]), False) if text is None else Output(text, True)
            pending = [index for index in pending if not outputs[index].in_style]
        return list(outputs.values())

    def search(self, sources: list[Tokens], style: int, beam: int) -> list[list[Tokens]]:
        """Plain n-best lists. Sources and hypotheses end in EOS."""
        if not sources:
            return []
        tag = [len(self.folder.subwords) + style] if self.tagged else []
        model = self._model(style)
        order = sorted(range(len(sources)), key=lambda index: len(sources[index]))
        size = max(1, _BATCH // min(beam, 2))
        futures = []
        for start in range(0, len(order), size):
            batch = [[str(token) for token in tag + sources[index]] for index in order[start : start + size]]
            futures += model.translate_batch(
                batch,
                beam_size=beam,
                num_hypotheses=beam,
                max_decoding_length=int((3 if self.folder.translates else 1.5) * len(batch[-1])) + 10,
                suppress_sequences=[[str(PAD)]],
                asynchronous=True,
            )
        results = dict(zip(order, futures, strict=True))
        return [
            [[*map(int, tokens), EOS] for tokens in results[index].result().hypotheses] for index in range(len(order))
        ]

    def _model(self, style: int) -> Any:
        path = converted(self.folder, style, self.precision)
        if path not in self._models:
            # The model is small, so a batch on each core beats all cores on one batch.
            cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
            self._models[path] = ctranslate2.Translator(
                str(path), compute_type=_COMPUTE_TYPES[self.precision], inter_threads=min(cores, 8), intra_threads=1
            )
        return self._models[path]


def converted(folder: ModelFolder, style: int, precision: str) -> Path:
    """The CTranslate2 model for a style, made once in the user's cache. Without augmentation, styles share one."""
    variant = style if folder.model_flags["formality_aug"] != "none" else "all"
    cache = Path(os.environ.get("FORMALITY_CACHE") or platformdirs.user_cache_dir("fairseq-formality"))
    path = cache / f"{int(folder.digest[:24], 16):024x}-{variant}-{precision}-ct{ctranslate2.__version__}"
    if not path.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            new = Path(scratch, "model")
            new.mkdir()
            arguments = [str(folder.path.resolve()), str(style), precision, str(new)]
            command = [sys.executable, "-m", f"{__package__}.convert", *arguments]
            result = subprocess.run(command, cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True, text=True)
            if result.returncode:
                raise FormalityError(f"cannot convert {folder.path}: {''.join(result.stderr.splitlines()[-1:])}")
            try:
                new.rename(path)
            except OSError:
                if not path.is_dir():  # otherwise another process was faster
                    raise
    return path
