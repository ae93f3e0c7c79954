import pytest
import torch
import toy
from commands import generate, set_up, train, weights

from fairseq_formality.criterions.losses import LabelledBatch, cycle_loss
from fairseq_formality.text.subwords import EOS, PAD, Subwords


def gradients(model, loss):
    model.zero_grad()
    loss.backward()
    return {name: weight.grad.clone() for name, weight in model.named_parameters() if weight.grad is not None}


@pytest.mark.parametrize("style", ["polite", "casual"])
def test_translation_loss_teaches_one_model_both_directions(data, rewriter, style):
    assert toy.share_equal(generate(data, rewriter, "--target-style", style), toy.sentences("test", style)) >= 0.9


def test_self_reconstruction_teaches_a_model_to_leave_text_in_style_alone(data, tmp_path):
    model = train(data, tmp_path, toy.HYBRID, toy.only("self-recon"), toy.steps(200))
    _, model, _, batch = set_up(data, toy.HYBRID, toy.only("self-recon"), checkpoint=model)
    tokens, style = batch["labelled"]["tokens"], batch["labelled"]["style"]
    written = model.rewrite(tokens, style).tokens
    assert (
        toy.share_equal([row[row != PAD].tolist() for row in written], [row[row != PAD].tolist() for row in tokens])
        >= 0.9
    )


@pytest.fixture
def strict_classifier(data, classifier, tmp_path):
    """It reads only the last word. A learned one is also pleased by nonsense, which no other loss here forbids."""
    state, subwords = torch.load(classifier), Subwords.load(data)
    cnn = {name: value.zero_() for name, value in state["model"].items() if name.startswith("cnn.")}
    cnn["cnn.embedding.weight"][EOS, 2] = 1
    for style, ending in enumerate(["yo", "please"]):
        cnn["cnn.embedding.weight"][subwords.encode([ending])[0][0], style] = 1
        window = cnn["cnn.filters.0.weight"][style].view(3, -1)
        window[1, style], window[2, 2] = 1, 2
        cnn["cnn.output.weight"][style, style] = 4
    torch.save(state, tmp_path / "strict.pt")
    return tmp_path / "strict.pt"


@pytest.mark.parametrize("decoding", ["soft", "gumbel"])
def test_guided_loss_alone_flips_the_style_of_a_copying_model(data, copier, strict_classifier, tmp_path, decoding):
    casual = toy.prepare(tmp_path, ["labelled"], "--styles", "casual", "polite", styles=["casual"])
    flags = ["--finetune-from-model", copier, "--style-classifier", strict_classifier, "--decoding", decoding]
    guided = train(
        casual, tmp_path, toy.HYBRID, toy.only("classifier"), *flags, "--max-update 50 --lr 1e-3 --clip-norm 1"
    )
    assert toy.share_in("polite", generate(data, copier, "--target-style polite --beam 1")) <= 0.1
    assert toy.share_in("polite", generate(data, guided, "--target-style polite --beam 1")) >= 0.9


def test_style_noise_teaches_transfer_without_pairs_or_classifier(data, copier, tmp_path):
    flags = ["--finetune-from-model", copier, "--style-noise 0.7", toy.steps(100)]
    model = train(data, tmp_path, toy.HYBRID, toy.only("self-recon"), *flags)
    assert toy.share_equal(generate(data, model, "--target-style polite"), toy.sentences("test", "polite")) >= 0.8


def test_the_classifier_never_moves_and_is_not_in_the_checkpoint(data, classifier):
    task, model, criterion, batch = set_up(data, toy.HYBRID, "--style-classifier", classifier)
    optimizer = torch.optim.Adam([*model.parameters(), *criterion.parameters(), *task.classifier.parameters()], 0.1)
    criterion(model, batch)[0].backward()
    optimizer.step()
    saved = weights(classifier)
    assert all(torch.equal(value, saved[f"cnn.{name}"]) for name, value in task.classifier.state_dict().items())
    assert not task.classifier.training
    assert not criterion.state_dict() and not any("filters" in name for name in model.state_dict())


@pytest.mark.parametrize("shared_rollout", [False, True])
def test_no_gradient_passes_through_the_first_leg_of_the_cycle(data, copier, classifier, shared_rollout):
    losses = toy.only("cycle", "classifier" * shared_rollout)
    _, model, criterion, batch = set_up(data, toy.HYBRID, losses, "--style-classifier", classifier, checkpoint=copier)
    seen = []
    rewrite = model.rewrite
    model.rewrite = lambda *arguments: seen.append(rewrite(*arguments)) or seen[-1]
    ours = gradients(model, criterion.losses(model, batch, {})["cycle"])
    (rollout,) = seen
    constant = torch.tensor(rollout.tokens.tolist())
    torch.testing.assert_close(ours, gradients(model, cycle_loss(model, LabelledBatch(**batch["labelled"]), constant)))
    assert ours["encoder.embed_tokens.weight"].abs().sum() > 0


def test_the_total_is_the_weighted_sum_and_each_loss_is_logged(data, classifier):
    flags = "--translation-weight 2 --classifier-weight 0.3 --self-recon-weight 0.5 --cycle-weight 0.7"
    _, model, criterion, batch = set_up(data, toy.HYBRID, flags, "--style-classifier", classifier)
    total, size, log = criterion(model, batch)
    parts = [log[f"{name}_loss"] for name in ("translation", "classifier", "self_recon", "cycle")]
    assert min(parts) > 0 and size == batch["nsentences"]
    torch.testing.assert_close(total, 2 * parts[0] + 0.3 * parts[1] + 0.5 * parts[2] + 0.7 * parts[3])


def test_the_temperature_falls_from_one_to_a_tenth(data):
    annealing = set_up(data, toy.HYBRID, toy.only("translation"), "--max-update 100")[2].annealing
    assert [annealing.at(update).temperature for update in (0, 50, 100, 999)] == pytest.approx([1, 0.1**0.5, 0.1, 0.1])


@pytest.mark.parametrize("loss", ["translation", "classifier", "self-recon", "cycle"])
def test_bf16_gives_nearly_the_fp32_gradient(data, copier, classifier, loss):
    results = []
    for choice in ("off", "on"):
        flags = [toy.only(loss), "--cpu-bf16", choice, "--style-classifier", classifier]
        task, model, criterion, batch = set_up(data, toy.HYBRID, *flags, checkpoint=copier)
        task.train_step(batch, model, criterion, type("Plain", (), {"backward": torch.Tensor.backward}), 0)
        results.append(torch.cat([weight.grad.flatten() for weight in model.parameters()]))
    assert not torch.equal(*results)
    assert torch.cosine_similarity(*results, dim=0) > 0.9


def test_copy_noise_changes_both_sides_alike_and_spares_the_difference():
    from fairseq_formality.criterions.copy_noise import add_copy_noise

    source, target = torch.tensor([[5, 6, 7, 8, 9, 10, 2, PAD]]), torch.tensor([[5, 6, 7, 8, 9, 11, 12, 2]])
    torch.manual_seed(0)
    new_source, new_target = add_copy_noise(source, target, 1.0, 1000)
    assert torch.equal(new_source[0, :2], new_target[0, :2]) and (new_source[0, :2] != source[0, :2]).all()
    assert torch.equal(new_source[0, 2:], source[0, 2:]) and torch.equal(new_target[0, 2:], target[0, 2:])
