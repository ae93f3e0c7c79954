"""Yelp, Amazon or the image captions, in the layout of "Delete, Retrieve, Generate", to OUT.

Writes {train,dev,test}.{0,1}. Then, each with test.0's lines followed by test.1's: source, styles (the one wanted),
reference (the published rewrite), refs/N (tokenised rewrites) and systems/NAME (published outputs).
"""

import random
from pathlib import Path

from corpus import folders, write

from fairseq_formality.text.lines import read_texts

CAPTION_SYSTEMS = {
    "mit": "CrossAlignment_Shen",
    "fader": "StyleEmbedding_Fu",
    "multi_decoder": "Multidecoder_Fu",
    "rule_base": "TemplateBase_Li",
    "retrieval": "RetrieveOnly_Li",
    "label": "DeleteOnly_Li",
    "orgin": "DeleteRetrieve_Li",
}
SIDES = ("0", "1")

corpus, out = folders(__doc__)


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def rewrites(file: Path, side: str) -> list[str]:
    """In the order of the test file, from lines that are rewrites or else `source TAB rewrite`."""
    rows = [line.split("\t") for line in read_texts(file)]
    if len(rows[0]) == 1:
        return [row[0] for row in rows]
    by_source = {letters(row[0]): row[1] for row in rows}
    in_order = [letters(row[0]) for row in rows] == [letters(line) for line in test[side]]
    return [row[1] for row in rows] if in_order else [by_source[letters(line)] for line in test[side]]


def both(pattern: str) -> list[str]:
    return [line for side in SIDES for line in rewrites(corpus / pattern.format(side), side)]


test = {side: read_texts(corpus / f"sentiment.test.{side}") for side in SIDES}
reference = both("reference.{}")
held_out = {letters(line) for line in [*reference, *test["0"], *test["1"]]}
for side in SIDES:
    dev = read_texts(corpus / f"sentiment.dev.{side}")
    train_file = corpus / f"sentiment.train.{side}"
    # One published caption is not valid UTF-8.
    train = train_file.read_text("utf-8-sig", "replace").split("\n") if train_file.exists() else []
    train = [line for line in train if line.strip() and "\ufffd" not in line and letters(line) not in held_out]
    leaks = sum(letters(line) in held_out for line in dev) > len(dev) / 10  # the captions' holds the test references
    if not train:
        train, dev = dev[200:], dev[:200]
    elif leaks:
        random.Random(1).shuffle(train)
        train, dev = train[200:], train[:200]
    write(out / f"train.{side}", train)
    write(out / f"dev.{side}", dev[:500])
    write(out / f"test.{side}", test[side])

write(out / "source", test["0"] + test["1"])
write(out / "styles", ["1"] * len(test["0"]) + ["0"] * len(test["1"]))
write(out / "reference", reference)
for file in sorted(corpus.glob("refs/*.0")):
    write(out / "refs" / file.stem.removeprefix("reference"), both(f"refs/{file.stem}.{{}}"))
for file in sorted(corpus.glob("system_outputs/*.0")):
    write(out / "systems" / file.stem, both(f"system_outputs/{file.stem}.{{}}"))
for suffix, name in CAPTION_SYSTEMS.items():
    if (corpus / f"system_outputs/sentiment.test.0.{suffix}").exists():
        write(out / "systems" / name, both(f"system_outputs/sentiment.test.{{}}.{suffix}"))
