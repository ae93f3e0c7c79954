"""`formality collect`."""

import argparse
import re
import sys
from itertools import islice
from pathlib import Path

from fairseq_formality.cli.arguments import add_corrector
from fairseq_formality.data.folder import KINDS, TEST, TRANSLATIONS, DataFolder, source_side, styled_sides
from fairseq_formality.errors import FormalityError
from fairseq_formality.text.corrector import Corrector
from fairseq_formality.text.lines import STDIN, read_lines
from fairseq_formality.text.sentences import join_sentences

_HYPOTHESIS = re.compile(r"D-(\d+)\t[^\t]*\t(.*)", re.DOTALL)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", default=[STDIN], metavar="FILE", help="fairseq-generate's output, or all of its shards")
    add("--data", type=Path, required=True, metavar="DIR", help="the data folder that was decoded")
    add("--gen-subset", default=TEST, metavar="SPLIT", help="as given to fairseq-generate (default: %(default)s)")
    decoded = parser.add_mutually_exclusive_group(required=True)
    decoded.add_argument("--target-style", metavar="STYLE", help="for hybrid_transfer, as given to fairseq-generate")
    decoded.add_argument(
        "--base-task", choices=["reconstruction", "translation", "round_trip"], help="for formality_recon"
    )
    add_corrector(parser)


def run(args: argparse.Namespace) -> None:
    correct = None if args.gec_command is None else Corrector(args.gec_command)
    lines = _gaps_of_each_line(DataFolder.open(args.data), args)
    best: dict[int, str] = {}
    for file in args.files:
        for line in read_lines(file):
            if match := _HYPOTHESIS.match(line.text):
                best.setdefault(int(match[1]), match[2])
    expected = sum(len(gaps) - 1 for gaps in lines)
    if best.keys() != set(range(expected)):
        raise FormalityError(
            f"the output has {len(best):,} sentences but the {args.gen_subset} split has {expected:,} to decode; "
            "check that decoding finished, and that every shard is given"
        )
    sentences = (best[index] for index in range(expected))
    texts = [join_sentences(islice(sentences, len(gaps) - 1), gaps) for gaps in lines]
    try:
        texts = correct(texts) if correct else texts
    finally:
        sys.stdout.writelines(text + "\n" for text in texts)


def _gaps_of_each_line(folder: DataFolder, args: argparse.Namespace) -> list[list[str]]:
    """In the order in which the task numbers its sentences."""
    records = list(folder.read_lines(args.gen_subset))
    if args.base_task:
        kinds = KINDS if args.base_task == "reconstruction" else [TRANSLATIONS]
        sides = [(kind, side) for kind in kinds for side in styled_sides(kind)]
        return [record.gaps[side] for kind, side in sides for record in records if record.kind == kind]
    folder.style_index(args.target_style)
    chosen = [(record, source_side(record.kind, record.styles, args.target_style)) for record in records]
    return [record.gaps[side] for record, side in chosen if side is not None]
