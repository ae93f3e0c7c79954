"""`formality collect`."""

import argparse
import re
from itertools import islice
from pathlib import Path

from fairseq_formality.data.folder import TEST, DataFolder, source_side
from fairseq_formality.errors import FormalityError
from fairseq_formality.text.lines import STDIN, read_lines
from fairseq_formality.text.sentences import join_sentences

_HYPOTHESIS = re.compile(r"D-(\d+)\t[^\t]*\t(.*)", re.DOTALL)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", default=[STDIN], metavar="FILE", help="fairseq-generate's output, or shards"
    )
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="the data folder that was decoded")
    parser.add_argument("--target-style", required=True, metavar="STYLE", help="as given to fairseq-generate")
    parser.add_argument("--gen-subset", default=TEST, metavar="SPLIT", help="as given to it (default: %(default)s)")


def run(args: argparse.Namespace) -> None:
    folder = DataFolder.open(args.data)
    folder.style_index(args.target_style)
    lines = [
        record.gaps[side]
        for record in folder.read_lines(args.gen_subset)
        if (side := source_side(record.kind, record.styles, args.target_style)) is not None
    ]
    best: dict[int, str] = {}
    for file in args.files:
        for line in read_lines(file):
            if match := _HYPOTHESIS.match(line.text):
                best.setdefault(int(match[1]), match[2])
    expected = sum(len(gaps) - 1 for gaps in lines)
    if best.keys() != set(range(expected)):
        raise FormalityError(
            f"the output has {len(best):,} sentences but the {args.gen_subset} split has {expected:,} to rewrite as "
            f"{args.target_style}; check that decoding finished, and that every shard is given"
        )
    sentences = (best[index] for index in range(expected))
    for gaps in lines:
        print(join_sentences(islice(sentences, len(gaps) - 1), gaps))
