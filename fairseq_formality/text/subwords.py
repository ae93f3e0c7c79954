"""Lossless subwords, numbered as fairseq numbers its dictionary."""

import hashlib
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import sentencepiece

from fairseq_formality.errors import FormalityError

BOS, PAD, EOS, UNK = range(4)
SUBWORDS_FILE = "subwords.model"

_SPACE_SYMBOL = "▁"


class Subwords:
    """A SentencePiece model for which `decode(encode(line)) == line`."""

    def __init__(self, proto: bytes) -> None:
        self.proto = proto
        self._model = sentencepiece.SentencePieceProcessor(model_proto=proto)
        self._first_byte: int = self._model.piece_to_id("<0x00>")

    @classmethod
    def load(cls, path: Path) -> "Subwords":
        """From a subword file, or from the data or model folder that holds one."""
        file = path / SUBWORDS_FILE if path.is_dir() else path
        try:
            subwords = cls(file.read_bytes())
            usable = subwords.pieces()[:4] == ["<s>", "<pad>", "</s>", "<unk>"] and subwords._first_byte != UNK
        except RuntimeError:
            usable = False
        if not usable:
            raise FormalityError(f"{file} is not a subword model made by `formality prepare`")
        return subwords

    @classmethod
    def train(cls, sentences: Iterable[str], size: int, spaced: bool, threads: int = 1) -> "Subwords":
        """`spaced` says that the language puts spaces between words. Little text gives fewer than `size`."""
        proto = io.BytesIO()
        try:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(sentences),
                model_writer=proto,
                vocab_size=size,
                hard_vocab_limit=False,
                normalization_rule_name="identity",
                remove_extra_whitespaces=False,
                add_dummy_prefix=spaced,
                byte_fallback=True,
                bos_id=BOS,
                pad_id=PAD,
                eos_id=EOS,
                unk_id=UNK,
                num_threads=threads,
                minloglevel=2,
            )
        except RuntimeError as error:
            raise FormalityError(f"cannot learn {size:,} subwords; try a larger --vocab-size ({error})") from None
        return cls(proto.getvalue())

    def __len__(self) -> int:
        return len(self._model)

    def pieces(self) -> list[str]:
        return list(self._model.id_to_piece(list(range(len(self)))))

    def fingerprint(self, styles: Sequence[str]) -> bytes:
        """Equal for two models only if they number their subwords and styles alike."""
        return hashlib.sha256("\n".join([*self.pieces(), *styles]).encode()).digest()

    def encode(self, texts: list[str], threads: int = 1) -> list[list[int]]:
        """Token ids, each sentence closed by EOS."""
        encoded: list[list[int]] = self._model.encode(texts, add_eos=True, num_threads=threads)
        for index, text in enumerate(texts):
            if _SPACE_SYMBOL in text:  # SentencePiece would turn it into a space
                encoded[index] = [*(self._first_byte + byte for byte in text.encode()), EOS]
        return encoded

    def decode(self, tokens: Iterable[int]) -> str:
        """One line of text, without special symbols or style tags."""
        size = len(self)
        text: str = self._model.decode([token for token in tokens if UNK < token < size])
        return text.replace("\n", " ")
