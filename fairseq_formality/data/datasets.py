"""A data folder's splits as fairseq datasets. Every batch is padded on the right."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from fairseq.data import FairseqDataset
from fairseq.data.indexed_dataset import MMapIndexedDataset
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fairseq_formality.data.folder import KINDS, DataFolder, styled_sides
from fairseq_formality.text.subwords import EOS, PAD

Sample = dict[str, Any]


class Column(NamedTuple):
    """Sentences with styles: a selection of rows from memory-mapped files."""

    files: list[MMapIndexedDataset]
    rows: np.ndarray  # (sentences, 4): file, row in the file, length, style

    @classmethod
    def load(cls, folder: DataFolder, split: str, kind: str, side: int = 0) -> "Column":
        file = MMapIndexedDataset(folder.prefix(split, kind, side))
        rows = np.arange(len(file))
        return cls([file], np.stack([0 * rows, rows, file.sizes, folder.read_styles(split, kind, side)], axis=1))

    @classmethod
    def styled(cls, folder: DataFolder, split: str) -> "Column":
        """Every sentence of a split but the other language's side of translations, in the order of its lines."""
        sides = [(kind, side) for kind in KINDS if kind in folder.kinds(split) for side in styled_sides(kind)]
        return cls.join([cls.load(folder, split, kind, side) for kind, side in sides])

    @classmethod
    def join(cls, columns: Sequence["Column"]) -> "Column":
        files: list[MMapIndexedDataset] = []
        parts = [np.empty((0, 4), np.int64)]
        for column in columns:
            parts.append(column.rows + np.array([len(files), 0, 0, 0]))
            files += column.files
        return cls(files, np.concatenate(parts))

    @property
    def sizes(self) -> np.ndarray:
        return self.rows[:, 2]

    @property
    def styles(self) -> np.ndarray:
        return self.rows[:, 3]

    def take(self, indices: Any) -> "Column":
        return Column(self.files, self.rows[indices])

    def batches(self, size: int = 4096) -> Iterator[tuple[Tensor, Tensor]]:
        return (self.take(slice(start, start + size)).tensors() for start in range(0, len(self.rows), size))

    def tensors(self) -> tuple[Tensor, Tensor]:
        """Tokens (sentences, time) and styles (sentences)."""
        tokens = [self.files[file][row] for file, row in self.rows[:, :2].tolist()]
        return pad_sequence(tokens, batch_first=True, padding_value=PAD), torch.tensor(self.styles)


def teacher_input(target: Tensor) -> Tensor:
    """What the decoder reads while it writes `target`: EOS, then every token but the last."""
    previous = target.masked_fill(target == EOS, PAD).roll(1, dims=1)
    previous[:, 0] = EOS
    return previous


class _SortedDataset(FairseqDataset):
    """Items are indices, which `collater` looks up. Sorting them by length leaves little padding."""

    sizes: np.ndarray

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> int:
        return index

    def size(self, index: int) -> int:
        return int(self.sizes[index])

    num_tokens = size

    def num_tokens_vec(self, indices: np.ndarray) -> np.ndarray:
        return self.sizes[indices]

    def ordered_indices(self) -> np.ndarray:
        order = np.random.permutation(len(self))  # fairseq seeds this
        return order[np.argsort(self.sizes[order], kind="stable")]

    def filter_indices_by_size(self, indices: np.ndarray, max_sizes: Any) -> tuple[np.ndarray, list[int]]:
        fits = self.sizes[indices] < np.min(max_sizes)  # one position is the style tag's
        return indices[fits], indices[~fits].tolist()

    def collater(self, samples: list[int]) -> Sample:
        if not samples:
            return {}
        return {"id": torch.tensor(samples), "nsentences": len(samples), **self.batch(samples)}

    def batch(self, indices: list[int]) -> Sample:
        raise NotImplementedError


