"""Two checks on what G-score hides: doubled words, and perplexity under a language model."""

import math
from collections.abc import Sequence
from itertools import pairwise

from tqdm import tqdm

from fairseq_formality.errors import FormalityError
from fairseq_formality.evaluation.score import Score, percent
from fairseq_formality.pretrained import load_pretrained

_BATCH = 16


def no_repeat(outputs: Sequence[str]) -> Score:
    """The share of lines in which no word follows itself. Punctuation may."""
    doubled = sum(
        any(first == second and any(map(str.isalnum, first)) for first, second in pairwise(line.lower().split()))
        for line in outputs
    )
    return Score("no_repeat", percent(len(outputs) - doubled, len(outputs)), "tok:whitespace|case:lc")


class LanguageModel:
    def __init__(self, name: str) -> None:
        self.name = name
        self.tokenizer, self.model = load_pretrained("AutoModelForCausalLM", name)
        self.start = self.tokenizer.eos_token_id if self.tokenizer.bos_token_id is None else self.tokenizer.bos_token_id
        if self.start is None:
            raise FormalityError(f"{name} is not a left-to-right language model; try openai-community/gpt2")

    def perplexity(self, outputs: Sequence[str]) -> Score:
        """Over all tokens, each line being read on its own after the model's start symbol."""
        import torch

        encoded = self.tokenizer([line.strip() for line in outputs], add_special_tokens=False)["input_ids"]
        window = getattr(self.model.config, "max_position_embeddings", 1024) - 1
        pieces = sorted((ids[at : at + window] for ids in encoded for at in range(0, len(ids), window)), key=len)
        loss = 0.0
        for at in tqdm(range(0, len(pieces), _BATCH), desc="perplexity", disable=None, leave=False):
            rows = [torch.tensor([self.start, *ids]) for ids in pieces[at : at + _BATCH]]
            tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-100)
            logits = self.model(tokens[:, :-1].clamp(min=0)).logits.float()  # padding follows all that is scored
            loss += float(
                torch.nn.functional.cross_entropy(logits.flatten(0, 1), tokens[:, 1:].flatten(), reduction="sum")
            )
        count = sum(map(len, pieces))
        return Score("perplexity", math.exp(loss / count) if count else None, f"model:{self.name}|tokens:{count}")
