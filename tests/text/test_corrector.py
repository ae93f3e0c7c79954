import shlex
import sys

import pytest
from commands import formality, generate_log, refusal, write


def program(code):
    return shlex.join([sys.executable, "-X", "utf8", "-c", f"import sys; text = sys.stdin.read(); {code}"])


FAULTS = [
    (program("sys.exit(3)"), "status 3"),
    (program("print(text)"), "lines but wrote"),
    (program("sys.stdout.buffer.write(bytes([255]))"), "failed"),
]


def test_rewrite_corrects_prose_but_not_code_or_kept_phrases(tmp_path):
    file = write(tmp_path / "a.txt", ["猫だ。", "", "`猫`と黒猫と猫だ。", "```", "猫", "```"])
    flags = [
        "--keep",
        write(tmp_path / "keep", ["黒猫"]),
        "--gec-command",
        program("print(text.replace('猫', '犬'), end='')"),
    ]
    assert formality("rewrite", "--to", "formal", file, *flags).lines == [
        "犬です。",
        "",
        "`猫`と黒猫と犬です。",
        "```",
        "猫",
        "```",
    ]


@pytest.mark.parametrize(("command", "cause"), FAULTS)
def test_a_failure_is_an_error_that_keeps_the_uncorrected_output(data, rewriter, tmp_path, command, cause):
    result = formality(
        "rewrite", "--to", "formal", write(tmp_path / "a", ["猫だ。"]), "--gec-command", command, status=2
    )
    assert result.out == "猫です。\n" and cause in result.err
    collect = ["collect", write(tmp_path / "log", [generate_log(data, rewriter, "--target-style polite")])]
    collect += ["--data", data, "--target-style", "polite"]
    assert formality(*collect, "--gec-command", command, status=2).out == formality(*collect).out != ""


def test_no_shell_runs_the_command(tmp_path):
    file, command = write(tmp_path / "a", ["猫だ。"]), program("print(*sys.argv[1:])") + " $HOME ; ls"
    assert formality("rewrite", "--to", "formal", file, "--gec-command", command).out == "$HOME ; ls\n"
    assert "no such program" in refusal("rewrite", "--to", "formal", file, "--gec-command", "no-such-corrector")
