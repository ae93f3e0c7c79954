"""From lines of text to examples: sentences or pairs of sentences, each side with a style."""

import signal
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from multiprocessing import Pool
from typing import NamedTuple, TypeVar

from tqdm import tqdm

from fairseq_formality.japanese.markers import FORMAL, INFORMAL, UNDECIDED
from fairseq_formality.japanese.rules import rule_pair
from fairseq_formality.japanese.sentence import analyse
from fairseq_formality.text.sentences import split_sentences

Item = TypeVar("Item")
Result = TypeVar("Result")


class Example(NamedTuple):
    styles: tuple[str, ...]
    texts: tuple[str, ...]


def cut_line(sides: tuple[str, ...], by_sentence: bool) -> tuple[list[tuple[str, ...]], list[list[str]]]:
    """The sentences of one line, or of two parallel ones, and each side's gaps.

    Parallel lines with unequal numbers of sentences stay whole. A blank side gives no sentences.
    """
    if not all(side.strip() for side in sides):
        return [], [[side] for side in sides]
    if by_sentence:
        sentences, gaps = zip(*map(split_sentences, sides), strict=True)
        if len(sentences[0]) == len(sentences[-1]):
            return list(zip(*sentences, strict=True)), list(gaps)
    return [sides], [["", ""] for _ in sides]


def label_by_rule(line: str, make_pairs: bool) -> list[tuple[str, str, str | None]]:
    """Each Japanese sentence, its label and, with `make_pairs`, its other form where the rules find one."""
    results = []
    for sentence in analyse(line):
        label = sentence.label
        convert = make_pairs and label != UNDECIDED and not sentence.departures(label)
        other = rule_pair(sentence, INFORMAL if label == FORMAL else FORMAL) if convert else None
        results.append((sentence.text, label, other))
    return results


def mapped(function: Callable[[Item], Result], items: Sequence[Item], workers: int, name: str) -> Iterator[Result]:
    """`map`, in order, over several processes and with a progress bar."""
    progress = partial(tqdm, total=len(items), desc=name, unit=" lines", disable=None, leave=False)
    if workers == 1 or len(items) < 10_000:
        yield from progress(map(function, items))
    else:
        with Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:  # Ctrl-C is the parent's to handle
            yield from progress(pool.imap(function, items, chunksize=2000))
