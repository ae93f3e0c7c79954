import numpy as np
import pytest
import toy
from commands import ROOT, formality, refusal, spawn, weights, write

from fairseq_formality import embed

TEXTS = ["cat owl bee fox yo", "", "ant please", "elk yak sire"]


def test_the_vectors_are_those_that_the_joint_head_classifies(bitext, joint, tmp_path):
    formality(
        "embed", write(tmp_path / "a", TEXTS), "--checkpoint", joint, "--data", bitext, "--out", tmp_path / "v.npy"
    )
    vectors, head = np.load(tmp_path / "v.npy"), weights(joint)
    assert vectors.shape == (4, 48) and vectors.dtype == np.float32
    logits = vectors @ head["style_head.weight"].numpy().T + head["style_head.bias"].numpy()
    assert logits.argmax(1)[[0, 2, 3]].tolist() == [0, 1, 2]
    np.testing.assert_allclose(embed(TEXTS[2], checkpoint=joint, data=bitext), vectors[2], atol=1e-5)
    formality("export", "--data", bitext, "--checkpoint", joint, "--out", tmp_path / "m")
    np.testing.assert_allclose(embed(TEXTS, model=tmp_path / "m"), vectors, atol=0.02)


def test_a_line_that_is_too_long_is_refused_not_cut(model_folder, tmp_path):
    file = write(tmp_path / "a", ["cat", "cat " * 2000])
    assert "line 2 has" in refusal("embed", file, "--model", model_folder, "--out", tmp_path / "v.npy")
    assert not (tmp_path / "v.npy").exists()


def test_a_command_that_imports_fairseq_lets_no_library_chatter(tmp_path):
    program = """import logging, sys
from fairseq_formality.cli import main
status = main(sys.argv[1:])
logging.getLogger("library").info("chatter")
print(status, "fairseq" in sys.modules)"""
    command = ["embed", write(tmp_path / "a", ["cat"]), "--model", ROOT / "tests/released/v1/model"]
    done = spawn("python", "-c", program, *command, "--out", tmp_path / "v.npy")
    assert done.lines[-1] == "0 True" and "INFO" not in done.err


def test_a_probe_on_a_pretrained_encoder_in_a_folder(pretrained, bitext):
    size = {"hidden_size": 48, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    bert = pretrained("BertModel", **size, initializer_range=0.1)
    assert embed(["cat", "cat owl bee"], pretrained=str(bert))[0] == pytest.approx(
        embed("cat", pretrained=str(bert)), abs=1e-5
    )
    train, test = ([f"{style}={bitext.parent}/{split}.{style}" for style in toy.ENDINGS] for split in ("train", "test"))
    command = ["probe", "--labelled", *train, "--test-labelled", *test, "--pretrained"]
    assert float(formality(*command, bert).lines[1].split("\t")[2]) > 80
    assert "cannot load the model" in refusal(*command, bitext)
