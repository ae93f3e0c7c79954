"""GLEU, from Napoles et al., "Ground Truth for Grammatical Error Correction Metrics" and "GLEU Without Tuning".

It is BLEU, less the n-grams that the output kept from the source although the reference changed them.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from fairseq_formality.evaluation.score import Score

_ORDERS = (1, 2, 3, 4)
_DRAWS = 500

Words = Sequence[str]


def gleu(
    outputs: Sequence[str],
    sources: Sequence[str],
    references: Sequence[Sequence[str]],
    tokenizer: Callable[[str], str] | None = None,
) -> Score:
    """On words between white space, after `tokenizer` if there is one. Each draw takes one reference for each line."""
    lines = [
        [(tokenizer(text) if tokenizer else text).split() for text in line]
        for line in zip(outputs, sources, *references, strict=True)
    ]
    counts = np.array([[_counts(output, source, each) for each in wanted] for output, source, *wanted in lines])
    random, draws = np.random.default_rng(0), _DRAWS if len(references) > 1 else 1
    rows = np.arange(len(lines))
    values = [_score(counts[rows, random.integers(len(references), size=len(rows))].sum(0)) for _ in range(draws)]
    signature = f"nrefs:{len(references)}|tok:{'ja-mecab' if tokenizer else 'whitespace'}|draws:{draws}|seed:0"
    return Score("gleu", 100 * float(np.mean(values)), signature)


def _counts(output: Words, source: Words, reference: Words) -> list[int]:
    """The two lengths, then the credit and the number of n-grams for each order."""
    counts = [len(output), len(reference)]
    for n in _ORDERS:
        written, given, wanted = (_ngrams(words, n) for words in (output, source, reference))
        should_change = Counter({ngram: count for ngram, count in given.items() if ngram not in wanted})
        counts += [max(0, (written & wanted).total() - (written & should_change).total()), written.total()]
    return counts


def _ngrams(words: Words, n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[start : start + n]) for start in range(len(words) + 1 - n))


def _score(totals: np.ndarray) -> float:
    if not totals.all():
        return 0.0
    brevity = min(0.0, 1 - totals[1] / totals[0])
    return float(np.exp(brevity + np.log(totals[2::2] / totals[3::2]).mean()))
