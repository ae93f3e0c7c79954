"""`formality check`."""

import argparse
import json

from fairseq_formality.cli.arguments import add_document_options, kept_phrases
from fairseq_formality.japanese.check import check
from fairseq_formality.japanese.markers import STYLES
from fairseq_formality.text.keep import Keep
from fairseq_formality.text.lines import STDIN, display_name, printable, read_lines
from fairseq_formality.text.markdown import is_markdown, mark_prose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", default=[STDIN], metavar="FILE", help="default: standard input")
    parser.add_argument("--style", choices=STYLES, help="default: the style of most sentences in each file")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each finding")
    add_document_options(parser)


def run(args: argparse.Namespace) -> int:
    keep, status = Keep(kept_phrases(args)), 0
    for file in args.files:
        passages = mark_prose(read_lines(file, args.encoding), args.markdown or is_markdown(file))
        for finding in check(passages, args.style, keep, args.plain_copula):
            status = 1
            name = display_name(file)
            if args.json:
                print(json.dumps({"file": name, **finding._asdict()}, ensure_ascii=False))
            else:
                fix = f"; write 「{printable(finding.suggestion)}」" if finding.suggestion else ""
                place = f"{name}:{finding.line}:{finding.column}"
                print(f"{place}: 「{printable(finding.text)}」 is not {finding.expected}{fix}")
    return status
