"""The usual step before fairseq-preprocess: PREFIX.STYLE to PREFIX.spm.STYLE."""

import sys
from pathlib import Path

import sentencepiece
from measure import write

model = sentencepiece.SentencePieceProcessor(model_file="shipped/subwords.model")
for style in ("formal", "informal"):
    lines = Path(f"{sys.argv[1]}.{style}").read_text(encoding="utf-8").split("\n")[:-1]
    write(f"{sys.argv[1]}.spm.{style}", map(" ".join, model.encode(lines, out_type=str, num_threads=2)))
