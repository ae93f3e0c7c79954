import json
import os
import pickle
import shutil
import subprocess

import pytest
import torch
import toy
from commands import BIN, formality, generate, refusal, train, write

from fairseq_formality import Rewriter, rewrite
from fairseq_formality.rewriting.model_folder import SHIPPED

CASUAL = toy.sentences("test", "casual")


def test_an_fp32_export_prints_fairseqs_greedy_output(data, copier, tmp_path):
    formality("export", "--data", data, "--checkpoint", copier, "--out", tmp_path / "model")
    expected = generate(data, copier, "--target-style polite --beam 1")
    assert Rewriter(tmp_path / "model", precision="fp32", beam=1).rewrite(CASUAL, "polite") == expected


def test_int8_does_not_overflow_on_a_cpu_without_vnni(data, copier, tmp_path):
    formality("export", "--data", data, "--checkpoint", copier, "--out", tmp_path / "model")
    command = ["rewrite", "--to", "polite", "--beam", "1", "--model", tmp_path / "model", write(tmp_path / "a", CASUAL)]
    without_vnni = ["ONEDNN_MAX_CPU_ISA=AVX2", "CT2_USE_MKL=0", BIN / "formality"]
    printed = subprocess.run(["env", *without_vnni, *command], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == formality(*command, "--precision", "fp32").lines


def test_any_language_is_rewritten_line_for_line(model_folder, tmp_path):
    lines = ["  cat owl bee yo", "", "fox ant please", "cat " * 300 + "yo"]
    result = formality("rewrite", "--to", "polite", "--model", model_folder, write(tmp_path / "a", lines))
    assert result.lines == ["  cat owl bee please", *lines[1:]]
    assert "a:4:1: could not make this polite" in result.err


def test_the_filter_runs_on_an_export(data, copier, classifier, tmp_path):
    formality(
        "export", "--data", data, "--checkpoint", copier, "--style-classifier", classifier, "--out", tmp_path / "m"
    )
    assert not any(result.reached for result in Rewriter(tmp_path / "m", beam=1).explain(CASUAL, "polite"))
    assert toy.share_in("polite", Rewriter(tmp_path / "m", beam=5).rewrite(CASUAL, "polite")) >= 0.7


def test_a_stream_reads_no_further_than_one_batch(model_folder):
    def endless():
        while True:
            yield "cat owl bee yo\r\n"

    assert next(Rewriter(model_folder).stream(endless(), "polite")) == "cat owl bee please\r\n"


def test_an_unpacked_folder_decodes_and_fine_tunes(data, rewriter, model_folder, tmp_path):
    formality("unpack", "--model", model_folder, "--out", tmp_path / "u")
    flags = ["--target-style polite --filter-nbest --style-classifier", tmp_path / "u/classifier.pt"]
    expected = generate(data, rewriter, *flags)
    assert generate(data, tmp_path / "u/model.pt", *flags) == expected
    start = ["--finetune-from-model", tmp_path / "u/model.pt", "--style-classifier", tmp_path / "u/classifier.pt"]
    assert generate(data, train(data, tmp_path, toy.HYBRID, *start, "--max-update 1 --lr 1e-6"), *flags) == expected


def test_a_classifier_alone_labels_but_does_not_rewrite(data, classifier, tmp_path):
    formality("export", "--data", data, "--style-classifier", classifier, "--out", tmp_path / "m")
    file = write(tmp_path / "a", ["cat owl yo", " ", "cat owl please"])
    assert formality("label", "--model", tmp_path / "m", file).lines == ["casual", "undecided", "polite"]
    assert "holds only a classifier" in refusal("rewrite", "--to", "polite", "--model", tmp_path / "m", file)


def test_what_cannot_be_exported_is_refused_and_leaves_nothing(data, tmp_path):
    model = train(data, tmp_path / "c", toy.HYBRID, toy.only("translation"), "--max-update 1 --encoder-learned-pos")
    assert "cannot hold" in refusal("export", "--data", data, "--checkpoint", model, "--out", tmp_path / "m")
    assert os.listdir(tmp_path) == ["c"]


def test_a_newer_or_damaged_folder_is_refused_by_name(model_folder, tmp_path):
    copy = shutil.copytree(model_folder, tmp_path / "m")
    command = ["label", "--model", copy, write(tmp_path / "a", ["cat yo"])]
    (copy / "classifier.safetensors").write_bytes(b"short")
    assert "classifier.safetensors is missing or damaged" in refusal(*command)
    (copy / "model.json").write_text(json.dumps({"format_version": 2}))
    assert "format version 2" in refusal(*command)


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_loading_a_checkpoint_runs_no_code_from_it(data, tmp_path):
    torch.save({"model": Payload(tmp_path / "ran")}, tmp_path / "bad.pt")
    assert "unsafe to load" in refusal(
        "export", "--data", data, "--checkpoint", tmp_path / "bad.pt", "--out", tmp_path / "m"
    )
    with pytest.raises(pickle.UnpicklingError):
        generate(data, tmp_path / "bad.pt", "--target-style polite")
    assert not (tmp_path / "ran").exists()


def test_the_shipped_model_is_small_and_has_a_card():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 15_000_000
    assert "CC BY-SA 4.0" in (SHIPPED / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("plain", "polite"),
    [
        ("鷺ノ宮の髙橋さんは ＰＣ を 12,345 台も買った🎉", "鷺ノ宮の髙橋さんは ＰＣ を 12,345 台も買いました🎉"),
        ("母は「もう寝る。」と言った。", "母は「もう寝る。」と言いました。"),
        ("<b>{name}</b>は https://example.com/?q=1 を読む。", "<b>{name}</b>は https://example.com/?q=1 を読みます。"),
        (
            "とても長い話が続いて、" * 200 + "ようやく終わった。",
            "とても長い話が続いて、" * 200 + "ようやく終わりました。",
        ),
    ],
    ids=["names", "quotation", "markup", "long"],
)
def test_the_shipped_model_changes_only_the_style(plain, polite):
    assert rewrite([plain, polite], "formal", engine="model") == [polite, polite]
    assert rewrite([plain, polite], "informal", engine="model") == [plain, plain]
