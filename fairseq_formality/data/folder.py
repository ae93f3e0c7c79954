"""The data folder's format. docs/formats.md describes it."""

import json
import struct
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fairseq_formality.errors import FormalityError
from fairseq_formality.folders import FolderFormat
from fairseq_formality.text.subwords import Subwords

DATA_FORMAT = FolderFormat("data folder", "data.json", version=1, made_by="`formality prepare`")

TRAIN, VALID, TEST = "train", "valid", "test"
PAIRS, RULE_PAIRS, LABELLED, TRANSLATIONS = "pairs", "rule_pairs", "labelled", "translations"
KINDS = (PAIRS, RULE_PAIRS, LABELLED, TRANSLATIONS)  # the order in which a split is decoded
DATA_FILES = rf"({TRAIN}|{VALID}|{TEST})\.(({'|'.join(KINDS)})\.[01]\.(bin|idx|styles\.npy)|lines\.jsonl)"


class LineRecord(NamedTuple):
    """How one line of a validation or test file was cut: for each side, its style and the gaps around its sentences."""

    kind: str
    styles: Sequence[str]
    gaps: Sequence[list[str]]


@dataclass
class DataFolder:
    path: Path
    styles: list[str]
    language: str | None
    split_sentences: bool
    sizes: dict[str, dict[str, int]]  # examples by split and kind

    @classmethod
    def open(cls, path: Path) -> "DataFolder":
        return DATA_FORMAT.load(cls, path)

    @cached_property
    def subwords(self) -> Subwords:
        return Subwords.load(self.path)

    def style_index(self, style: str) -> int:
        if style not in self.styles:
            raise FormalityError(f"unknown style {style!r}; {self.path} has {', '.join(self.styles)}")
        return self.styles.index(style)

    def kinds(self, split: str) -> dict[str, int]:
        if not self.sizes.get(split):
            raise FormalityError(f"{self.path} has no {split!r} split; it has {', '.join(self.sizes)}")
        return self.sizes[split]

    def prefix(self, split: str, kind: str, side: int) -> str:
        return str(self.path / f"{split}.{kind}.{side}")

    def write_column(self, split: str, kind: str, side: int, tokens: list[list[int]], styles: list[int]) -> None:
        """fairseq's memory-mapped format, written in bulk. Its own builder needs torch and a call for each line."""
        prefix = self.prefix(split, kind, side)
        dtype, code = (np.uint16, 8) if len(self.subwords) < 65_500 else (np.int32, 4)
        sizes = np.fromiter(map(len, tokens), np.int32, len(tokens))
        pointers = (np.cumsum(sizes, dtype=np.int64) - sizes) * np.dtype(dtype).itemsize
        np.fromiter(chain.from_iterable(tokens), dtype, int(sizes.sum())).tofile(prefix + ".bin")
        header = b"MMIDIDX\x00\x00" + struct.pack("<QBQ", 1, code, len(sizes))
        Path(prefix + ".idx").write_bytes(header + sizes.tobytes() + pointers.tobytes())
        np.save(prefix + ".styles.npy", np.array(styles, dtype=np.int16))

    def read_styles(self, split: str, kind: str, side: int) -> np.ndarray:
        return np.load(self.prefix(split, kind, side) + ".styles.npy").astype(np.int64)

    def write_lines(self, split: str, records: Iterable[LineRecord]) -> None:
        with open(self.path / f"{split}.lines.jsonl", "w", encoding="utf-8") as file:
            file.writelines(json.dumps(record._asdict()) + "\n" for record in records)

    def read_lines(self, split: str) -> Iterator[LineRecord]:
        self.kinds(split)
        if split == TRAIN:
            raise FormalityError("the train split is shuffled and filtered, so its lines are not recorded")
        with open(self.path / f"{split}.lines.jsonl", encoding="utf-8") as file:
            yield from (LineRecord(**json.loads(line)) for line in file)


def styled_sides(kind: str) -> tuple[int, ...]:
    """Side 1 of a translation is in the other language, and only repeats the style of side 0."""
    return (0, 1) if kind in (PAIRS, RULE_PAIRS) else (0,)


def source_side(kind: str, styles: Sequence[object], target: object) -> int | None:
    """Which side of an example is rewritten into the target style, if any."""
    if kind == TRANSLATIONS:
        return None
    if kind == LABELLED:
        return None if styles[0] == target else 0
    return 1 - styles.index(target) if target in styles else None
