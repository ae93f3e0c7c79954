"""`formality score`."""

import argparse
import json
from importlib.metadata import version

from fairseq_formality.cli.arguments import add_encoding, styled_file
from fairseq_formality.errors import FormalityError
from fairseq_formality.evaluation.accuracy import style_accuracy
from fairseq_formality.evaluation.m_acc import m_acc, marked_phrases
from fairseq_formality.evaluation.overlap import bleu, chrf
from fairseq_formality.evaluation.score import Score
from fairseq_formality.japanese.markers import UNDECIDED, require_style
from fairseq_formality.japanese.sentence import analyse
from fairseq_formality.japanese.words import is_mostly_japanese
from fairseq_formality.text.lines import STDIN, display_name, read_texts, require_parallel

Texts = dict[str, list[str]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", default=[STDIN], metavar="FILE", help="one system's output in each")
    add("--reference", action="append", default=[], metavar="FILE", help="for BLEU and chrF; may be repeated")
    add("--source", metavar="FILE", help="what was rewritten; accuracy counts only its sentences that have a predicate")
    add("--target-style", metavar="STYLE", help="for style accuracy and M-Acc")
    add(
        "--annotated", type=styled_file, nargs=2, default=[], metavar="STYLE=FILE", help="[F]…[/F] references for M-Acc"
    )
    add("--language", metavar="CODE", help="ja tokenizes with MeCab and judges by rule (default: ja for Japanese text)")
    add("--tokenize", choices=["13a", "char", "intl", "ja-mecab", "none", "zh"], help="sacreBLEU's tokenizer")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print one JSON object for each FILE")
    output.add_argument("--tsv", action="store_true", help="print rows of system, metric and value")
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    if not args.reference and not args.target_style:
        raise FormalityError("nothing to measure; give --reference, --target-style or both")
    names = [*args.files, *args.reference, *filter(None, [args.source]), *(str(file) for _, file in args.annotated)]
    texts = {name: read_texts(name, args.encoding) for name in dict.fromkeys(names)}
    require_parallel((name, len(lines)) for name, lines in texts.items())
    if not texts[names[0]]:
        raise FormalityError(f"{display_name(names[0])} is empty")
    japanese = args.language == "ja" if args.language else is_mostly_japanese(map("".join, texts.values()))
    results = {display_name(file): _scores(texts[file], texts, args, japanese) for file in args.files}
    (_print_json if args.json else _print_tsv if args.tsv else _print_table)(results)


def _scores(outputs: list[str], texts: Texts, args: argparse.Namespace, japanese: bool) -> list[Score]:
    scores = []
    if references := [texts[name] for name in args.reference]:
        tokenize = args.tokenize or ("ja-mecab" if japanese else "13a")
        scores += [bleu(outputs, references, tokenize), chrf(outputs, references)]
    if args.target_style and japanese:
        require_style(args.target_style)
        judge = f"rules-{version('fairseq-formality')}"
        scores.append(style_accuracy(outputs, texts.get(args.source), args.target_style, _judge_by_rule, judge))
    elif args.target_style and not args.annotated:
        raise FormalityError("style accuracy is judged by the Japanese rules, and this text is not Japanese")
    if args.annotated:
        scores += m_acc(outputs, *_annotated(texts, args))
    return scores


def _judge_by_rule(line: str) -> list[str | None]:
    return [None if sentence.label == UNDECIDED else sentence.label for sentence in analyse(line)]


def _annotated(texts: Texts, args: argparse.Namespace) -> tuple[list[str], list[str]]:
    """The annotated references of the target style, and of the other."""
    (wanted_style, wanted), (_, unwanted) = sorted(args.annotated, key=lambda pair: pair[0] != args.target_style)
    if wanted_style != args.target_style:
        raise FormalityError("M-Acc needs --target-style to name one of the two --annotated styles")
    for file in (wanted, unwanted):
        if not any(map(marked_phrases, texts[str(file)])):
            raise FormalityError(f"{file} marks no phrase with [F]…[/F], so M-Acc cannot use it")
    return texts[str(wanted)], texts[str(unwanted)]


def _number(score: Score) -> str:
    return "nan" if score.value is None else f"{score.value:.2f}"


def _print_json(results: dict[str, list[Score]]) -> None:
    for system, scores in results.items():
        metrics = {score.metric: {"value": score.value, "signature": score.signature} for score in scores}
        print(json.dumps({"system": system, "metrics": metrics}, ensure_ascii=False))


def _print_tsv(results: dict[str, list[Score]]) -> None:
    print("system\tmetric\tvalue")
    for system, scores in results.items():
        for score in scores:
            print(system, score.metric, _number(score), sep="\t")


def _print_table(results: dict[str, list[Score]]) -> None:
    for system, scores in results.items():
        print(system)
        for score in scores:
            print(f"  {score.metric:<15}{_number(score):>7}  {score.signature}")
