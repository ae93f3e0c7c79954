"""BLEU and chrF, from sacreBLEU."""

from collections.abc import Sequence

from sacrebleu.metrics import BLEU, CHRF

from fairseq_formality.evaluation.score import Score


def bleu(outputs: Sequence[str], references: Sequence[Sequence[str]], tokenize: str) -> Score:
    """`references` holds one whole set of references after another."""
    metric = BLEU(tokenize=tokenize, force=True)
    return Score("bleu", metric.corpus_score(outputs, references).score, str(metric.get_signature()))


def chrf(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> Score:
    metric = CHRF()
    return Score("chrf", metric.corpus_score(outputs, references).score, str(metric.get_signature()))
