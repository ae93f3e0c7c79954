"""`formality label`."""

import argparse
import json
import sys
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from fairseq_formality.cli.arguments import add_encoding, add_rule
from fairseq_formality.cli.progress import with_progress
from fairseq_formality.japanese.composed import Composed
from fairseq_formality.japanese.markers import UNDECIDED
from fairseq_formality.japanese.sentence import RULES, Sentence, analyse
from fairseq_formality.text.lines import STDIN, read_lines

Record = dict[str, Any]

_BATCH = 256


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", default=[STDIN], metavar="FILE", help="default: standard input")
    labellers = parser.add_mutually_exclusive_group()
    add_rule(labellers)
    labellers.add_argument("--model", type=Path, metavar="DIR", help="label any language by this folder's classifier")
    parser.add_argument("--json", action="store_true", help="add the spans that decided it, or the model's confidence")
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    labeller = _by_model(args.model) if args.model else partial(_by_rule, rule=args.rule, explain=args.json)
    for file in args.files:
        texts = (line.text for line in with_progress(read_lines(file, args.encoding)))
        size = _BATCH if args.model and not (file == STDIN and sys.stdin.isatty()) else 1
        while batch := list(islice(texts, size)):
            for record in labeller(batch):
                print(json.dumps(record, ensure_ascii=False) if args.json else record["label"], flush=file == STDIN)


def _by_model(path: Path) -> Callable[[list[str]], list[Record]]:
    from fairseq_formality.rewriting.model_folder import ModelFolder

    classify = ModelFolder.open(path).text_classifier()
    return lambda texts: [
        {"text": text, "label": style, "confidence": confidence}
        if text.strip()
        else {"text": text, "label": UNDECIDED, "confidence": None}
        for text, (style, confidence) in zip(texts, classify(texts), strict=True)
    ]


def _by_rule(texts: list[str], rule: str, explain: bool) -> list[Record]:
    records = []
    for text in texts:
        sentences, at = analyse(text), Composed(text).original
        described = [_describe(sentence, rule, at) for sentence in sentences] if explain else []
        records.append({"text": text, "label": RULES[rule](sentences), "sentences": described})
    return records


def _describe(sentence: Sentence, rule: str, at: Callable[[int], int]) -> Record:
    evidence = None
    if marker := sentence.final_form() if rule == "final" else sentence.evidence:
        start, end = at(sentence.start + marker.start), at(sentence.start + marker.end)
        evidence = {"start": start, "end": end, "text": sentence.text[marker.start : marker.end]}
    return {
        "start": at(sentence.start),
        "end": at(sentence.end),
        "label": RULES[rule]([sentence]),
        "evidence": evidence,
    }
