"""fairseq's Transformer decoder, one position at a time, on embeddings rather than token ids."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from fairseq_formality.errors import FormalityError
from fairseq_formality.modules.step_linear import StepLinear
from fairseq_formality.text.subwords import EOS

EncoderOut = dict[str, list[Tensor]]


def can_step(decoder: Any) -> bool:
    """Whether the decoder is made only of parts that the stepper runs."""
    layer = decoder.layers[0]
    extras = [decoder.project_in_dim, decoder.project_out_dim, decoder.adaptive_softmax]
    extras += [layer.attn_ln, layer.c_attn, layer.ffn_layernorm, layer.w_resid]
    return all(part is None for part in extras) and layer.encoder_attn is not None and not layer.cross_self_attention


class Stepper:
    """Keeps keys and values between steps, and gradients through them. It applies no dropout."""

    def __init__(self, decoder: Any, encoder_out: EncoderOut, steps: int) -> None:
        if not can_step(decoder):
            raise FormalityError(
                "the guided and cycle losses need a plain Transformer decoder, without adaptive softmax, "
                "projected embeddings, --cross-self-attention or --no-cross-attention"
            )
        memory = encoder_out["encoder_out"][0].transpose(0, 1)  # (batch, source time, dim)
        padding = encoder_out["encoder_padding_mask"][0][:, None, None, :]
        self.decoder = decoder
        self.source_bias = torch.zeros_like(padding, dtype=torch.float).masked_fill(padding, -torch.inf)
        self.layers = [_Layer(layer, memory) for layer in decoder.layers]
        self.output = StepLinear(decoder.output_projection.weight)
        any_tokens = torch.full((1, steps), EOS, device=memory.device)
        self.positions = decoder.embed_positions(any_tokens)[0] if decoder.embed_positions is not None else None
        self.time = 0

    def step(self, embedded: Tensor) -> Tensor:
        """From the (batch, dim) embedding of the previous word to (batch, vocab) logits for the next."""
        x = self.decoder.embed_scale * embedded
        if self.positions is not None:
            x = x + self.positions[self.time]
        if self.decoder.layernorm_embedding is not None:
            x = self.decoder.layernorm_embedding(x)
        for layer in self.layers:
            x = layer.step(x, self.source_bias)
        if self.decoder.layer_norm is not None:
            x = self.decoder.layer_norm(x)
        self.time += 1
        return self.output(x)

    def keep(self, rows: Tensor) -> None:
        """Go on with these rows of the batch only."""
        self.source_bias = self.source_bias[rows]
        for layer in self.layers:
            layer.own = [cache.index_select(0, rows) for cache in layer.own]
            layer.source = [cache.index_select(0, rows) for cache in layer.source]


class _Layer:
    def __init__(self, layer: Any, memory: Tensor) -> None:
        own, cross = layer.self_attn, layer.encoder_attn
        self.layer, self.heads = layer, own.num_heads
        self.own_qkv = _joined(own.q_proj, own.k_proj, own.v_proj)
        self.own_out, self.cross_q, self.cross_out = map(_joined, (own.out_proj, cross.q_proj, cross.out_proj))
        self.fc1, self.fc2 = _joined(layer.fc1), _joined(layer.fc2)
        # Keys and values, each (batch, heads, time, head dim).
        self.source = [self._by_head(projection(memory)).contiguous() for projection in (cross.k_proj, cross.v_proj)]
        self.own: list[Tensor] = []

    def step(self, x: Tensor, source_bias: Tensor) -> Tensor:
        layer = self.layer
        x = self._residual(x, layer.self_attn_layer_norm, self._attend_to_output)
        x = self._residual(x, layer.encoder_attn_layer_norm, lambda y: self._attend_to_source(y, source_bias))
        return self._residual(x, layer.final_layer_norm, lambda y: self.fc2(layer.activation_fn(self.fc1(y))))

    def _residual(self, x: Tensor, norm: nn.Module, block: Callable[[Tensor], Tensor]) -> Tensor:
        return x + block(norm(x)) if self.layer.normalize_before else norm(x + block(x))

    def _attend_to_output(self, x: Tensor) -> Tensor:
        query, *new = (self._by_head(part) for part in self.own_qkv(x).unsqueeze(1).chunk(3, dim=2))
        self.own = [torch.cat(both, dim=2) for both in zip(self.own, new, strict=True)] if self.own else new
        return self.own_out(_attention(query, *self.own))

    def _attend_to_source(self, x: Tensor, source_bias: Tensor) -> Tensor:
        query = self._by_head(self.cross_q(x).unsqueeze(1))
        return self.cross_out(_attention(query, self.source[0], self.source[1], source_bias))

    def _by_head(self, x: Tensor) -> Tensor:
        return x.unflatten(2, (self.heads, -1)).transpose(1, 2)


def _joined(*linears: nn.Linear) -> StepLinear:
    return StepLinear(torch.cat([part.weight for part in linears]), torch.cat([part.bias for part in linears]))


def _attention(query: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None) -> Tensor:
    """One query for each row and head, to (batch, dim). At this size, sums of products beat matrix products."""
    scores = (query * keys).sum(3).float() * query.size(3) ** -0.5  # (batch, heads, time)
    if bias is not None:
        scores = scores + bias[:, :, 0]
    weights = scores.softmax(2).to(values.dtype)
    return (weights.unsqueeze(3) * values).sum(2).flatten(1)
