"""Shakespeare to OUT/shakespeare/{train.{source,target},{dev,test}.{source,ref0}}, from original to modern.

A quarter of the training pairs stay pairs. The rest are shuffled apart into OUT/unpaired.{source,target}.
"""

import random

from corpus import folders, lines_of, write

corpus, out = folders(__doc__)
for seed, (side, style) in enumerate((("source", "original"), ("target", "modern"))):
    train = lines_of(corpus, f"train.{style}.nltktok")
    write(out / "shakespeare" / f"train.{side}", train[::4])
    rest = [line for number, line in enumerate(train) if number % 4]
    random.Random(seed).shuffle(rest)
    write(out / f"unpaired.{side}", rest)
    for split, name in (("dev", "valid"), ("test", "test")):
        file = out / "shakespeare" / f"{split}.{'source' if side == 'source' else 'ref0'}"
        write(file, lines_of(corpus, f"{name}.{style}.nltktok"))
