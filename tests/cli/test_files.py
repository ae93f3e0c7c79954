"""Files as people save them, in every command that reads text."""

import os
import signal
import subprocess
from unicodedata import normalize

import pytest
from commands import BIN, formality, refusal, spawn, write

from fairseq_formality.rewriting.model_folder import SHIPPED
from fairseq_formality.text.lines import MAX_LINE_LENGTH

TEXT = "雨が降る。\n\n傘を持ちます。駅まで歩きます。\n本だ。\n"
SAVED = {
    "bom": (("\ufeff" + TEXT).encode(), "utf-8"),
    "crlf": (TEXT.replace("\n", "\r\n").encode(), "utf-8"),
    "no final newline": (TEXT[:-1].encode(), "utf-8"),
    "cp932": (TEXT.encode("cp932"), "cp932"),
    "utf-16": (TEXT.replace("\n", "\r\n").encode("utf-16"), "utf-16"),
}


def printed(*command, status=0):
    def run(file, encoding):
        out = formality(*(file if word is ... else word for word in command), "--encoding", encoding, status=status).out
        return out.replace(str(file), "FILE").replace("\r", "").replace("\ufeff", "").strip()

    return run


def prepared(file, encoding):
    flags = ["--unlabelled", file, "--language", "ja", "--test-labelled", f"formal={file}", "--encoding", encoding]
    other = file.with_name("other")
    other.write_bytes("別の文だ。\n別の文です。\n三つ目の文です。\n".encode(encoding))
    formality("prepare", "--out", file.with_name("データ 1"), *flags, "--unlabelled", other)
    return {path.name: path.read_bytes() for path in file.with_name("データ 1").iterdir()}


def embedded(file, encoding):
    formality("embed", file, "--out", file.with_name("out.npy"), "--encoding", encoding)
    return file.with_name("out.npy").read_bytes()


COMMANDS = {
    "label": printed("label", "--json", ...),
    "label by model": printed("label", "--model", SHIPPED, ...),
    "rewrite": printed("rewrite", "--to", "formal", ...),
    "check": printed("check", "--style", "formal", ..., status=1),
    "score": printed("score", "--target-style", "formal", "--reference", ..., ...),
    "prepare": prepared,
    "embed": embedded,
}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("saved", SAVED)
def test_the_result_is_that_of_a_clean_file(tmp_path, command, saved):
    results = []
    for name, (content, encoding) in (("clean", (TEXT.encode(), "utf-8")), ("私の 原稿", SAVED[saved])):
        (tmp_path / name).mkdir()
        (tmp_path / name / "文 書.txt").write_bytes(content)
        results.append(COMMANDS[command](tmp_path / name / "文 書.txt", encoding))
    assert results[0] and results[0] == results[1]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("encoding", "line"), [("cp932", 2), ("utf-16", 1)])
def test_another_encoding_is_named_with_the_file_the_line_and_the_flag(tmp_path, command, encoding, line):
    (tmp_path / "a.txt").write_bytes(f"title\n{TEXT}".encode(encoding))
    with pytest.raises(AssertionError, match=rf"a\.txt:{line}: not valid utf-8.*--encoding"):
        COMMANDS[command](tmp_path / "a.txt", "utf-8")


@pytest.mark.parametrize("saved", SAVED)
def test_in_place_keeps_the_encoding_the_mark_and_the_line_ends(tmp_path, saved):
    content, encoding = SAVED[saved]
    file = tmp_path / "a.txt"
    file.write_bytes(content)
    file.chmod(0o640)
    formality("rewrite", "--to", "formal", "--in-place", file, "--encoding", encoding)
    expected = content.decode(encoding).replace("降る", "降ります").replace("本だ", "本です").encode(encoding)
    assert (file.read_bytes(), file.stat().st_mode & 0o777, os.listdir(tmp_path)) == (expected, 0o640, ["a.txt"])


