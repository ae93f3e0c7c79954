"""Raw text to a data folder."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from fairseq_formality.classify.text import TextClassifier
from fairseq_formality.data.examples import Example, cut_line, label_by_rule, mapped
from fairseq_formality.data.folder import (
    DATA_FILES,
    DATA_FORMAT,
    KINDS,
    LABELLED,
    RULE_PAIRS,
    TEST,
    TRAIN,
    TRANSLATIONS,
    VALID,
    DataFolder,
    LineRecord,
)
from fairseq_formality.errors import FormalityError
from fairseq_formality.folders import new_folder
from fairseq_formality.japanese.markers import FORMAL, INFORMAL, STYLES, UNDECIDED
from fairseq_formality.text.lines import read_parallel, read_texts
from fairseq_formality.text.subwords import SUBWORDS_FILE, Subwords

KEPT = "kept"
_SUBWORD_SAMPLE = 200_000
_HELD_OUT = 500
_LABELLED_AT_ONCE = 4096

Report = dict[tuple[str, str], Counter[str]]


class Source(NamedTuple):
    """One file of one style, or two parallel files."""

    split: str
    kind: str
    styles: tuple[str, ...]
    files: tuple[Path, ...]


@dataclass
class Options:
    sources: list[Source] = field(default_factory=list)
    unlabelled: list[Path] = field(default_factory=list)
    rule_pairs: bool = False
    labeller: TextClassifier | None = None  # for the unlabelled text, in place of the rules
    min_confidence: float = 0.995
    language: str | None = None
    split_sentences: bool = False
    styles: list[str] | None = None
    subwords: Path | None = None
    vocab_size: int = 4000
    max_length: int = 256
    encoding: str = "utf-8"
    workers: int = 1
    seed: int = 1


def prepare(out: Path, options: Options, overwrite: bool = False) -> Report:
    """Write the folder. Returns, for each split and kind, how many examples were kept and why others were not."""
    styles = _styles(options)
    subwords = Subwords.load(options.subwords) if options.subwords else None
    with new_folder(out, DATA_FORMAT.manifest, DATA_FILES, overwrite) as path:
        corpus = _Corpus(options)
        corpus.read()
        corpus.clean()
        subwords = subwords or corpus.learn_subwords()
        (path / SUBWORDS_FILE).write_bytes(subwords.proto)
        corpus.write(DataFolder(path, styles, options.language, options.split_sentences, sizes={}))
    return corpus.report


def _styles(options: Options) -> list[str]:
    found = {style for source in options.sources for style in source.styles}
    if options.labeller:
        if options.rule_pairs or not options.unlabelled:
            raise FormalityError("--labeller labels --unlabelled text, and does not go with --rule-pairs")
        found.update(options.labeller.styles)
    elif options.unlabelled or options.rule_pairs:
        if options.language != "ja":
            raise FormalityError("the rules are for Japanese; pass --language ja, or a trained --labeller")
        if not options.unlabelled:
            raise FormalityError("--rule-pairs makes pairs from --unlabelled text, and none was given")
        found.update(STYLES)
    if not found:
        raise FormalityError("no input; give --pairs, --labelled, --translations or --unlabelled")
    styles = sorted(set(options.styles or found))
    if unknown := found.difference(styles):
        raise FormalityError(f"unknown style {min(unknown)!r}; --styles has {', '.join(styles)}")
    if len(styles) < 2:
        raise FormalityError(f"only the style {styles[0]!r} was given; add text of another, or name both in --styles")
    return styles


class _Corpus:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.examples: dict[tuple[str, str], list[Example]] = defaultdict(list)
        self.records: dict[str, list[LineRecord]] = defaultdict(list)
        self.report: Report = defaultdict(Counter)

    def read(self) -> None:
        # Every file is read before any is analysed, so that a fault in the last one costs no time.
        encoding = self.options.encoding
        columns = [read_parallel(source.files, encoding) for source in self.options.sources]
        unlabelled = [read_texts(file, encoding) for file in self.options.unlabelled]
        for source, sides in zip(self.options.sources, columns, strict=True):
            self._add(source, list(zip(*sides, strict=True)))
        for file, lines in zip(self.options.unlabelled, unlabelled, strict=True):
            if self.options.labeller:
                self._add_pseudo_labelled(file, lines, self.options.labeller)
            else:
                self._add_rule_labelled(file, lines)

    def _add(self, source: Source, lines: list[tuple[str, ...]]) -> None:
        kind = source.kind
        by_sentence = self.options.split_sentences and kind != TRANSLATIONS
        workers = self.options.workers if by_sentence else 1
        examples = self.examples[source.split, kind]
        for sentences, gaps in mapped(partial(cut_line, by_sentence=by_sentence), lines, workers, source.files[0].name):
            for texts in sentences:
                examples.append(Example(source.styles, texts))
            if not sentences:
                self.report[source.split, kind]["blank"] += 1
            if source.split != TRAIN:
                self.records[source.split].append(LineRecord(kind, source.styles, gaps))

    def _add_pseudo_labelled(self, file: Path, lines: list[str], labeller: TextClassifier) -> None:
        """Transfer paper, §5.1: keep what the classifier is sure of."""
        cut = [cut_line((line,), self.options.split_sentences)[0] for line in lines]
        self.report[TRAIN, LABELLED]["blank"] += cut.count([])
        texts = [text for sentences in cut for (text,) in sentences]
        for start in tqdm(range(0, len(texts), _LABELLED_AT_ONCE), desc=file.name, disable=None, leave=False):
            part = texts[start : start + _LABELLED_AT_ONCE]
            for text, (style, confidence) in zip(part, labeller(part), strict=True):
                if confidence > self.options.min_confidence:
                    self.examples[TRAIN, LABELLED].append(Example((style,), (text,)))
                else:
                    self.report[TRAIN, LABELLED]["unsure"] += 1

    def _add_rule_labelled(self, file: Path, lines: list[str]) -> None:
        label_line = partial(label_by_rule, make_pairs=self.options.rule_pairs)
        for sentences in mapped(label_line, lines, self.options.workers, file.name):
            if not sentences:
                self.report[TRAIN, LABELLED]["blank"] += 1
            for text, label, other in sentences:
                if label == UNDECIDED:
                    self.report[TRAIN, LABELLED][UNDECIDED] += 1
                    continue
                self.examples[TRAIN, LABELLED].append(Example((label,), (text,)))
                if other:
                    texts = (text, other) if label == FORMAL else (other, text)
                    self.examples[TRAIN, RULE_PAIRS].append(Example((FORMAL, INFORMAL), texts))
                elif self.options.rule_pairs:
                    self.report[TRAIN, RULE_PAIRS]["not convertible"] += 1

    def clean(self) -> None:
        """Only train loses examples: the other splits must stay in step with their files."""
        kinds = [kind for split, kind in self.examples if split == TRAIN]
        for kind in kinds:
            self._keep(kind, list(dict.fromkeys(self.examples[TRAIN, kind])), "duplicate")
        self._drop_held_out(kinds, (VALID, TEST))
        if not self.records.get(VALID):
            self._hold_out([kind for kind in kinds if kind != RULE_PAIRS])
            self._drop_held_out(kinds, (VALID,))

    def _keep(self, kind: str, examples: list[Example], reason: str) -> None:
        self.report[TRAIN, kind][reason] += len(self.examples[TRAIN, kind]) - len(examples)
        self.examples[TRAIN, kind] = examples

    def _drop_held_out(self, kinds: list[str], splits: tuple[str, ...]) -> None:
        parts = [examples for (split, _), examples in self.examples.items() if split in splits]
        held_out = {text for examples in parts for example in examples for text in example.texts}
        for kind in kinds if held_out else ():
            apart = [example for example in self.examples[TRAIN, kind] if held_out.isdisjoint(example.texts)]
            self._keep(kind, apart, "in valid or test")

    def _hold_out(self, kinds: list[str]) -> None:
        """fairseq-train needs a validation set, so cut one from train when none is given."""
        for kind in kinds:
            train = self.examples[TRAIN, kind]
            count = min(_HELD_OUT, max(1, len(train) // 20)) if len(train) > 1 else 0
            for example in random.Random(self.options.seed).sample(train, count):
                self.examples[VALID, kind].append(example)
                self.records[VALID].append(LineRecord(kind, example.styles, [["", ""]] * len(example.texts)))

    def learn_subwords(self) -> Subwords:
        parts = [examples for (split, _), examples in self.examples.items() if split == TRAIN]
        texts = list(dict.fromkeys(text for examples in parts for example in examples for text in example.texts))
        if not texts:
            raise FormalityError("no training text is left to learn subwords from; give some, or pass --subwords")
        sample = random.Random(self.options.seed).sample(texts, min(len(texts), _SUBWORD_SAMPLE))
        spaced = self.options.language not in ("ja", "zh", "th")
        return Subwords.train(sample, self.options.vocab_size, spaced)

    def write(self, folder: DataFolder) -> None:
        for (split, kind), examples in self.examples.items():
            if examples and (count := self._write_part(folder, split, kind, examples)):
                folder.sizes.setdefault(split, {})[kind] = self.report[split, kind][KEPT] = count
        if not folder.sizes or (TRAIN not in folder.sizes and any(split == TRAIN for split, _ in self.report)):
            dropped = sum(self.report.values(), Counter[str]())
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items() if reason != KEPT)
            raise FormalityError(f"no training examples are left ({reasons or 'the files are empty'})")
        for split, records in self.records.items():
            folder.write_lines(split, sorted(records, key=lambda record: KINDS.index(record.kind)))
        DATA_FORMAT.save(folder)

    def _write_part(self, folder: DataFolder, split: str, kind: str, examples: list[Example]) -> int:
        sides = range(len(examples[0].texts))
        columns = [folder.subwords.encode([e.texts[side] for e in examples], self.options.workers) for side in sides]
        limit = self.options.max_length
        if split == TRAIN and any(max(map(len, column)) > limit for column in columns):
            fitting = [index for index, row in enumerate(zip(*columns, strict=True)) if max(map(len, row)) <= limit]
            self.report[split, kind]["too long"] = len(examples) - len(fitting)
            examples = [examples[index] for index in fitting]
            columns = [[column[index] for index in fitting] for column in columns]
        number = {style: index for index, style in enumerate(folder.styles)}
        for side in sides if examples else ():
            folder.write_column(split, kind, side, columns[side], [number[e.styles[side]] for e in examples])
        return len(examples)
