"""Writes pairs.{formal,informal}: real polite sentences and their plain form, and dict.txt for stock fairseq."""

import random
from itertools import islice
from pathlib import Path

from measure import write

from fairseq_formality.data.examples import label_by_rule
from fairseq_formality.text.lines import read_texts
from fairseq_formality.text.subwords import UNK, Subwords

lines = list(dict.fromkeys(read_texts("text/persona_chat.txt") + read_texts("text/tatoeba.txt")))
random.Random(1).shuffle(lines)
write("lines", lines[:30_000])
sentences = (sentence for line in lines for sentence in label_by_rule(line, make_pairs=True))
polite = ((text, other) for text, label, other in sentences if label == "formal" and other)
for style, side in zip(("formal", "informal"), zip(*islice(polite, 200_000), strict=True), strict=True):
    write(f"pairs.{style}", side)
write("dict.txt", (f"{piece} 1" for piece in Subwords.load(Path("shipped")).pieces()[UNK + 1 :]))
