"""Copy Japanese lines from standard input, with a third of them joined by commas into run-on sentences.

Chat and example sentences are short, and a model that has seen only those loses its place in a long one.
"""

import random
import sys

from fairseq_formality.text.lines import STDIN, read_texts

lines = read_texts(STDIN)
draw = random.Random(1)
draw.shuffle(lines)
while lines:
    *clauses, last = [lines.pop() for _ in range(min(len(lines), draw.choice([1, 1, 1, 1, 2, 3])))]
    sys.stdout.buffer.write(("".join(clause.rstrip("。！!？?、") + "、" for clause in clauses) + last + "\n").encode())
