"""What every task that writes text in a style has in common: the data folder, the classifier and decoding."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Optional

import torch
from fairseq.data import LanguagePairDataset
from fairseq.search import BeamSearch
from fairseq.tasks.translation import TranslationConfig, TranslationTask
from omegaconf import DictConfig
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fairseq_formality.classify.cnn import NumpyCNN, verdicts
from fairseq_formality.classify.filter import Classifier
from fairseq_formality.data.datasets import Column, Sample
from fairseq_formality.data.dictionary import SubwordDictionary
from fairseq_formality.data.folder import TRAIN, DataFolder
from fairseq_formality.decoding.fluency import FluencyReranker
from fairseq_formality.decoding.generator import FilteredGenerator, GreedyGenerator, NBest
from fairseq_formality.decoding.stepper import can_step
from fairseq_formality.errors import FormalityError
from fairseq_formality.models.checkpoints import GuidingClassifier, load_classifier
from fairseq_formality.modules.cnn import SentenceCNN
from fairseq_formality.tasks.precision import CPU_BF16_CHOICES, bf16_is_faster, cpu_bf16, tune_cpu
from fairseq_formality.text.subwords import PAD


@dataclass
class StyleGenerationConfig(TranslationConfig):
    # fairseq's flag parser understands Optional[str] but not `str | None`.
    style_classifier: Optional[str] = field(  # noqa: UP045
        default=None, metadata={"help": "checkpoint of the frozen classifier that guides training and filters output"}
    )
    target_style: Optional[str] = field(default=None, metadata={"help": "the style to decode into"})  # noqa: UP045
    filter_nbest: bool = field(
        default=False, metadata={"help": "keep the hypotheses that the classifier puts in the target style"}
    )
    greedy_first: bool = field(
        default=False, metadata={"help": "decode greedily; use the filtered beam only where the classifier objects"}
    )
    filter_confidence: float = field(default=0.0, metadata={"help": "probability that the filter asks of a hypothesis"})
    fluency_penalty: float = field(
        default=0.0, metadata={"help": "before filtering, nats charged for each n-gram that no training text has"}
    )
    cpu_bf16: CPU_BF16_CHOICES = field(
        default="auto",
        metadata={"help": "bf16 on a CPU: auto trains in it where that is faster; on also decodes in it"},
    )


class StyleGenerationTask(TranslationTask):
    def __init__(self, cfg: StyleGenerationConfig) -> None:
        self.folder = DataFolder.open(Path(cfg.data))
        self.dictionary = SubwordDictionary(self.folder.subwords, self.folder.styles)
        super().__init__(cfg, self.dictionary, self.dictionary)
        self.target_style = None if cfg.target_style is None else self.folder.style_index(cfg.target_style)
        self.training = False  # true once a criterion is built

    @classmethod
    def setup_task(cls, cfg: StyleGenerationConfig, **_unused: Any) -> "StyleGenerationTask":
        tune_cpu()
        return cls(cfg)

    def build_criterion(self, cfg: DictConfig) -> Any:
        self.training = True
        return super().build_criterion(cfg)

    @cached_property
    def classifier(self) -> GuidingClassifier:
        """Loaded on first use, because a saved task may name a file that has since moved."""
        if self.cfg.style_classifier is None:
            raise FormalityError(
                "the classifier-guided loss, --filter-nbest and --greedy-first need --style-classifier CKPT; "
                "train one with --task style_classification"
            )
        return load_classifier(Path(self.cfg.style_classifier), self.dictionary)

    def filter_indices_by_size(
        self, indices: Any, dataset: Any, max_positions: Any = None, ignore_invalid_inputs: bool = False
    ) -> Any:
        fitting = super().filter_indices_by_size(indices, dataset, max_positions, ignore_invalid_inputs=True)
        if len(fitting) < len(indices) and not ignore_invalid_inputs:
            raise FormalityError(
                f"{len(indices) - len(fitting):,} sentences are too long for the model; prepare them with "
                "--split-sentences, or leave them out with --skip-invalid-size-inputs-valid-test"
            )
        return fitting

    def require_target_style(self) -> int:
        if self.target_style is None:
            raise FormalityError(f"decoding needs --target-style, one of {', '.join(self.folder.styles)}")
        return self.target_style

    def train_step(
        self, sample: Sample, model: Any, criterion: Any, optimizer: Any, update_num: int, ignore_grad: bool = False
    ) -> tuple[Tensor, int, dict[str, Any]]:
        return super().train_step(sample, model, self._forward(criterion), optimizer, update_num, ignore_grad)

    def valid_step(self, sample: Sample, model: Any, criterion: Any) -> tuple[Tensor, int, dict[str, Any]]:
        return super().valid_step(sample, model, self._forward(criterion))

    def _forward(self, criterion: Any) -> Callable[..., Any]:
        choice = str(self.cfg.cpu_bf16)

        def forward(model: Any, sample: Sample) -> Any:
            with cpu_bf16(model, choice == "on" or (choice == "auto" and bf16_is_faster())):
                return criterion(model, self.conditioned(sample))

        return forward

    def conditioned(self, sample: Sample) -> Sample:
        """A task's chance to change the style that a batch gives the model."""
        return sample

    def style_to_decode(self, model: Any, source: Tensor) -> Tensor:
        return source.new_full((len(source),), self.require_target_style())

    def build_dataset_for_inference(
        self, src_tokens: list[Tensor], src_lengths: list[int], constraints: Tensor | None = None
    ) -> LanguagePairDataset:
        return LanguagePairDataset(
            src_tokens, src_lengths, self.dictionary, left_pad_source=False, constraints=constraints
        )

    def build_generator(
        self,
        models: list[Any],
        args: Any,
        seq_gen_cls: type | None = None,
        extra_gen_cls_kwargs: dict[str, Any] | None = None,
        prefix_allowed_tokens_fn: Any = None,
    ) -> Any:
        beam = super().build_generator(models, args, seq_gen_cls, extra_gen_cls_kwargs, prefix_allowed_tokens_fn)
        if not (self.cfg.filter_nbest or self.cfg.greedy_first):
            if self.cfg.filter_confidence or self.cfg.fluency_penalty:
                raise FormalityError("--filter-confidence and --fluency-penalty go with --filter-nbest")
            return beam
        greedy = _greedy(beam, models, args) if self.cfg.greedy_first else None
        rerank = None
        if self.cfg.fluency_penalty:
            text = Column.styled(self.folder, TRAIN).batches()
            rerank = FluencyReranker(text, self.folder.subwords, len(self.folder.styles), self.cfg.fluency_penalty)
        return FilteredGenerator(beam, _on_token_lists(self.classifier, self.cfg.filter_confidence), greedy, rerank)

    def plain_generator(self, models: list[Any], args: Any) -> Any:
        return super().build_generator(models, args)

    def inference_step(
        self,
        generator: Any,
        models: list[Any],
        sample: Sample,
        prefix_tokens: Tensor | None = None,
        constraints: Tensor | None = None,
    ) -> list[NBest]:
        net_input = sample["net_input"]
        with cpu_bf16(models[0], str(self.cfg.cpu_bf16) == "on"):
            if not self.training:  # --eval-bleu decodes each batch into its own styles
                net_input["style"] = self.style_to_decode(models[0], net_input["src_tokens"])
            return super().inference_step(generator, models, sample, prefix_tokens, constraints)


