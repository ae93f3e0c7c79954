"""`formality label`."""

import argparse
import json
from typing import Any

from fairseq_formality.cli.arguments import add_encoding
from fairseq_formality.cli.progress import with_progress
from fairseq_formality.japanese.sentence import Sentence, analyse, overall_label
from fairseq_formality.text.lines import STDIN, read_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", default=[STDIN], metavar="FILE", help="default: standard input")
    parser.add_argument("--json", action="store_true", help="add each sentence's label and the span that decided it")
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    for file in args.files:
        for line in with_progress(read_lines(file, args.encoding)):
            sentences = analyse(line.text)
            result = overall_label(sentences)
            if args.json:
                record = {"text": line.text, "label": result, "sentences": [_describe(each) for each in sentences]}
                result = json.dumps(record, ensure_ascii=False)
            print(result, flush=file == STDIN)


def _describe(sentence: Sentence) -> dict[str, Any]:
    evidence = None
    if marker := sentence.evidence:
        start, end = sentence.start + marker.start, sentence.start + marker.end
        evidence = {"start": start, "end": end, "text": sentence.text[marker.start : marker.end]}
    return {"start": sentence.start, "end": sentence.end, "label": sentence.label, "evidence": evidence}
