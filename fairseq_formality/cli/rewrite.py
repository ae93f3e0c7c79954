"""`formality rewrite`."""

import argparse
import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from fairseq_formality.cli.arguments import add_corrector, add_document_options, kept_phrases, positive
from fairseq_formality.cli.progress import with_progress
from fairseq_formality.errors import FormalityError
from fairseq_formality.rewriting.result import Rewrite
from fairseq_formality.rewriting.rewriter import MODEL, RULES, Rewriter
from fairseq_formality.text.corrector import Corrector
from fairseq_formality.text.edits import Edit, apply_edits, edits_between
from fairseq_formality.text.in_place import replace_text
from fairseq_formality.text.keep import Keep
from fairseq_formality.text.lines import STDIN, display_name, printable, read_lines
from fairseq_formality.text.markdown import Passage, is_markdown, mark_prose

Results = Iterable[tuple[Passage, Rewrite]]

_COLOUR = ("\x1b[31;9m{}\x1b[0m", "\x1b[32m{}\x1b[0m")
_BRACKETS = ("[-{}-]", "{{+{}+}}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", default=[STDIN], metavar="FILE", help="default: standard input")
    add("--to", required=True, metavar="STYLE", help="formal or informal, or one of the model's styles")
    add("--engine", choices=[RULES, MODEL], help="default: rules, or model if --model is given")
    add("--model", type=Path, metavar="DIR", help="a model folder (default: the shipped Japanese model)")
    add("--beam", type=positive, default=5, help="for sentences whose greedy output fails (default: %(default)s)")
    add("--precision", choices=["int8", "fp32"], default="int8", help="of the model (default: %(default)s)")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--diff", action="store_true", help="show the edits in each line")
    output.add_argument("--json", action="store_true", help="print each line's edits, and whether it reached the style")
    output.add_argument("--in-place", action="store_true", help="replace each FILE, atomically")
    add("--color", choices=["auto", "always", "never"], default="auto", help="in --diff (default: on a terminal)")
    add_corrector(parser)
    add_document_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.in_place and STDIN in args.files:
        raise FormalityError("--in-place needs files; standard input cannot be replaced")
    keep, correct = kept_phrases(args), None if args.gec_command is None else Corrector(args.gec_command)
    rewriter = Rewriter(
        args.model,
        engine=args.engine,
        plain_copula=args.plain_copula,
        keep=keep,
        beam=args.beam,
        precision=args.precision,
    )
    for file in args.files:
        results: Results = _rewritten(rewriter, file, args)
        if correct is None:
            _write(results, file, args)
            continue
        results = list(results)
        try:
            results = _corrected(results, correct, Keep(keep))
        finally:
            _write(results, file, args)


def _rewritten(rewriter: Rewriter, file: str, args: argparse.Namespace) -> Iterator[tuple[Passage, Rewrite]]:
    passages = mark_prose(read_lines(file, args.encoding), args.markdown or is_markdown(file))
    results = rewriter.rewrite_passages(passages, args.to, batched=not (file == STDIN and sys.stdin.isatty()))
    for number, (passage, result) in enumerate(with_progress(results), 1):
        for start, end in result.missed:
            place = f"{display_name(file)}:{number}:{start + 1}"
            print(f"{place}: could not make this {args.to}: {printable(result.source[start:end])}", file=sys.stderr)
        yield passage, result


def _corrected(results: list[tuple[Passage, Rewrite]], correct: Corrector, keep: Keep) -> Results:
    texts = correct([result.text if passage.prose else "" for passage, result in results])
    corrected = []
    for (passage, result), text in zip(results, texts, strict=True):
        if passage.prose and text != result.text:
            text = apply_edits(result.text, keep.allowed_edits(result.text, text))
            result = result._replace(edits=edits_between(result.source, text))
        corrected.append((passage, result))
    return corrected


def _write(results: Results, file: str, args: argparse.Namespace) -> None:
    lines = ((passage.line, result) for passage, result in results)
    if args.in_place:
        pieces = ((line.mark + line.text + line.end, line.mark + result.text + line.end) for line, result in lines)
        replace_text(Path(file), pieces, args.encoding)
        return
    on_terminal = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    marks = _COLOUR if args.color == "always" or (args.color == "auto" and on_terminal) else _BRACKETS
    for line, result in lines:
        if args.json:
            text = _as_json(result) + "\n"
        elif args.diff:
            text = _as_diff(result, marks) + "\n"
        else:
            text = line.mark + result.text + (line.end or "\n" * (len(args.files) > 1))
        print(text, end="", flush=file == STDIN)


def _as_json(result: Rewrite) -> str:
    edits = [edit._asdict() | {"original": result.source[edit.start : edit.end]} for edit in result.edits]
    missed = [{"start": start, "end": end} for start, end in result.missed]
    record = {"source": result.source, "text": result.text, "reached": result.reached, "edits": edits, "missed": missed}
    return json.dumps(record, ensure_ascii=False)


def _as_diff(result: Rewrite, marks: tuple[str, str]) -> str:
    source = printable(result.source, limit=None)

    def marked(edit: Edit) -> Edit:
        parts = zip(marks, (source[edit.start : edit.end], printable(edit.replacement, limit=None)), strict=True)
        return edit._replace(replacement="".join(mark.format(text) for mark, text in parts if text))

    return apply_edits(source, map(marked, result.edits))
