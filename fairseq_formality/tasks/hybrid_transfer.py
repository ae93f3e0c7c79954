"""One model that rewrites between styles, trained on pairs, labelled text or both (transfer paper, §3)."""

import logging
from argparse import Namespace
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from fairseq.tasks import register_task
from omegaconf import II, DictConfig

from fairseq_formality.criterions.classifier_guided import ClassifierGuidedCriterion
from fairseq_formality.criterions.hybrid_transfer import HybridTransferCriterion
from fairseq_formality.criterions.joint_formality import JointFormalityCriterion
from fairseq_formality.data.datasets import Column, HybridDataset, RewriteDataset
from fairseq_formality.data.folder import LABELLED, PAIRS, RULE_PAIRS, source_side
from fairseq_formality.errors import FormalityError
from fairseq_formality.models.transformer import set_flags
from fairseq_formality.tasks.style_generation import StyleGenerationConfig, StyleGenerationTask
from fairseq_formality.text.subwords import PAD

logger = logging.getLogger("fairseq.formality")


@dataclass
class HybridTransferConfig(StyleGenerationConfig):
    seed: int = II("common.seed")


@register_task("hybrid_transfer", dataclass=HybridTransferConfig)
class HybridTransferTask(StyleGenerationTask):
    weights: dict[str, float] | None = None  # of the losses; None when decoding

    def build_model(self, cfg: Namespace | DictConfig, from_checkpoint: bool = False) -> Any:
        if not from_checkpoint:
            set_flags(cfg, style_tag=True)
        return super().build_model(cfg, from_checkpoint)

    def build_criterion(self, cfg: DictConfig) -> Any:
        """Any of fairseq's own criterions can train on the pairs."""
        criterion = super().build_criterion(cfg)
        if isinstance(criterion, (ClassifierGuidedCriterion, JointFormalityCriterion)):
            raise FormalityError("classifier_guided and joint_formality go with --task formality_recon")
        self.weights = criterion.weights if isinstance(criterion, HybridTransferCriterion) else {"translation": 1.0}
        return criterion

    def load_dataset(self, split: str, epoch: int = 1, combine: bool = False, **_unused: Any) -> None:
        self.datasets[split] = self._to_decode(split) if self.weights is None else self._to_learn(split, self.weights)

    def _to_learn(self, split: str, weights: dict[str, float]) -> HybridDataset:
        kinds, training = self.folder.kinds(split), split == self.cfg.train_subset
        pair_kinds = [kind for kind in (PAIRS, RULE_PAIRS) if kind in kinds and weights["translation"]]
        if training and PAIRS in pair_kinds:
            pair_kinds += [PAIRS] * (self.cfg.upsample_primary - 1)
        first, second = (Column.join([Column.load(self.folder, split, k, side) for k in pair_kinds]) for side in (0, 1))
        labelled = Column.join([])
        if any(weight for name, weight in weights.items() if name != "translation"):
            if LABELLED in kinds:
                labelled = Column.load(self.folder, split, LABELLED)
            elif not pair_kinds:
                labelled = Column.styled(self.folder, split)
            elif training:
                logger.info("%s has no labelled text, so only the translation loss applies", self.folder.path)
        if not len(first.rows) and not len(labelled.rows):
            raise FormalityError(
                f"the {split} split of {self.folder.path} has no pairs for the translation loss; prepare some, or "
                "use --criterion hybrid_transfer with a weight on a loss for labelled text"
            )
        if len(labelled.rows) and weights.get("classifier"):
            self.classifier  # noqa: B018  (loading it now reports a missing or unfit one before any work)
        logger.info("%s: %d pairs, %d labelled sentences", split, len(first.rows), len(labelled.rows))
        return HybridDataset(first, second, labelled, self.cfg.seed)

    def word_counts(self) -> torch.Tensor:
        """(styles, vocab): how often each subword occurs in each style of the training text."""
        counts = torch.zeros(len(self.folder.styles), len(self.dictionary))
        for tokens, style in Column.styled(self.folder, self.cfg.train_subset).batches():
            counts.index_put_((style[:, None], tokens), (tokens != PAD).float(), accumulate=True)
        return counts

    def _to_decode(self, split: str) -> RewriteDataset:
        """Pairs that have a side in the target style, then labelled sentences of any other style."""
        style, kinds = self.require_target_style(), self.folder.kinds(split)
        sources, targets = [], []
        for kind in (kind for kind in (PAIRS, RULE_PAIRS, LABELLED) if kind in kinds):
            sides = [Column.load(self.folder, split, kind, side) for side in range(1 if kind == LABELLED else 2)]
            styles = zip(*(side.styles.tolist() for side in sides), strict=True)
            chosen = [
                (row, side) for row, each in enumerate(styles) if (side := source_side(kind, each, style)) is not None
            ]
            rows, of_side = np.array(chosen, dtype=np.int64).reshape(-1, 2).T
            sources.append(Column.join(sides).take(rows + of_side * kinds[kind]))
            if kind != LABELLED:
                targets.append(Column.join(sides).take(rows + (1 - of_side) * kinds[kind]))
        source, target = Column.join(sources), Column.join(targets)
        if not len(source.rows):
            raise FormalityError(
                f"the {split} split of {self.folder.path} has nothing to rewrite as {self.cfg.target_style}"
            )
        return RewriteDataset(source, target if len(target.rows) == len(source.rows) else None)
