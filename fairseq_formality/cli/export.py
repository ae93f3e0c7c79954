"""`formality export`."""

import argparse
from pathlib import Path

from fairseq_formality.rewriting.model_folder import JAPANESE_EDITS, NO_EDIT_POLICY


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="DIR", help="the data folder that the model was trained on")
    add("--checkpoint", type=Path, metavar="CKPT", help="of the model; without it, the folder can only label")
    add("--style-classifier", type=Path, metavar="CKPT", help="for the filter; without it, nothing is filtered")
    add(
        "--edit-policy",
        choices=[JAPANESE_EDITS, NO_EDIT_POLICY],
        help="keep only style edits, or the model's whole output (default: japanese for Japanese formality)",
    )
    add("--out", type=Path, required=True, metavar="DIR", help="the model folder to write")
    add("--overwrite", action="store_true", help="replace an existing model folder")


def run(args: argparse.Namespace) -> None:
    from fairseq_formality.rewriting.export import export

    export(args.data, args.checkpoint, args.style_classifier, args.out, args.edit_policy, args.overwrite)
