"""`formality score`."""

import argparse
import json
from contextlib import nullcontext
from pathlib import Path

from fairseq_formality.cli.arguments import add_encoding, styled_file
from fairseq_formality.cli.judges import add_judges, chosen_judge
from fairseq_formality.errors import FormalityError
from fairseq_formality.evaluation.accuracy import g_score, style_accuracy
from fairseq_formality.evaluation.fluency import LanguageModel, no_repeat
from fairseq_formality.evaluation.gleu import gleu
from fairseq_formality.evaluation.m_acc import m_acc, marked_phrases
from fairseq_formality.evaluation.overlap import Overlap
from fairseq_formality.evaluation.page import Results, render
from fairseq_formality.evaluation.score import Score
from fairseq_formality.folders import new_file
from fairseq_formality.japanese.words import is_mostly_japanese
from fairseq_formality.text.lines import STDIN, display_name, read_parallel

Texts = dict[str, list[str]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", default=[STDIN], metavar="FILE", help="one system's output in each")
    add("--reference", action="append", default=[], metavar="FILE", help="for BLEU, chrF and GLEU; may be repeated")
    add("--source", metavar="FILE", help="for GLEU; accuracy then counts only the sentences that had a style")
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--target-style", metavar="STYLE", help="for style accuracy, G-score and M-Acc")
    target.add_argument("--target-styles", metavar="FILE", help="each line's style; accuracy is the mean over styles")
    add_judges(parser)
    add(
        "--annotated",
        type=styled_file,
        nargs=2,
        default=[],
        metavar="STYLE=FILE",
        help="[F]…[/F] references, for M-Acc",
    )
    add("--language-model", metavar="NAME", help="a hub name or folder, for perplexity")
    add("--paired-bootstrap", action="store_true", help="add p-values of each FILE against the first")
    add("--language", metavar="CODE", help="ja tokenizes with MeCab and judges by rule (default: ja for Japanese text)")
    add("--tokenize", choices=["13a", "char", "intl", "ja-mecab", "none", "zh"], help="sacreBLEU's tokenizer")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print one JSON object for each FILE")
    output.add_argument("--tsv", action="store_true", help="print rows of system, metric and value")
    add("--html", type=Path, metavar="FILE", help="also write a page with the table, a plot and the marked edits")
    add("--overwrite", action="store_true", help="replace an existing page")
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    if not (args.reference or args.target_style or args.target_styles or args.language_model):
        raise FormalityError("nothing to measure; give --reference, --target-style or --language-model")
    if args.paired_bootstrap and not (args.reference and len(set(args.files)) > 1):
        raise FormalityError("--paired-bootstrap needs --reference, and two files or more to compare")
    others = [*args.reference, args.source, args.target_styles, *(str(file) for _, file in args.annotated)]
    names = list(dict.fromkeys([*args.files, *filter(None, others)]))
    texts = dict(zip(names, read_parallel(names, args.encoding), strict=True))
    if not texts[args.files[0]]:
        raise FormalityError(f"{display_name(args.files[0])} is empty")
    outputs = {display_name(file): texts[file] for file in args.files}
    with new_file(args.html, args.overwrite) if args.html else nullcontext() as page:
        scorer = _Scorer(args, texts)
        results = {system: scorer.scores(lines) for system, lines in outputs.items()}
        if scorer.overlap and args.paired_bootstrap:
            for system, p_values in scorer.overlap.p_values(outputs).items():
                results[system] += p_values
        if page:
            page.write_text(render(results, outputs, scorer.sources, scorer.references), "utf-8", "replace")
    (_print_json if args.json else _print_tsv if args.tsv else _print_table)(results)


class _Scorer:
    """Every metric that the options allow."""

    def __init__(self, args: argparse.Namespace, texts: Texts) -> None:
        prose = ("".join(lines) for name, lines in texts.items() if name != args.target_styles)
        self.japanese = args.language == "ja" if args.language else is_mostly_japanese(prose)
        self.sources, self.references = texts.get(args.source), [texts[name] for name in args.reference]
        self.tokenize = args.tokenize or ("ja-mecab" if self.japanese else "13a")
        self.overlap = Overlap(self.references, self.tokenize) if self.references else None
        self.annotated = _annotated(texts, args) if args.annotated else None
        wanted = texts.get(args.target_styles) or [args.target_style] * len(texts[args.files[0]])
        self.styles = [style.strip() for style in wanted if style is not None]
        self.judge = chosen_judge(args, self.japanese) if self.styles else None
        if self.judge and (unknown := set(self.styles).difference(self.judge.styles)):
            raise FormalityError(f"unknown style {min(unknown)!r}; the judge knows {', '.join(self.judge.styles)}")
        if self.styles and not (self.judge or self.annotated):
            raise FormalityError("this text is not Japanese, so style accuracy needs --judge or --judge-text")
        self.language_model = LanguageModel(args.language_model) if args.language_model else None

    def scores(self, outputs: list[str]) -> list[Score]:
        scores = self.overlap.scores(outputs) if self.overlap else []
        if self.overlap and self.sources:
            tokenizer = self.overlap.bleu.tokenizer if self.tokenize == "ja-mecab" else None
            scores.append(gleu(outputs, self.sources, self.references, tokenizer))
        if self.judge:
            accuracy = style_accuracy(outputs, self.sources, self.styles, self.judge)
            scores += [accuracy, g_score(accuracy, scores[0])] if self.overlap else [accuracy]
        if self.annotated:
            scores += m_acc(outputs, *self.annotated)
        if not self.japanese:
            scores.append(no_repeat(outputs))
        if self.language_model:
            scores.append(self.language_model.perplexity(outputs))
        return scores


def _annotated(texts: Texts, args: argparse.Namespace) -> tuple[list[str], list[str]]:
    """The annotated references of the target style, and of the other."""
    (wanted_style, wanted), (_, unwanted) = sorted(args.annotated, key=lambda pair: pair[0] != args.target_style)
    if wanted_style != args.target_style:
        raise FormalityError("M-Acc needs --target-style to name one of the two --annotated styles")
    for file in (wanted, unwanted):
        if not any(map(marked_phrases, texts[str(file)])):
            raise FormalityError(f"{file} marks no phrase with [F]…[/F], so M-Acc cannot use it")
    return texts[str(wanted)], texts[str(unwanted)]


def _print_json(results: Results) -> None:
    for system, scores in results.items():
        metrics = {score.metric: {"value": score.value, "signature": score.signature} for score in scores}
        print(json.dumps({"system": system, "metrics": metrics}, ensure_ascii=False))


def _print_tsv(results: Results) -> None:
    print("system\tmetric\tvalue")
    for system, scores in results.items():
        for score in scores:
            print(system, score.metric, score.printed, sep="\t")


def _print_table(results: Results) -> None:
    for system, scores in results.items():
        print(system)
        for score in scores:
            print(f"  {score.metric:<15}{score.printed:>8}  {score.signature}")
