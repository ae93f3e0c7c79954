"""small_parallel_enja, all three parts, to OUT/bitext.{ja,en}. The spaces between Japanese words are removed."""

from corpus import folders, lines_of, write

corpus, out = folders(__doc__)
write(out / "bitext.ja", (line.replace(" ", "") for line in lines_of(corpus, "*.ja")))
write(out / "bitext.en", lines_of(corpus, "*.en"))
