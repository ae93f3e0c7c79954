"""`formality embed`."""

import argparse
from pathlib import Path

import numpy as np

from fairseq_formality.api import embed
from fairseq_formality.cli.arguments import add_encoding
from fairseq_formality.folders import new_file
from fairseq_formality.text.lines import STDIN, read_texts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", default=[STDIN], metavar="FILE", help="default: standard input")
    add("--out", type=Path, required=True, metavar="FILE", help="the .npy file to write, with one row for each line")
    encoders = parser.add_mutually_exclusive_group()
    encoders.add_argument("--model", type=Path, metavar="DIR", help="a model folder (default: the shipped one)")
    encoders.add_argument("--checkpoint", type=Path, metavar="CKPT", help="or a checkpoint, with --data")
    encoders.add_argument("--pretrained", metavar="NAME", help="or a pretrained encoder's hub name or folder")
    add("--data", type=Path, metavar="DIR", help="the data folder that the checkpoint was trained on")
    add("--overwrite", action="store_true", help="replace an existing file")
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    texts = [text for file in args.files for text in read_texts(file, args.encoding)]
    with new_file(args.out, args.overwrite) as path, open(path, "wb") as out:
        np.save(
            out, embed(texts, model=args.model, checkpoint=args.checkpoint, data=args.data, pretrained=args.pretrained)
        )
