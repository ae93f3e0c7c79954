"""The style classifier, as a fairseq model."""

from dataclasses import dataclass, field
from typing import Any

from fairseq.dataclass import FairseqDataclass
from fairseq.models import BaseFairseqModel, register_model
from torch import Tensor

from fairseq_formality.data.dictionary import SubwordDictionary
from fairseq_formality.models.vocabulary import bind_vocabulary
from fairseq_formality.modules.cnn import SentenceCNN

CNN_NAME = "style_cnn"


@dataclass
class StyleCNNConfig(FairseqDataclass):
    embed_dim: int = field(default=128, metadata={"help": "size of a word embedding"})
    filter_sizes: str = field(default="3,4,5", metadata={"help": "widths of the filters, separated by commas"})
    num_filters: int = field(default=100, metadata={"help": "filters of each width"})
    dropout: float = field(default=0.5, metadata={"help": "dropout on the pooled features"})


@register_model(CNN_NAME, dataclass=StyleCNNConfig)
class StyleCNN(BaseFairseqModel):
    def __init__(self, cfg: StyleCNNConfig, dictionary: SubwordDictionary) -> None:
        super().__init__()
        widths = [int(width) for width in cfg.filter_sizes.split(",")]
        self.cnn = SentenceCNN(
            len(dictionary), len(dictionary.styles), cfg.embed_dim, widths, cfg.num_filters, cfg.dropout
        )
        bind_vocabulary(self, dictionary)

    @classmethod
    def build_model(cls, cfg: StyleCNNConfig, task: Any) -> "StyleCNN":
        return cls(cfg, task.source_dictionary)

    def forward(self, src_tokens: Tensor) -> Tensor:
        """(batch, time) token ids to (batch, styles) logits."""
        return self.cnn(src_tokens)
