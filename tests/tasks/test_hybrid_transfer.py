import subprocess
import sys

import pytest
import torch
import toy
from commands import (
    BIN,
    formality,
    generate,
    generate_log,
    hypotheses,
    set_up,
    spawn,
    train,
    training_words,
    weights,
    words,
    write,
)

from fairseq_formality import FormalityError


@pytest.mark.parametrize(
    ("kinds", "losses"),
    [
        (["pairs"], {"translation"}),
        (["labelled"], {"classifier", "self_recon", "cycle"}),
        (["pairs", "labelled"], {"translation", "classifier", "self_recon", "cycle"}),
    ],
)
def test_the_data_decides_which_losses_apply(data, classifier, tmp_path, kinds, losses):
    folder = toy.prepare(tmp_path, kinds, "--subwords", data)
    _, model, criterion, batch = set_up(folder, toy.HYBRID, "--style-classifier", classifier)
    assert set(criterion.losses(model, batch, {})) == losses


def test_a_resumed_run_ends_with_the_same_weights(data, classifier, tmp_path):
    flags = [
        toy.HYBRID,
        "--dropout 0.1 --decoding gumbel --anneal-updates 8 --style-noise 1 --style-classifier",
        classifier,
    ]
    whole = train(data, tmp_path / "whole", *flags, "--max-update 8")
    half = weights(train(data, tmp_path / "resumed", *flags, "--max-update 3"))
    resumed = weights(train(data, tmp_path / "resumed", *flags, "--max-update 8"))
    torch.testing.assert_close(resumed, weights(whole), rtol=0, atol=0)
    assert not torch.equal(half["decoder.layers.0.fc1.weight"], resumed["decoder.layers.0.fc1.weight"])


def test_a_stock_criterion_trains_on_the_pairs(data, rewriter):
    flags = toy.HYBRID.replace("--criterion hybrid_transfer", "--criterion label_smoothed_cross_entropy")
    _, model, criterion, batch = set_up(data, flags, checkpoint=rewriter)
    loss, tokens, _ = criterion(model, batch)
    assert loss / tokens < 0.2


# fairseq saves only rank 0's weights, so each rank runs through this to leave its own.
SAVING_RANK = """
import sys, torch
from fairseq.trainer import Trainer
from fairseq_cli.train import cli_main
out, step = sys.argv.pop(1), Trainer.train_step
def saving_step(trainer, *arguments):
    log = step(trainer, *arguments)
    weights = {name: value.data for name, value in trainer.get_model().named_parameters()}
    torch.save((trainer.get_num_updates(), weights), out)
    return log
Trainer.train_step = saving_step
cli_main()
"""


