"""CoCoA-MT English-Japanese to OUT/{train,dev,test}.{formal,informal}[.annotated].

Every fifth segment of the published train set becomes the development set. Domains are in the order of
the IWSLT 2022 submissions, so that their outputs line up with the test set.
"""

from corpus import folders, lines_of, write

DOMAINS = ("topical_chat", "telephony", "call_center")

corpus, out = folders(__doc__)
for side in ("formal", "informal", "formal.annotated", "informal.annotated"):
    train, test = (
        [line for domain in DOMAINS for line in lines_of(corpus, f"**/{split}/en-ja/*.{domain}.en-ja.{side}")]
        for split in ("train", "test")
    )
    write(out / f"train.{side}", (line for number, line in enumerate(train) if number % 5))
    write(out / f"dev.{side}", train[::5])
    write(out / f"test.{side}", test)
