"""Runs each page's `sh` and `python` blocks, in order. `bash` blocks install, or start a recipe or a cluster."""

import os
import re
import shlex
import subprocess

import pytest
import toy
from commands import BIN, ROOT, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHORT_TRAINING = """
fairseq-train() {
  case "$*" in *style_cnn*) size= ;; *) size="--encoder-embed-dim 16 --encoder-ffn-embed-dim 16" ;; esac
  command fairseq-train "$@" --max-update 2 --num-workers 0 $size
}
"""


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", filter(blocks, PAGES), ids=lambda page: page.name)
def test_the_commands_on_a_page_run(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for style in ("casual", "polite"):
        write(tmp_path / f"{style}.txt", toy.sentences("train", style))
    write(tmp_path / "try.txt", toy.sentences("test", "casual")[:2])
    steps = [code if language == "sh" else f"python -c {shlex.quote(code)}" for language, code in blocks(page)]
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-e", "-o", "pipefail", "-c", "\n".join([SHORT_TRAINING, *steps])]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=500)
    assert done.returncode == 0, done.stderr[-3000:]


@pytest.mark.parametrize(
    "page", [*PAGES, *ROOT.glob("examples/*/README.md")], ids=lambda page: page.parent.name + page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
