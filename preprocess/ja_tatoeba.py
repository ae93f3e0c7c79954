"""Tatoeba to OUT/tatoeba.txt, from `pairs*.tsv` (Japanese, English) or the project's `jpn_sentences.tsv`."""

from corpus import folders, lines_of, write

corpus, out = folders(__doc__)
from_pairs = [line.split("\t")[0] for line in lines_of(corpus, "pairs*.tsv")]
write(out / "tatoeba.txt", from_pairs or [line.split("\t")[2] for line in lines_of(corpus, "jpn_sentences.tsv")])
