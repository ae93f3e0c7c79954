"""`formality probe`."""

import argparse
import random
from pathlib import Path

from fairseq_formality.cli.arguments import add_encoding, positive, styled_file
from fairseq_formality.errors import FormalityError
from fairseq_formality.text.lines import read_texts

TOHOKU_BERTS = ["tohoku-nlp/bert-base-japanese", "tohoku-nlp/bert-base-japanese-char"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--labelled", type=styled_file, nargs="+", required=True, metavar="STYLE=FILE", help="to train the probe on")
    add("--test-labelled", type=styled_file, nargs="+", required=True, metavar="STYLE=FILE", help="to measure it on")
    add(
        "--pretrained",
        nargs="+",
        default=TOHOKU_BERTS,
        metavar="NAME",
        help="hub names or folders (default: %(default)s)",
    )
    add("--max-train", type=positive, metavar="N", help="train on a seeded sample of this many lines")
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    train, test = _read(args.labelled, args.encoding), _read(args.test_labelled, args.encoding)
    if args.max_train:
        train = random.Random(1).sample(train, min(args.max_train, len(train)))
    styles = {style for _, style in train}
    if len(styles) < 2 or styles != {style for _, style in test}:
        raise FormalityError("--labelled and --test-labelled need text in the same styles, two or more")
    from fairseq_formality.representation.embedder import Embedder
    from fairseq_formality.representation.probe import probe

    print("system\tmetric\tvalue")
    for name in args.pretrained:
        print(f"{name}\taccuracy\t{probe(Embedder.from_pretrained(name).embed, train, test):.2f}", flush=True)


def _read(files: list[tuple[str, Path]], encoding: str) -> list[tuple[str, str]]:
    return [(text, style) for style, file in files for text in read_texts(file, encoding) if text.strip()]