def test_in_place_leaves_a_file_whole_when_a_later_line_is_bad(tmp_path):
    content = TEXT.encode() * 2000 + b"\xff\n"
    (tmp_path / "a").write_bytes(content)
    assert "a:8001" in refusal("rewrite", "--to", "formal", "--in-place", tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == content and os.listdir(tmp_path) == ["a"]


def test_only_a_line_feed_ends_a_line(tmp_path):
    file = write(tmp_path / "a", ["雨だ。\u2028風だ。\x0c\x0b\x1c\x85\x00\r雪だ。", "晴れです。"])
    assert formality("label", file).lines == ["informal", "formal"]
    assert (
        formality("rewrite", "--to", "formal", file).lines[0] == "雨です。\u2028風です。\x0c\x0b\x1c\x85\x00\r雪です。"
    )


def test_blank_lines_after_the_text_do_not_put_parallel_files_out_of_step(tmp_path):
    plain, polite = ["雨が降る。", "", "風が吹く。", "本だ。"], ["雨が降ります。", "", "風が吹きます。", "本です。"]
    results = []
    for name, ending in (("clean", []), ("padded", ["", " 　"])):
        first, second = write(tmp_path / "a", plain + ending), write(tmp_path / "b", polite)
        formality("prepare", "--out", tmp_path / name, "--pairs", f"informal={first}", f"formal={second}")
        folder = {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}
        results.append((folder, formality("score", first, "--reference", second).out))
    assert results[0] == results[1]
    write(first, [*plain[1:], "", ""])  # a line is missing, and blank ones must not hide that
    assert "a has 3 lines but" in refusal("score", first, "--reference", second)


def test_bare_carriage_returns_are_named(tmp_path):
    (tmp_path / "a").write_bytes(TEXT.replace("\n", "\r").encode())
    assert "bare CR" in refusal("label", tmp_path / "a")


def test_decomposed_kana_are_read_as_letters_and_stay_as_they_were(tmp_path):
    file = write(tmp_path / "a", [normalize("NFD", "ガラスのコップです。海で泳ぐ。")])
    assert (
        formality("rewrite", "--to", "formal", file).out
        == normalize("NFD", "ガラスのコップです。海で泳") + "ぎます。\n"
    )
    assert formality("rewrite", "--to", "informal", file).out == normalize("NFD", "ガラスのコップ") + "だ" + normalize(
        "NFD", "。海で泳ぐ。\n"
    )
    assert ":1:17: 「泳ぐ」" in formality("check", "--style", "formal", file, status=1).out
    assert '"evidence": {"start": 9, "end": 12' in formality("label", "--json", file).out


def test_a_line_over_the_limit_is_refused(tmp_path):
    assert "a:2: longer than 100,000" in refusal("label", write(tmp_path / "a", ["雨", "雨" * (MAX_LINE_LENGTH + 1)]))


def test_a_missing_file_or_a_folder_is_one_line(tmp_path):
    assert refusal("label", tmp_path / "none") == f"formality: error: {tmp_path / 'none'}: No such file or directory\n"
    assert "directory" in refusal("check", tmp_path)


def test_a_c_locale(tmp_path):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert spawn("formality", "rewrite", "--to", "formal", stdin="雨だ。\n", env=environment).out == "雨です。\n"
    result = spawn("formality", "check", "--style", "formal", write(tmp_path / "雨.txt", ["雨だ。"]), env=environment)
    assert "雨.txt:1:1: 「雨だ」" in result.out


def start(*arguments):
    pipe = subprocess.PIPE
    return subprocess.Popen([BIN / "formality", *arguments], stdin=pipe, stdout=pipe, stderr=pipe)


def test_a_closed_pipe_ends_quietly(tmp_path):
    with start("label", write(tmp_path / "a", ["雨だ。"] * 50_000)) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_ends_quietly():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
    with start("label") as process:
        signal.signal(signal.SIGINT, previous)
        process.stdin.write("雨だ。\n".encode())
        process.stdin.flush()
        assert process.stdout.readline() == b"informal\n"
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
