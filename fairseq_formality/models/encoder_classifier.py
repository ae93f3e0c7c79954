"""A joint model's encoder and linear head as a classifier: the representation paper's c = c_e ∘ e_g (§2.2)."""

import torch
from torch import Tensor, nn

from fairseq_formality.models.transformer import StyleTransformer
from fairseq_formality.text.subwords import EOS, PAD


class EncoderClassifier(nn.Module):
    """Has the same three members as `SentenceCNN`, so either can guide training."""

    def __init__(self, model: StyleTransformer) -> None:
        super().__init__()
        self.encoder, self.head = model.encoder, model.style_head

    @property
    def embedding(self) -> nn.Embedding:
        return self.encoder.embed_tokens

    def forward(self, tokens: Tensor) -> Tensor:
        return self.classify(self.embedding(tokens), tokens != PAD)

    def classify(self, embedded: Tensor, present: Tensor) -> Tensor:
        placeholders = torch.where(present, EOS, PAD)  # the encoder reads only positions and padding from them
        states = self.encoder.forward_scriptable(placeholders, token_embeddings=embedded)["encoder_out"][0]
        return self.head.classify(states.transpose(0, 1), present)
