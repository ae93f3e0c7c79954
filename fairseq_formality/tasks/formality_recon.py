"""A formality-aware representation, learned through a base task (representation paper, §2)."""

from argparse import Namespace
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

import torch
from fairseq.dataclass import ChoiceEnum
from fairseq.tasks import register_task
from omegaconf import DictConfig
from torch import Tensor

from fairseq_formality.criterions.classifier_guided import ClassifierGuidedCriterion
from fairseq_formality.criterions.hybrid_transfer import HybridTransferCriterion
from fairseq_formality.criterions.joint_formality import JointFormalityCriterion
from fairseq_formality.data.datasets import BaseTaskDataset, Column, RoundTripDataset, Sample
from fairseq_formality.data.folder import TRANSLATIONS
from fairseq_formality.decoding.round_trip import RoundTripGenerator
from fairseq_formality.errors import FormalityError
from fairseq_formality.models.checkpoints import read_checkpoint
from fairseq_formality.models.encoder_classifier import EncoderClassifier
from fairseq_formality.models.transformer import MODEL_NAME, set_flags
from fairseq_formality.tasks.style_generation import StyleGenerationConfig, StyleGenerationTask

RECONSTRUCTION, TRANSLATION, ROUND_TRIP = "reconstruction", "translation", "round_trip"
BASE_TASKS = ChoiceEnum([RECONSTRUCTION, TRANSLATION, ROUND_TRIP])


@dataclass
class FormalityReconConfig(StyleGenerationConfig):
    base_task: Optional[BASE_TASKS] = field(  # type: ignore[valid-type]  # noqa: UP045
        default=None, metadata={"help": "by default reconstruction, or when decoding what the model was trained on"}
    )
    first_leg_from: Optional[str] = field(  # noqa: UP045
        default=None, metadata={"help": "start a round trip's first leg from this translation checkpoint"}
    )


@register_task("formality_recon", dataclass=FormalityReconConfig)
class FormalityReconTask(StyleGenerationTask):
    """Translation is into the styled language, unless `--source-lang` names that language."""

    def __init__(self, cfg: FormalityReconConfig) -> None:
        super().__init__(cfg)
        self.base_task = str(cfg.base_task or RECONSTRUCTION)
        self.outwards = self.base_task == TRANSLATION and self._translates_outwards()

    def _translates_outwards(self) -> bool:
        source, target, styled = self.cfg.source_lang, self.cfg.target_lang, self.folder.language
        if (source or target) and (styled is None or (source and target and (source == styled) == (target == styled))):
            raise FormalityError(
                f"one of --source-lang and --target-lang must be the --language that {self.folder.path} "
                f"was prepared with ({styled or 'none was given'})"
            )
        return source == styled if source else bool(target) and target != styled

    @property
    def reads_styled_text(self) -> bool:
        return self.base_task != TRANSLATION or self.outwards

    def build_model(self, cfg: Namespace | DictConfig, from_checkpoint: bool = False) -> Any:
        if not from_checkpoint:
            set_flags(cfg, base_task=self.base_task, outwards=self.outwards, round_trip=self.base_task == ROUND_TRIP)
        elif self.cfg.base_task is None:
            self.base_task, self.outwards = (
                getattr(cfg, "base_task", None) or RECONSTRUCTION,
                getattr(cfg, "outwards", False),
            )
        elif self.base_task == TRANSLATION and not (self.cfg.source_lang or self.cfg.target_lang):
            self.outwards = getattr(cfg, "outwards", False)
        self.model = model = super().build_model(cfg, from_checkpoint)
        if self.base_task == ROUND_TRIP and model.first_leg is None:
            raise FormalityError("this checkpoint has one leg; train a round trip with --base-task round_trip")
        if self.cfg.first_leg_from and not from_checkpoint:
            if model.first_leg is None:
                raise FormalityError("--first-leg-from goes with --base-task round_trip")
            state = read_checkpoint(Path(self.cfg.first_leg_from), self.dictionary.fingerprint, MODEL_NAME)
            model.first_leg.load_state_dict(state["model"])
        return model

    def build_criterion(self, cfg: DictConfig) -> Any:
        criterion = super().build_criterion(cfg)
        guided = isinstance(criterion, ClassifierGuidedCriterion)
        if isinstance(criterion, HybridTransferCriterion):
            raise FormalityError("--criterion hybrid_transfer goes with --task hybrid_transfer")
        if self.base_task == ROUND_TRIP and not guided:
            raise FormalityError(
                "a round trip needs --criterion classifier_guided; --formality-weight 0 is no guidance"
            )
        if isinstance(criterion, JointFormalityCriterion) and (
            self.model.style_head is None or self.model.encoder.first_tag
        ):
            raise FormalityError(
                "joint_formality needs a model with --style-head, and no --style-tag to give the label away"
            )
        if guided and criterion.weights["formality"]:
            if self.outwards:
                raise FormalityError("no classifier can judge the other language; use --formality-weight 0")
            self.classifier  # noqa: B018  (loading it now reports a missing or unfit one before any work)
        return criterion

    def load_dataset(self, split: str, epoch: int = 1, combine: bool = False, **_unused: Any) -> None:
        if self.base_task == RECONSTRUCTION:
            styled = Column.styled(self.folder, split)
            self.datasets[split] = BaseTaskDataset(styled, styled)
            return
        if TRANSLATIONS not in self.folder.kinds(split):
            raise FormalityError(f"the {split} split of {self.folder.path} has no translations; prepare some")
        styled, other = (Column.load(self.folder, split, TRANSLATIONS, side) for side in (0, 1))
        if self.base_task == ROUND_TRIP:
            dataset = RoundTripDataset(other, styled) if self.training else BaseTaskDataset(styled, styled)
        else:
            dataset = BaseTaskDataset(styled, other) if self.outwards else BaseTaskDataset(other, styled)
        self.datasets[split] = dataset

    def conditioned(self, sample: Sample) -> Sample:
        """§2.5: the augmentation gets c(x), where there is a classifier and text that it can read; else the label."""
        if not (self.cfg.style_classifier and self.reads_styled_text and self.model.encoder.reads_style):
            return sample
        verdicts = _verdicts(self.classifier, sample.get("first_leg", sample)["net_input"]["src_tokens"])
        return sample | {"net_input": sample["net_input"] | {"style": verdicts}}

    def style_to_decode(self, model: Any, source: Tensor) -> Tensor:
        if self.target_style is None:
            if not (model.encoder.reads_style or self.cfg.filter_nbest or self.cfg.greedy_first):
                return source.new_zeros(len(source))
            if self.reads_styled_text and (self.cfg.style_classifier or model.style_head is not None):
                return _verdicts(self.classifier if self.cfg.style_classifier else EncoderClassifier(model), source)
        return super().style_to_decode(model, source)

    def build_generator(self, models: list[Any], args: Any, *others: Any, **options: Any) -> Any:
        generator = super().build_generator(models, args, *others, **options)
        if self.base_task != ROUND_TRIP:
            return generator
        return RoundTripGenerator(self.plain_generator([model.first_leg for model in models], args), generator)


@torch.no_grad()
def _verdicts(classifier: Any, tokens: Tensor) -> Tensor:
    return classifier.to(tokens.device)(tokens).argmax(1)
