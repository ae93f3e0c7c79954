"""The judges that `formality score` offers."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from fairseq_formality.cli.arguments import add_rule, styled_file
from fairseq_formality.evaluation.accuracy import Judge, Verdicts
from fairseq_formality.japanese.markers import STYLES, UNDECIDED
from fairseq_formality.japanese.sentence import RULES, analyse
from fairseq_formality.rewriting.model_folder import ModelFolder
from fairseq_formality.text.lines import read_texts


def add_judges(parser: argparse.ArgumentParser) -> None:
    judges = parser.add_mutually_exclusive_group()
    judges.add_argument("--judge", type=Path, metavar="DIR", help="judge style by this model folder's classifier")
    judges.add_argument(
        "--judge-text", type=styled_file, nargs="+", metavar="STYLE=FILE", help="or by n-grams learned from these files"
    )
    add_rule(judges)


def chosen_judge(args: argparse.Namespace, japanese: bool) -> Judge | None:
    if args.judge:
        folder = ModelFolder.open(args.judge)
        classify = folder.text_classifier()
        return _by_line(
            f"cnn-{folder.digest[:8]}", folder.styles, lambda lines: [style for style, _ in classify(lines)]
        )
    if args.judge_text:
        from fairseq_formality.classify.ngrams import NgramJudge

        texts: dict[str, list[str]] = defaultdict(list)
        for style, file in args.judge_text:
            texts[style] += read_texts(file, args.encoding)
        judge = NgramJudge(texts, spaced=not japanese)
        return _by_line(f"ngrams-{sum(map(len, texts.values()))}-lines", judge.styles, judge)
    return by_rule(args.rule) if japanese else None


def by_rule(rule: str) -> Judge:
    def verdicts(line: str) -> Verdicts:
        labels = (RULES[rule]([sentence]) for sentence in analyse(line))
        return [None if label == UNDECIDED else label for label in labels]

    return Judge(f"rules-{rule}-{version('fairseq-formality')}", STYLES, lambda lines: list(map(verdicts, lines)))


def _by_line(name: str, styles: Sequence[str], classify: Callable[[Sequence[str]], list[str]]) -> Judge:
    def verdicts(lines: Sequence[str]) -> list[Verdicts]:
        return [[style if line.strip() else None] for line, style in zip(lines, classify(lines), strict=True)]

    return Judge(name, styles, verdicts)
