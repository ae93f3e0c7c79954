"""Arguments that several commands take."""

import argparse
import re
from pathlib import Path

from fairseq_formality.text.lines import read_texts


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", default="utf-8", type=_encoding, help="of the input, such as cp932 or utf-16 (default: utf-8)"
    )


def add_document_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--plain-copula", choices=["da", "dearu"], default="da", help="what です becomes (default: %(default)s)")
    add("--keep", type=Path, metavar="FILE", help="phrases never to touch, one on each line")
    add("--markdown", action="store_true", help="read as Markdown whatever the file's name")
    add_encoding(parser)


def add_rule(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--rule",
        choices=["any", "final"],
        default="any",
        help="Japanese is formal with any polite form (the default), or only if its final predicate is polite",
    )


def add_corrector(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--gec-command", metavar="COMMAND", help="a grammar corrector that reads and writes lines")


def kept_phrases(args: argparse.Namespace) -> list[str]:
    return [line.strip() for line in read_texts(args.keep, args.encoding)] if args.keep else []


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def styled_file(text: str) -> tuple[str, Path]:
    match = re.fullmatch(r"([\w-]+)=(.+)", text, re.DOTALL)
    if not match:
        raise argparse.ArgumentTypeError(f"{text!r} is not STYLE=FILE, as in formal=train.txt")
    return match[1], Path(match[2])


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"unknown encoding {name!r}") from None
    return name
