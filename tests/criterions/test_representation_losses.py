import pytest
import torch
import toy
from commands import set_up
from torch.nn import functional

from fairseq_formality.text.subwords import PAD

GUIDED = f"{toy.RECON} --criterion classifier_guided"


def plain_cross_entropy(model, batch):
    logits, _ = model(**batch["net_input"])
    return functional.cross_entropy(logits.transpose(1, 2), batch["target"], ignore_index=PAD, reduction="sum")


@pytest.mark.parametrize("criterion_name", ["classifier_guided", "joint_formality"])
def test_a_lambda_of_zero_is_plain_cross_entropy(bitext, criterion_name):
    _, model, criterion, batch = set_up(bitext, toy.RECON, "--criterion", criterion_name, "--formality-weight 0")
    torch.testing.assert_close(criterion(model, batch)[0], plain_cross_entropy(model, batch))


@pytest.mark.parametrize("criterion_name", ["classifier_guided", "joint_formality"])
def test_the_losses_are_weighted_by_one_less_lambda_and_lambda(bitext, joint, criterion_name):
    flags = ["--criterion", criterion_name, "--formality-weight 0.75 --style-classifier", joint]
    _, model, criterion, batch = set_up(bitext, toy.RECON, *flags)
    total, _, log = criterion(model, batch)
    assert log["formality_loss"] > 0
    torch.testing.assert_close(total, 0.25 * plain_cross_entropy(model, batch) + 0.75 * log["formality_loss"])


@pytest.mark.parametrize("decoding", ["soft", "gumbel"])
@pytest.mark.parametrize(("augmentation", "start"), [("additive", 0), ("multiplicative", 1)])
def test_the_classifier_loss_reaches_encoder_decoder_and_every_style_vector(
    bitext, joint, decoding, augmentation, start
):
    flags = ["--formality-weight 1 --formality-aug", augmentation, "--decoding", decoding, "--style-classifier", joint]
    task, model, criterion, batch = set_up(bitext, GUIDED, *flags)
    vectors = model.encoder.augmentation.vectors
    assert (vectors == start).all()
    criterion.losses(model, batch, {})["formality"].backward()
    assert model.encoder.layers[0].fc1.weight.grad.abs().sum() > 0
    assert model.decoder.layers[0].fc1.weight.grad.abs().sum() > 0
    assert len(vectors) == 3 and (model.encoder.augmentation.change.grad.abs().sum(1) > 0).all()
    assert all(weight.grad is None for weight in task.classifier.parameters())


def test_the_cnn_can_guide_too(data, classifier):
    _, model, criterion, batch = set_up(data, GUIDED, "--style-classifier", classifier)
    criterion.losses(model, batch, {})["formality"].backward()
    assert model.decoder.layers[0].fc1.weight.grad.abs().sum() > 0


def test_the_head_reads_the_encoder_before_augmentation(bitext):
    _, model, criterion, batch = set_up(bitext, toy.RECON, "--criterion joint_formality --formality-aug additive")
    before = criterion.losses(model, batch, {})
    torch.nn.init.normal_(model.encoder.augmentation.change)
    after = criterion.losses(model, batch, {})
    assert after["formality"] == before["formality"] and after["sequence"] != before["sequence"]


def test_a_round_trip_sums_both_legs_and_the_second_reads_the_reference(bitext):
    task, model, criterion, batch = set_up(bitext, GUIDED, "--base-task round_trip --formality-weight 0")
    assert task.dictionary.string(batch["net_input"]["src_tokens"][0]) == toy.translations("train")[0]
    legs = plain_cross_entropy(model, batch) + plain_cross_entropy(model.first_leg, batch["first_leg"])
    torch.testing.assert_close(criterion(model, batch)[0], legs)


def test_the_augmentation_gets_the_classifiers_verdict_not_the_label(bitext, joint):
    task, _, _, batch = set_up(bitext, GUIDED, "--formality-aug additive --style-classifier", joint)
    truth = batch["label"]
    batch["label"] = batch["net_input"]["style"] = (truth + 1) % 3
    assert torch.equal(task.conditioned(batch)["net_input"]["style"], truth)


def test_the_joint_accuracy_is_averaged_over_styles(bitext):
    from fairseq import metrics

    _, model, criterion, batch = set_up(bitext, toy.RECON, "--criterion joint_formality")
    model.style_head.bias.data[0] = 1000
    batch["label"] = torch.tensor([0] * (batch["nsentences"] - 1) + [1])
    with metrics.aggregate(new_root=True) as meters:
        criterion.reduce_metrics([criterion(model, batch)[2]])
        assert meters.get_smoothed_value("accuracy") == 50