def test_two_processes_train_stop_and_resume_with_equal_weights(data, classifier, tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo" if sys.platform == "linux" else "lo0")
    ends = []
    for updates in (2, 4):
        flags = [toy.HYBRID, f"--max-update {updates} --anneal-updates 4 --style-classifier", classifier]
        flags += [
            "--ddp-backend legacy_ddp --distributed-backend gloo --distributed-no-spawn --distributed-world-size 2"
        ]
        flags += [f"--distributed-init-method file://{tmp_path}/meeting{updates}"]
        commands = [
            [
                BIN / "python",
                "-c",
                SAVING_RANK,
                tmp_path / f"rank{rank}.pt",
                *training_words(data, tmp_path, *flags, f"--distributed-rank {rank}"),
            ]
            for rank in (0, 1)
        ]
        ranks = [
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            for command in commands
        ]
        try:
            logs = [rank.communicate(timeout=200)[0] for rank in ranks]
        finally:
            for rank in ranks:
                rank.kill()
        assert [rank.returncode for rank in ranks] == [0, 0], logs
        assert all(f"train_{name}_loss" in logs[0] for name in ("translation", "classifier", "self_recon", "cycle"))
        assert ("Loaded checkpoint" in logs[0]) == (updates == 4)
        first, second = (torch.load(tmp_path / f"rank{rank}.pt") for rank in (0, 1))
        assert first[0] == second[0] == updates
        torch.testing.assert_close(first[1], second[1], rtol=0, atol=0)
        ends.append(first[1]["decoder.layers.0.fc1.weight"])
    assert not torch.equal(*ends)


def test_shards_are_disjoint_and_complete(data, rewriter, tmp_path):
    flags = "--target-style polite --batch-size 3 --required-batch-size-multiple 1"
    logs = [generate_log(data, rewriter, flags, f"--distributed-world-size 3 --distributed-rank {k}") for k in range(3)]
    shards = [list(hypotheses(log)) for log in logs]
    assert all(shards) and sorted(number for shard in shards for number in shard) == list(range(20))
    files = [tmp_path / f"{k}.log" for k in range(3)]
    for file, log in zip(files, logs, strict=True):
        file.write_text(log)
    collect = ["collect", "--data", data, "--target-style", "polite"]
    assert formality(*collect, *files).lines == generate(data, rewriter, flags)
    assert "every shard" in formality(*collect, *files[:2], status=2).err


def test_interactive_prints_ordinary_text_from_any_folder(data, rewriter, classifier, tmp_path):
    flags = "--user-dir fairseq_formality --task hybrid_transfer --target-style polite --filter-nbest --cpu"
    arguments = words(data, flags, "--path", rewriter, "--style-classifier", classifier)
    result = spawn("fairseq-interactive", *arguments, stdin="\ufeffcat owl bee yo\n\nfox ant yak yo\n", cwd=tmp_path)
    assert [hypotheses(result.out)[number] for number in (0, 2)] == ["cat owl bee please", "fox ant yak please"]


def test_a_mistake_is_one_line_with_no_traceback(data, tmp_path):
    result = spawn("fairseq-train", *training_words(data, tmp_path, toy.HYBRID, "--max-update 1"))
    assert result.status != 0 and "Traceback" not in result.err
    assert result.err.splitlines()[-1].startswith("formality: error: the classifier-guided loss")
    assert not list(tmp_path.glob("*.pt"))


def test_a_sentence_too_long_to_decode_is_named_not_dropped(data, rewriter, tmp_path):
    long = write(tmp_path / "long", ["cat yo", "cat " * 2000])
    formality(
        "prepare",
        "--out",
        tmp_path / "d",
        "--subwords",
        data,
        "--styles",
        "casual",
        "polite",
        "--test-labelled",
        f"casual={long}",
    )
    with pytest.raises(FormalityError, match="1 sentences are too long"):
        generate(tmp_path / "d", rewriter, "--target-style polite")


def test_decoding_needs_a_known_style(data, rewriter):
    with pytest.raises(FormalityError, match=r"unknown style 'rude'.*casual, polite"):
        generate(data, rewriter, "--target-style rude")
    with pytest.raises(FormalityError, match="needs --target-style"):
        generate(data, rewriter)
    with pytest.raises(FormalityError, match="need --style-classifier"):
        generate(data, rewriter, "--target-style polite --filter-nbest")


def test_an_unfit_classifier_stops_the_run(data, rewriter, tmp_path):
    files = [f"{style}={data.parent}/train.{style}" for style in ("casual", "polite")]
    formality("prepare", "--out", tmp_path / "data", "--labelled", *files)
    stranger = train(tmp_path / "data", tmp_path, toy.CNN, "--max-update 1")
    (tmp_path / "notes.pt").write_text("not a checkpoint")
    causes = {stranger: "another vocabulary", rewriter: "holds no classifier"}
    causes |= {tmp_path / "none.pt": "no such checkpoint", tmp_path / "notes.pt": "not a fairseq checkpoint"}
    for path, cause in causes.items():
        with pytest.raises(FormalityError, match=cause):
            set_up(data, toy.HYBRID, "--style-classifier", path)


def test_a_model_refuses_data_with_other_styles(rewriter, tmp_path):
    other = toy.prepare(tmp_path, ["pairs"], styles=("polite", "royal"))
    with pytest.raises(FormalityError, match="another vocabulary"):
        generate(other, rewriter, "--target-style polite")
