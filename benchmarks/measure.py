"""Running and timing commands, in the folder that run.sh has set up."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    log: str


def run(command: str) -> Run:
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command.split(), stdout=out, stderr=err).pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        output, errors = out.read().decode(), err.read().decode()
    if status:
        raise SystemExit(f"{command}\n{errors}")
    return Run(seconds, usage.ru_maxrss / 1024, output, output + errors)


def write(name: str, lines: Iterable[str]) -> None:
    Path(name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")


def report(name: str, ours: float, theirs: float, unit: str) -> None:
    print(f"{name}\t{ours / theirs:.2f}", flush=True)
    note(f"{ours:,.2f} over {theirs:,.2f} {unit}")


def note(text: str) -> None:
    print(f"  {text}", file=sys.stderr, flush=True)


def stock_prepare(prefix: str, out: str) -> float:
    """Seconds for SentencePiece to encode PREFIX.{formal,informal}, and for fairseq-preprocess to binarize them."""
    encode = run(f"python -m spm_encode {prefix}")
    flags = "-s informal -t formal --srcdict dict.txt --joined-dictionary --workers 2"
    return encode.seconds + run(f"fairseq-preprocess {flags} --trainpref {prefix}.spm --destdir {out}").seconds
