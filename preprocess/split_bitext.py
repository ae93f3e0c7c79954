"""Label a Japanese-English corpus by its final predicates, drop the undecided, and split it 80/10/10.

Writes OUT/{train,dev,test}.{formal,informal}.{ja,en}. No sentence of either language is in two splits.
"""

import argparse
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

from corpus import write

from fairseq_formality import FormalityError, label
from fairseq_formality.text.lines import read_parallel

parser = argparse.ArgumentParser(description=__doc__)
for name in ("japanese", "english", "out"):
    parser.add_argument(name, type=Path)
parser.add_argument("--limit", type=int, help="use only this many pairs")
args = parser.parse_args()
try:
    japanese, english = read_parallel([args.japanese, args.english])
except (FormalityError, OSError) as error:
    parser.error(str(error))

pairs = list(dict.fromkeys((ja.strip(), en.strip()) for ja, en in zip(japanese, english, strict=True) if en.strip()))
random.Random(1).shuffle(pairs)
split_of: dict[str, str] = {}
parts = defaultdict(list)
counts: Counter[str] = Counter()
for ja, en in pairs[: args.limit]:
    style = label(ja, rule="final")
    taken = {split_of[text] for text in (ja, en) if text in split_of}
    if style == "undecided" or len(taken) > 1:
        counts["undecided" if style == "undecided" else "in two splits"] += 1
        continue
    split = (
        taken.pop() if taken else min(["train", "dev", "test"], key=lambda s: counts[s] / (8 if s == "train" else 1))
    )
    split_of[ja] = split_of[en] = split
    parts[split, style].append((ja, en))
    counts[split] += 1

for (split, style), part in parts.items():
    for side, language in enumerate(("ja", "en")):
        write(args.out / f"{split}.{style}.{language}", (pair[side] for pair in part))
print(", ".join(f"{count:,} {name}" for name, count in counts.items()), file=sys.stderr)
