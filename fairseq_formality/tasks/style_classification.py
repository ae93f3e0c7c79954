"""Training the style classifier (transfer paper, Eq. 3) with fairseq's own `cross_entropy`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq import metrics
from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import FairseqTask, register_task
from omegaconf import MISSING

from fairseq_formality.data.datasets import ClassificationDataset, Column, Sample
from fairseq_formality.data.dictionary import SubwordDictionary
from fairseq_formality.data.folder import LABELLED, TRANSLATIONS, DataFolder


@dataclass
class StyleClassificationConfig(FairseqDataclass):
    data: str = field(default=MISSING, metadata={"help": "a folder made by `formality prepare`"})
    max_source_positions: int = field(default=1024, metadata={"help": "most tokens in a sentence"})


@register_task("style_classification", dataclass=StyleClassificationConfig)
class StyleClassificationTask(FairseqTask):
    """Learns from labelled sentences and from both sides of every pair."""

    def __init__(self, cfg: StyleClassificationConfig) -> None:
        super().__init__(cfg)
        self.folder = DataFolder.open(Path(cfg.data))
        self.dictionary = SubwordDictionary(self.folder.subwords, self.folder.styles)

    @property
    def source_dictionary(self) -> SubwordDictionary:
        return self.dictionary

    @property
    def target_dictionary(self) -> None:
        """None, so that `cross_entropy` takes no style for padding."""
        return None

    def max_positions(self) -> int:
        return self.cfg.max_source_positions

    def load_dataset(self, split: str, combine: bool = False, **_unused: Any) -> None:
        columns = []
        for kind in self.folder.kinds(split):
            first = Column.load(self.folder, split, kind)
            if kind in (LABELLED, TRANSLATIONS):
                columns.append(first)
            else:
                second = Column.load(self.folder, split, kind, 1)
                telling = _differ(first, second)
                columns += [first.take(telling), second.take(telling)]
        self.datasets[split] = ClassificationDataset(Column.join(columns))

    def valid_step(self, sample: Sample, model: Any, criterion: Any) -> tuple[torch.Tensor, int, dict[str, Any]]:
        loss, sample_size, log = super().valid_step(sample, model, criterion)
        with torch.no_grad():
            log["correct"] = int((model(**sample["net_input"]).argmax(1) == sample["target"]).sum())
        return loss, sample_size, log

    def reduce_metrics(self, logging_outputs: list[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        sentences = sum(log["nsentences"] for log in logging_outputs if "correct" in log)
        if sentences:
            correct = sum(log.get("correct", 0) for log in logging_outputs)
            metrics.log_scalar("accuracy", 100 * correct / sentences, sentences, round=2)


def _differ(first: Column, second: Column) -> np.ndarray:
    """A pair whose sides are the same says nothing of style."""
    differ = first.sizes != second.sizes
    for row in np.flatnonzero(~differ).tolist():
        differ[row] = not torch.equal(first.files[0][row], second.files[0][row])
    return differ
