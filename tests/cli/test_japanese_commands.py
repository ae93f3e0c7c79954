import json
import shlex

import pytest
import yaml
from commands import ROOT, formality, refusal, spawn, write

DOCUMENT = """\
---
title: 設定する
---
# 設定を変更する

この機能は便利です。昨日買った本を読みます。
> 引用は常体のままだ。

```python
print("これは出力だ。")
```

    字下げしたコードだ。

彼は「もう帰る。」と言いました。次に設定を保存する
ボタンを押します。

ここだけ常体だ。
これは例外だ。 <!-- formality-disable-line -->
<!-- formality-disable-next-line -->
これも例外だ。

<!-- formality-disable -->
この範囲は例外だ。
<!-- formality-enable -->
最後に結果を書く。
"""


@pytest.fixture
def document(tmp_path):
    return write(tmp_path / "手順.md", DOCUMENT.splitlines())


def test_check_names_the_word_and_the_fix_and_raises_no_false_alarm(document):
    assert formality("check", "--style", "formal", document, status=1).lines == [
        f"{document}:18:5: 「常体だ」 is not formal; write 「常体です」",
        f"{document}:26:7: 「書く」 is not formal; write 「書きます」",
    ]


def test_check_takes_the_majority_of_each_file(tmp_path):
    plain, polite = write(tmp_path / "a", ["雨だ。風だ。", "雪です。"]), write(tmp_path / "b", ["雨です。", "風です。"])
    (finding,) = map(json.loads, formality("check", "--json", polite, plain, status=1).lines)
    assert finding == {
        "file": str(plain),
        "line": 2,
        "column": 1,
        "text": "雪です",
        "expected": "informal",
        "suggestion": "雪だ",
    }
    assert formality("check", polite).out == ""


def test_rewrite_changes_just_what_check_reports(document):
    expected = DOCUMENT.replace("ここだけ常体だ", "ここだけ常体です").replace("結果を書く", "結果を書きます")
    assert formality("rewrite", "--to", "formal", document).out == expected


def test_the_pre_commit_hook_runs_check(document):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert spawn(*shlex.split(hook["entry"]), document).status == 1


def test_label_json_gives_the_span_that_decided(tmp_path):
    record = json.loads(formality("label", "--json", write(tmp_path / "a", ["👍 花屋。 雨が降ります。"])).out)
    assert (record["label"], [each["label"] for each in record["sentences"]]) == ("formal", ["undecided", "formal"])
    assert record["sentences"][1]["evidence"] == {"start": 10, "end": 12, "text": "ます"}


def test_diff_marks_the_edits_and_shows_control_characters_as_pictures(tmp_path):
    diff = ["rewrite", "--to", "formal", "--diff", write(tmp_path / "a", ["\x1b[2J本を読む。"])]
    assert formality(*diff).out == "␛[2J本を読[-む-]{+みます+}。\n"
    assert formality(*diff, "--color", "always").out == "␛[2J本を読\x1b[31;9mむ\x1b[0m\x1b[32mみます\x1b[0m。\n"


def test_a_sentence_that_cannot_be_converted_is_left_alone_and_reported(tmp_path):
    result = formality("rewrite", "--to", "formal", "--json", write(tmp_path / "a", ["雨だ。二度と行くまい。"]))
    record = json.loads(result.out)
    assert (record["text"], record["reached"]) == ("雨です。二度と行くまい。", False)
    assert record["edits"] == [{"start": 1, "end": 2, "replacement": "です", "original": "だ"}]
    assert record["missed"] == [{"start": 3, "end": 11}] and "a:1:4: could not make this formal" in result.err


def test_mistakes_are_named(tmp_path):
    file = write(tmp_path / "a", ["雨だ。"])
    assert "unknown style 'polite'; choose formal or informal" in refusal("rewrite", "--to", "polite", file)
    assert "--in-place needs files" in refusal("rewrite", "--to", "formal", "--in-place")
    assert "is not a model folder" in refusal("rewrite", "--to", "formal", "--model", tmp_path, file)


@pytest.mark.parametrize(
    "command", ["--help", "label", "check", "rewrite --to formal", "rewrite --to formal --engine model"]
)
def test_no_torch_is_imported(command):
    code = "import sys, atexit; atexit.register(lambda: print('torch' in sys.modules))\n"
    code += "from fairseq_formality.cli import main; main()"
    result = spawn("python", "-c", code, *command.split(), stdin="雨だ。\n")
    assert (result.err, result.lines[-1]) == ("", "False")
