"""Decoding a round trip: the second leg reads what the first one wrote."""

from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from fairseq_formality.decoding.generator import NBest, Sample
from fairseq_formality.text.subwords import EOS, PAD


class RoundTripGenerator:
    eos = EOS

    def __init__(self, first: Any, second: Any) -> None:
        self.first, self.second = first, second

    def generate(self, models: list[Any], sample: Sample, **options: Any) -> list[NBest]:
        pivots = [nbest[0]["tokens"] for nbest in self.first.generate([model.first_leg for model in models], sample)]
        net_input = sample["net_input"] | {
            "src_tokens": pad_sequence(pivots, batch_first=True, padding_value=PAD),
            "src_lengths": torch.tensor([len(pivot) for pivot in pivots], device=pivots[0].device),
        }
        results: list[NBest] = self.second.generate(models, {"net_input": net_input}, **options)
        for nbest in results:
            for hypothesis in nbest:
                hypothesis["alignment"] = torch.empty(0)  # it would point into the pivot, not the source
        return results
