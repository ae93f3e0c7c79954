"""`formality unpack`."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", type=Path, metavar="DIR", help="a model folder (default: the shipped Japanese model)")
    add("--out", type=Path, required=True, metavar="DIR", help="gets model.pt, classifier.pt and subwords.model")
    add("--overwrite", action="store_true", help="replace an earlier unpacked folder")


def run(args: argparse.Namespace) -> None:
    from fairseq_formality.rewriting.export import unpack

    unpack(args.model, args.out, args.overwrite)
