"""The Japanese rules against bare fugashi, and the commands' start."""

import time
from collections.abc import Callable

import fugashi
import ipadic
from measure import note, report, run, write

from fairseq_formality import label, rewrite
from fairseq_formality.text.lines import read_texts

lines = read_texts("lines")
tagger = fugashi.GenericTagger(ipadic.MECAB_ARGS)


def speed(work: Callable[[], object], count: int) -> float:
    start = time.perf_counter()
    work()
    return count / (time.perf_counter() - start)


def bare(texts: list[str]) -> float:
    def read_features() -> None:
        for text in texts:
            [word.feature for word in tagger(text)]

    return speed(read_features, len(texts))


bare(lines)  # brings the dictionary into memory
report("label", speed(lambda: label(lines), len(lines)), bare(lines), "lines a second")
both_ways = speed(lambda: (rewrite(lines, "formal"), rewrite(lines, "informal")), 2 * len(lines))
report("rewrite_rules", both_ways, bare(lines), "lines a second")

write("one", lines[:1])
for command in ("label", "rewrite --to formal", "rewrite --to formal --engine model"):
    note(f"formality {command} starts in {min(run(f'formality {command} one').seconds for _ in range(3)):.2f} seconds")
