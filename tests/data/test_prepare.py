import json
import os
import shutil

import pytest
import toy
from commands import formality, refusal, write

from fairseq_formality.data.datasets import Column
from fairseq_formality.data.folder import DataFolder


def stored(path, split, kind, side=0):
    """Read back by fairseq's own loader."""
    folder = DataFolder.open(path)
    tokens, styles = Column.load(folder, split, kind, side).tensors()
    return [
        (folder.styles[style], folder.subwords.decode(row)) for row, style in zip(tokens.tolist(), styles, strict=True)
    ]


def pairs(folder, first, second, name="train"):
    return [f"a={write(folder / f'{name}.a', first)}", f"b={write(folder / f'{name}.b', second)}"]


def test_duplicates_blanks_overlap_and_long_lines_are_dropped_and_counted(tmp_path):
    train = pairs(tmp_path, ["one", "one", "", "held", "x y " * 99, "two"], ["1", "1", "blank", "h", "long", "2"])
    held = pairs(tmp_path, ["held"], ["other"], "valid")
    report = formality(
        "prepare", "--out", tmp_path / "d", "--pairs", *train, "--valid-pairs", *held, "--max-length", 20
    )
    assert report.lines[0] == "train pairs: kept 2; dropped 1 blank, 1 duplicate, 1 in valid or test, 1 too long"
    assert stored(tmp_path / "d", "train", "pairs", 1) == [("b", "1"), ("b", "2")]


def test_text_that_looks_like_machinery_stays_text_and_in_line(tmp_path):
    odd = ["<to_a> x", "<unk></s>", "a▁b", "tab\tnul\x00", "line\u2028feed\x0cform\rend", " ｶﾞ①  "]
    held = pairs(tmp_path, odd, list("123456"), "test")
    formality(
        "prepare", "--out", tmp_path / "d", "--pairs", *pairs(tmp_path, ["p", "q"], ["r", "s"]), "--test-pairs", *held
    )
    assert stored(tmp_path / "d", "test", "pairs") == [("a", text) for text in odd]


def test_the_rules_label_japanese_and_make_pairs(tmp_path):
    file = write(tmp_path / "raw", ["本を読みます。雨だ。", "駅前の花屋"])
    flags = [
        "--unlabelled",
        file,
        "--language",
        "ja",
        "--rule-pairs",
        "--valid-labelled",
        f"formal={write(tmp_path / 'v', ['風です。'])}",
    ]
    assert "1 undecided" in formality("prepare", "--out", tmp_path / "d", *flags).out
    assert stored(tmp_path / "d", "train", "labelled") == [("formal", "本を読みます。"), ("informal", "雨だ。")]
    assert stored(tmp_path / "d", "train", "rule_pairs", 1) == [("informal", "本を読む。"), ("informal", "雨だ。")]


def test_collect_joins_split_sentences_into_their_lines(data, tmp_path):
    file = write(tmp_path / "test", [" 雨だ。　風だ。", "", "雪だ"])
    flags = ["--subwords", data, "--language", "ja", "--styles", "a", "b", "--test-labelled", f"a={file}"]
    formality("prepare", "--out", tmp_path / "d", *flags)
    log = write(tmp_path / "log", ["D-2\t-1\tthird\tone", "D-0\t-1\tfirst", "D-0\t-2\tworse", "D-1\t-1\tsecond"])
    assert formality("collect", log, "--data", tmp_path / "d", "--target-style", "b").lines == [
        " first　second",
        "",
        "third\tone",
    ]


def test_pseudo_labelling_keeps_only_what_the_classifier_is_sure_of(data, model_folder, tmp_path):
    raw = write(tmp_path / "raw", ["cat owl yo", "cat owl", "fox bee please"])
    flags = [
        "--subwords",
        data,
        "--labeller",
        model_folder,
        "--valid-labelled",
        f"casual={write(tmp_path / 'v', ['ant yo'])}",
    ]
    assert "kept 2; dropped 1 unsure" in formality("prepare", "--out", tmp_path / "d", "--unlabelled", raw, *flags).out
    assert stored(tmp_path / "d", "train", "labelled") == [("casual", "cat owl yo"), ("polite", "fox bee please")]


def test_workers_change_nothing(data, tmp_path):
    raw = write(tmp_path / "raw", [f"{number}冊の本を読みます。雨だ。" for number in range(10_000)])
    for workers in (1, 2):
        flags = ["--unlabelled", raw, "--language", "ja", "--subwords", data, "--workers", workers]
        formality("prepare", "--out", tmp_path / str(workers), *flags)
    assert all(file.read_bytes() == (tmp_path / "2" / file.name).read_bytes() for file in (tmp_path / "1").iterdir())


def test_unequal_files_stop_the_run_and_leave_nothing(tmp_path):
    message = refusal("prepare", "--out", tmp_path / "d", "--pairs", *pairs(tmp_path, ["x"] * 1000, ["y"] * 998))
    assert "train.a has 1,000 lines but" in message and "train.b has 998" in message
    assert sorted(os.listdir(tmp_path)) == ["train.a", "train.b"]


def test_an_interrupted_run_leaves_the_old_folder_whole(data, tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    out = shutil.copytree(data, tmp_path / "out" / "d")
    monkeypatch.setattr(DataFolder, "write_lines", interrupt)
    formality("prepare", "--out", out, "--overwrite", "--pairs", *pairs(tmp_path, ["p", "q"], ["r", "s"]), status=130)
    assert os.listdir(out.parent) == ["d"]
    assert all(file.read_bytes() == (out / file.name).read_bytes() for file in data.iterdir())


def test_nothing_of_the_users_is_overwritten(data, tmp_path):
    command = ["prepare", "--pairs", *pairs(tmp_path, ["p", "q"], ["r", "s"]), "--out"]
    assert "holds other files" in refusal(*command, tmp_path, "--overwrite")
    out = shutil.copytree(data, tmp_path / "d")
    mine = [write(out / name, ["mine"]) for name in ("notes.txt", "pytorch_model.bin", "mine.safetensors")]
    assert "pass --overwrite" in refusal(*command, out)
    formality(*command, out, "--overwrite")
    assert [file.read_text() for file in mine] == ["mine\n"] * 3 and not list(out.glob("*.labelled.*"))


def test_a_newer_folder_is_refused_by_name(data, tmp_path):
    out = shutil.copytree(data, tmp_path / "d")
    (out / "data.json").write_text(json.dumps({"format_version": 7}))
    assert "format version 7" in refusal("collect", "--data", out, "--target-style", "polite")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "no input"),
        (["--labelled", "a=FILE"], "only the style 'a'"),
        (["--labelled", "a=FILE", "--styles", "b", "c"], "unknown style 'a'"),
        (["--unlabelled", "FILE"], "--language ja"),
        (["--pairs", "a=FILE", "a=FILE"], "name two styles"),
        (["--translations", "FILE", "FILE"], "STYLE=FILE"),
    ],
)
def test_mistakes_are_named(tmp_path, flags, cause):
    file = str(write(tmp_path / "a", toy.NOUNS))
    assert cause in refusal("prepare", "--out", tmp_path / "d", *(flag.replace("FILE", file) for flag in flags))
