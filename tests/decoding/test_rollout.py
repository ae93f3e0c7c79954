import pytest
import torch
import toy
from commands import set_up

from fairseq_formality.decoding.rollout import Relaxation
from fairseq_formality.decoding.stepper import Stepper
from fairseq_formality.text.subwords import EOS, PAD

PAIRS = f"{toy.HYBRID} {toy.only('translation')}"


@pytest.mark.parametrize(
    "flags", ["", "--decoder-layers 2 --activation-fn gelu --layernorm-embedding --decoder-learned-pos"]
)
def test_the_cached_stepper_equals_a_full_forward_pass(data, flags):
    _, model, _, batch = set_up(data, PAIRS, flags)
    net_input = batch["net_input"]
    previous = net_input["prev_output_tokens"]
    stepper = Stepper(model.decoder, model.encoder(net_input["src_tokens"], None, net_input["style"]), previous.size(1))
    stepped = torch.stack([stepper.step(model.decoder.embed_tokens(tokens)) for tokens in previous.T], dim=1)
    present = previous != PAD
    torch.testing.assert_close(stepped[present], model(**net_input)[0][present], atol=1e-4, rtol=1e-4)


def slow_soft_words(model, source, style, temperature, steps):
    """One sentence, with the stock layers run again on the whole prefix at each step."""
    decoder, memory = model.decoder, model.encoder(source[None], None, style[None])["encoder_out"][0]
    inputs, words = [decoder.embed_tokens.weight[EOS]], []
    for time in range(steps):
        positions = decoder.embed_positions(torch.full((1, time + 1), EOS))[0]
        x = (decoder.embed_scale * torch.stack(inputs) + positions)[:, None]
        for layer in decoder.layers:
            x = layer(x, memory, self_attn_mask=decoder.buffered_future_mask(x))[0]
        logits = decoder.output_projection(decoder.layer_norm(x[-1, 0]))
        banned = torch.tensor([PAD] if time else [PAD, EOS])
        words.append((logits.index_fill(0, banned, -torch.inf) / temperature).softmax(0))
        inputs.append(words[-1] @ decoder.embed_tokens.weight)
    return torch.stack(words)


def test_soft_decoding_is_exact_in_value_and_gradient_although_finished_rows_are_dropped(data, rewriter):
    _, model, _, batch = set_up(data, PAIRS, checkpoint=rewriter)
    source, style = batch["net_input"]["src_tokens"], batch["net_input"]["style"]
    rollout = model.rewrite(source, style, Relaxation(1.5))
    lengths = (rollout.tokens != PAD).sum(1)
    assert len(rollout.words) < rollout.tokens.numel()
    rows = [slow_soft_words(model, s[s != PAD], c, 1.5, int(n)) for s, c, n in zip(source, style, lengths, strict=True)]
    slow, fast = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True), rollout.spread(rollout.words)
    torch.testing.assert_close(fast, slow, atol=1e-4, rtol=1e-3)
    probe = torch.randn_like(fast)
    ours, theirs = (torch.autograd.grad((words * probe).sum(), list(model.parameters())) for words in (fast, slow))
    torch.testing.assert_close(ours, theirs, atol=2e-3, rtol=1e-2)


def test_a_rollout_that_never_ends_is_closed_at_its_limit(data):
    _, model, _, batch = set_up(data, PAIRS)
    model.decoder.layer_norm.bias.data = -5 * model.decoder.embed_tokens.weight.data[EOS]
    source = batch["net_input"]["src_tokens"]
    tokens, lengths = model.rewrite(source, batch["net_input"]["style"]).tokens, (source != PAD).sum(1)
    assert ((tokens == EOS).sum(1) == 1).all()
    assert torch.equal((tokens != PAD).sum(1), lengths + lengths // 4 + 5)