def seq2seq_batch(source: Column, target: Column | None) -> Sample:
    """fairseq's usual batch, with the style to write in as part of the model's input."""
    net_input = {"src_tokens": source.tensors()[0], "src_lengths": torch.tensor(source.sizes)}
    if target is None:
        return {"net_input": net_input, "target": None, "ntokens": int(source.sizes.sum())}
    tokens, style = target.tensors()
    net_input |= {"prev_output_tokens": teacher_input(tokens), "style": style}
    return {"net_input": net_input, "target": tokens, "ntokens": int(target.sizes.sum())}


class RewriteDataset(_SortedDataset):
    """Sentences to decode, with references if they all have one."""

    def __init__(self, source: Column, target: Column | None) -> None:
        self.source, self.target, self.sizes = source, target, source.sizes

    def batch(self, indices: list[int]) -> Sample:
        return seq2seq_batch(self.source.take(indices), self.target and self.target.take(indices))


class BaseTaskDataset(_SortedDataset):
    """Sources and targets with one label: that of whichever is in the styled language."""

    def __init__(self, source: Column, target: Column) -> None:
        self.source, self.target, self.sizes = source, target, np.maximum(source.sizes, target.sizes)

    def batch(self, indices: list[int]) -> Sample:
        sample = seq2seq_batch(self.source.take(indices), self.target.take(indices))
        return sample | {"label": sample["net_input"]["style"]}


class RoundTripDataset(BaseTaskDataset):
    """The second leg's batch, holding its reverse for the first."""

    def batch(self, indices: list[int]) -> Sample:
        sample = super().batch(indices)
        sample["first_leg"] = seq2seq_batch(self.target.take(indices), self.source.take(indices))
        sample["ntokens"] += sample["first_leg"]["ntokens"]
        return sample


class ClassificationDataset(_SortedDataset):
    def __init__(self, sentences: Column) -> None:
        self.sentences, self.sizes = sentences, sentences.sizes

    def batch(self, indices: list[int]) -> Sample:
        tokens, style = self.sentences.take(indices).tensors()
        return {"net_input": {"src_tokens": tokens}, "target": style, "ntokens": len(indices)}


class HybridDataset(_SortedDataset):
    """Each item is a pair, a labelled sentence, or one of each. A pair is batched in both directions.

    The smaller set is repeated to the size of the larger, and the two are matched by rank in length,
    so that both halves of a batch are even. An item's size is that of its longest sentence.
    """

    def __init__(self, first: Column, second: Column, labelled: Column, seed: int) -> None:
        length = max(len(first.rows), len(labelled.rows))
        random = np.random.default_rng(seed)
        order = _by_length(first.sizes + second.sizes, length, random)
        self.first, self.second = first.take(order), second.take(order)
        self.labelled = labelled.take(_by_length(labelled.sizes, length, random))
        self.sizes = np.max([c.sizes for c in (self.first, self.second, self.labelled) if len(c.rows)], axis=0)

    def ordered_indices(self) -> np.ndarray:
        return np.argsort(self.sizes, kind="stable")

    def batch(self, indices: list[int]) -> Sample:
        sample: Sample = {"ntokens": 0}
        if len(self.first.rows):
            first, second = self.first.take(indices), self.second.take(indices)
            sample = seq2seq_batch(Column.join([first, second]), Column.join([second, first]))
        if len(self.labelled.rows):
            labelled = self.labelled.take(indices)
            tokens, style = labelled.tensors()
            sample["labelled"] = {"tokens": tokens, "style": style}
            sample["ntokens"] += int(labelled.sizes.sum())
        return sample


def _by_length(sizes: np.ndarray, length: int, random: np.random.Generator) -> np.ndarray:
    """`length` indices that cover `sizes` evenly, shortest first and shuffled among equals."""
    if not len(sizes):
        return np.empty(0, np.int64)
    indices = random.permutation(np.resize(random.permutation(len(sizes)), length))
    return indices[np.argsort(sizes[indices], kind="stable")]