def _on_token_lists(classifier: GuidingClassifier, min_confidence: float) -> Classifier:
    if isinstance(classifier, SentenceCNN):
        cnn = NumpyCNN({name: value.float().cpu().numpy() for name, value in classifier.state_dict().items()})
        return partial(cnn, min_confidence=min_confidence)

    def classify(sentences: Sequence[Sequence[int]]) -> list[int]:
        tokens = pad_sequence([torch.tensor(each) for each in sentences], batch_first=True, padding_value=PAD)
        return verdicts(classifier(tokens.to(classifier.embedding.weight.device)).float().cpu().numpy(), min_confidence)

    return classify


def _greedy(beam: Any, models: list[Any], args: Any) -> Any:
    """The stepper where no flag shapes the search, and otherwise fairseq's search with a beam of one."""
    if type(getattr(beam, "search", None)) is not BeamSearch:
        raise FormalityError("--greedy-first goes with plain beam search, not sampling, constraints or diverse search")
    shaped = beam.repeat_ngram_blocker or beam.lm_model or beam.unk_penalty or beam.match_source_len
    shaped = shaped or beam.min_len > 1 or beam.temperature != 1
    shaped = shaped or any(getattr(args, flag, None) for flag in ("prefix_size", "print_alignment", "retain_dropout"))
    if len(models) == 1 and can_step(models[0].decoder) and not shaped:
        return GreedyGenerator(beam)
    narrow = copy.copy(beam)
    narrow.beam_size = 1
    return narrow
