"""A fairseq dictionary that reads and prints ordinary text."""

from collections.abc import Sequence
from typing import Any

import torch
from fairseq.data import Dictionary
from torch import Tensor

from fairseq_formality.text.subwords import UNK, Subwords


class SubwordDictionary(Dictionary):
    """The subwords under their own numbers, then one tag for each style.

    No text encodes to a tag or a special symbol, so a literal `<to_formal>` stays text.
    """

    def __init__(self, subwords: Subwords, styles: Sequence[str]) -> None:
        super().__init__()
        self.subwords, self.styles = subwords, list(styles)
        self.first_tag = len(subwords)
        self.fingerprint = subwords.fingerprint(styles)
        for symbol in [*subwords.pieces()[UNK + 1 :], *(f"<to_{style}>" for style in styles)]:
            self.add_symbol(symbol, overwrite=True)

    def string(self, tensor: Tensor, *_args: Any, **_options: Any) -> str:
        if tensor.dim() == 2:
            return "\n".join(self.string(row) for row in tensor)
        return self.subwords.decode(tensor.tolist())

    def encode_line(self, line: str, *_args: Any, append_eos: bool = True, **_options: Any) -> Tensor:
        tokens = self.subwords.encode([line.removeprefix("\ufeff")])[0]  # fairseq-interactive keeps a byte-order mark
        return torch.tensor(tokens if append_eos else tokens[:-1], dtype=torch.int32)
