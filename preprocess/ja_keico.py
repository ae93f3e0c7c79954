"""The KeiCO corpus to OUT/keico.txt, from `keico.tsv` or the publishers' CSV file."""

import csv

from corpus import folders, lines_of, write

corpus, out = folders(__doc__)
rows = [line.split("\t") for line in lines_of(corpus, "keico.tsv")] or list(csv.reader(lines_of(corpus, "*.csv")))
write(out / "keico.txt", (row[0] for row in rows[1:] if row))
