import pytest
import torch
import toy
from commands import formality, generate, generate_log, hypotheses, set_up, spawn, train, words, write

from fairseq_formality import FormalityError, Rewriter

TASK = "--task formality_recon"
PLAIN = f"{toy.RECON} --criterion classifier_guided --formality-weight 0"
STYLED = [line for style in toy.ENDINGS for line in toy.sentences("test", style)]


@pytest.fixture(scope="module", params=["additive", "multiplicative"])
def switch(request, bitext, tmp_path_factory):
    flags = f"--base-task translation --formality-aug {request.param} {toy.steps(250)}"
    return train(bitext, tmp_path_factory.mktemp("switch"), PLAIN, flags)


@pytest.fixture(scope="module")
def outwards(bitext, tmp_path_factory):
    flags = f"--base-task translation --source-lang toy {toy.steps(250)}"
    return train(bitext, tmp_path_factory.mktemp("outwards"), PLAIN, flags)


def test_the_joint_model_reconstructs_and_classifies(bitext, joint, tmp_path):
    log = write(tmp_path / "log", [generate_log(bitext, joint, TASK)])
    assert (
        toy.share_equal(formality("collect", log, "--data", bitext, "--base-task", "reconstruction").lines, STYLED)
        >= 0.9
    )
    result = spawn(
        "fairseq-validate",
        *words(bitext, TASK, "--user-dir fairseq_formality --batch-size 8 --log-format json --path", joint),
    )
    assert '"valid_accuracy": "100"' in result.out + result.err


@pytest.mark.parametrize("style", toy.ENDINGS)
def test_the_switch_translates_into_each_of_three_styles(bitext, switch, joint, style):
    outputs = generate(bitext, switch, TASK, "--target-style", style, "--filter-nbest --style-classifier", joint)
    assert toy.share_equal(outputs, toy.sentences("test", style) * 3) >= 0.85


def test_the_switch_needs_a_target_style(bitext, switch, joint):
    with pytest.raises(FormalityError, match="needs --target-style"):
        generate(bitext, switch, TASK, "--style-classifier", joint)


def test_the_augmentation_folds_into_an_exported_model(bitext, switch, tmp_path):
    formality("export", "--data", bitext, "--checkpoint", switch, "--out", tmp_path / "model")
    exported = Rewriter(tmp_path / "model", precision="fp32", beam=1)
    for style in toy.ENDINGS:
        expected = generate(bitext, switch, TASK, "--beam 1 --target-style", style)[:20]
        assert exported.rewrite(toy.translations("test"), style) == expected


def test_source_lang_turns_translation_round(bitext, outwards):
    assert toy.share_equal(generate(bitext, outwards, TASK), toy.translations("test") * 3) >= 0.85


def test_a_round_trip_keeps_the_style_that_the_pivot_lacks(bitext, switch, outwards, joint, tmp_path):
    kind = torch.load(switch)["cfg"]["model"].formality_aug
    flags = ["--base-task round_trip --criterion classifier_guided --max-update 3 --lr 1e-4 --formality-aug", kind]
    starts = ["--finetune-from-model", switch, "--first-leg-from", outwards, "--style-classifier", joint]
    model = train(bitext, tmp_path, toy.RECON, *flags, *starts)
    assert toy.share_equal(generate(bitext, model, TASK, "--style-classifier", joint), STYLED) >= 0.8
    assert toy.share_in("royal", generate(bitext, model, TASK, "--target-style royal")) >= 0.9


def test_interactive_translates_with_the_switch(bitext, joint, tmp_path):
    model = train(bitext, tmp_path, PLAIN, f"--base-task translation --style-tag {toy.steps(250)}")
    flags = words(bitext, TASK, "--user-dir fairseq_formality --target-style royal --greedy-first --path", model)
    result = spawn("fairseq-interactive", *flags, "--style-classifier", joint, stdin="neko inu ari\n")
    assert hypotheses(result.out) == {0: "cat dog ant sire"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--criterion classifier_guided", "need --style-classifier"),
        ("--criterion classifier_guided --formality-weight 2", "between 0 and 1"),
        ("--criterion classifier_guided --base-task translation --source-lang toy", "no classifier can judge"),
        ("--criterion cross_entropy --base-task round_trip", "needs --criterion classifier_guided"),
        ("--criterion joint_formality --style-tag", "give the label away"),
        ("--criterion hybrid_transfer", "goes with --task hybrid_transfer"),
        ("--base-task translation --source-lang de --target-lang fr", "must be the --language"),
    ],
)
def test_options_that_cannot_work_are_refused(bitext, flags, cause):
    with pytest.raises(FormalityError, match=cause):
        set_up(bitext, toy.RECON, flags)
