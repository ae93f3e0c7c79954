"""`formality prepare`."""

import argparse
from pathlib import Path

from fairseq_formality.cli.arguments import add_encoding, positive, styled_file
from fairseq_formality.data.folder import LABELLED, PAIRS, TEST, TRAIN, TRANSLATIONS, VALID
from fairseq_formality.data.prepare import KEPT, Options, Source, prepare
from fairseq_formality.errors import FormalityError
from fairseq_formality.rewriting.model_folder import ModelFolder

_PREFIXES = {TRAIN: "", VALID: "valid-", TEST: "test-"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the data folder to write")
    for split, prefix in _PREFIXES.items():
        add(
            f"--{prefix}pairs",
            dest=f"{split}_pairs",
            type=styled_file,
            nargs=2,
            action="append",
            default=[],
            metavar="STYLE=FILE",
            help=f"two parallel files for the {split} split; may be repeated",
        )
        add(
            f"--{prefix}labelled",
            dest=f"{split}_labelled",
            type=styled_file,
            nargs="+",
            action="extend",
            default=[],
            metavar="STYLE=FILE",
            help=f"files of one style each for the {split} split",
        )
        add(
            f"--{prefix}translations",
            dest=f"{split}_translations",
            nargs=2,
            action="append",
            default=[],
            metavar=("STYLE=FILE", "FILE"),
            help=f"a file of one style and its translation, for the {split} split; may be repeated",
        )
    add(
        "--unlabelled",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="to label by the Japanese rules, or by --labeller",
    )
    add("--labeller", type=Path, metavar="DIR", help="a model folder whose classifier labels the unlabelled text")
    add(
        "--min-confidence",
        type=_probability,
        default=Options.min_confidence,
        help="that it must exceed (default: %(default)s)",
    )
    add("--rule-pairs", action="store_true", help="also pair each unlabelled sentence with its rewrite by the rules")
    add("--language", metavar="CODE", help="ja turns on the rules, sentence splitting and, in export, style edits")
    add("--split-sentences", action=argparse.BooleanOptionalAction, help="cut lines into sentences (default: for ja)")
    add("--styles", nargs="+", metavar="STYLE", help="all styles, if the files do not cover them")
    add("--subwords", type=Path, metavar="DIR", help="reuse the subwords of this data folder or model folder")
    add("--vocab-size", type=positive, default=Options.vocab_size, help="subwords to learn (default: %(default)s)")
    add("--max-length", type=positive, default=Options.max_length, help="in subwords, for train (default: %(default)s)")
    add("--workers", type=positive, default=Options.workers, help="processes to use (default: %(default)s)")
    add("--seed", type=int, default=Options.seed, help="for the held-out and subword samples (default: %(default)s)")
    add("--overwrite", action="store_true", help="replace an existing data folder")
    add_encoding(parser)


def _probability(text: str) -> float:
    if not 0 <= float(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a probability below 1, such as 0.995")
    return float(text)


def run(args: argparse.Namespace) -> None:
    sources = []
    for split in _PREFIXES:
        for (first, first_file), (second, second_file) in getattr(args, f"{split}_pairs"):
            if first == second:
                raise FormalityError(f"both sides of a pair are {first!r}; name two styles")
            sources.append(Source(split, PAIRS, (first, second), (first_file, second_file)))
        sources += [Source(split, LABELLED, (style,), (file,)) for style, file in getattr(args, f"{split}_labelled")]
        for styled, translation in getattr(args, f"{split}_translations"):
            style, file = styled_file(styled)
            sources.append(Source(split, TRANSLATIONS, (style, style), (file, Path(translation))))
    options = Options(
        sources=sources,
        unlabelled=args.unlabelled,
        rule_pairs=args.rule_pairs,
        labeller=ModelFolder.open(args.labeller).text_classifier() if args.labeller else None,
        min_confidence=args.min_confidence,
        language=args.language,
        split_sentences=args.language == "ja" if args.split_sentences is None else args.split_sentences,
        styles=args.styles,
        subwords=args.subwords,
        vocab_size=args.vocab_size,
        max_length=args.max_length,
        encoding=args.encoding,
        workers=args.workers,
        seed=args.seed,
    )
    for (split, kind), counts in sorted(prepare(args.out, options, args.overwrite).items()):
        dropped = ", ".join(f"{count:,} {reason}" for reason, count in counts.items() if count and reason != KEPT)
        print(f"{split} {kind}: kept {counts[KEPT]:,}" + (f"; dropped {dropped}" if dropped else ""))
