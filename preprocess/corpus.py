"""What the corpus scripts share: their command line, and writing lines."""

import argparse
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from fairseq_formality.text.lines import read_texts


def folders(description: str | None) -> tuple[Path, Path]:
    """The corpus's folder, and the folder to write into."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    if not args.corpus.is_dir():
        parser.error(f"{args.corpus} is not a folder; docs/corpora.md says where to get the corpus")
    return args.corpus, args.out


def write(path: Path, lines: Iterable[str]) -> None:
    """One line for each item; a line break inside an item becomes a space."""
    text = "".join(" ".join(line.splitlines()).strip() + "\n" for line in lines)
    if not text:
        raise SystemExit(f"found no text for {path}; docs/corpora.md gives the layouts that are read")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def lines_of(corpus: Path, pattern: str) -> list[str]:
    return [line for file in sorted(corpus.glob(pattern)) for line in read_texts(file)]


def utterances(corpus: Path) -> Iterator[str]:
    """A chat corpus, from `utterances*.txt` or else from the publishers' one JSON file for each dialogue."""
    if lines := lines_of(corpus, "utterances*.txt"):
        yield from lines
        return
    for file in sorted(corpus.rglob("*.json")):
        dialogue = json.loads(file.read_text(encoding="utf-8"))
        if isinstance(dialogue, dict):
            yield from (utterance["text"] for utterance in dialogue.get("utterances", ()))
