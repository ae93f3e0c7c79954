"""GYAFC to OUT/DOMAIN/{train.{source,target},{dev,test}.{source,ref0…3}}, from informal to formal."""

from corpus import folders, lines_of, write

DOMAINS = {"em": "Entertainment_Music", "fr": "Family_Relationships"}

corpus, out = folders(__doc__)
for name, domain in DOMAINS.items():
    write(out / name / "train.source", lines_of(corpus, f"{domain}/train/informal"))
    write(out / name / "train.target", lines_of(corpus, f"{domain}/train/formal"))
    for split, folder in (("dev", "tune"), ("test", "test")):
        # These folders' `formal` belongs to the other direction: `informal` is parallel to `formal.ref*`.
        write(out / name / f"{split}.source", lines_of(corpus, f"{domain}/{folder}/informal"))
        for number in range(4):
            write(out / name / f"{split}.ref{number}", lines_of(corpus, f"{domain}/{folder}/formal.ref{number}"))
