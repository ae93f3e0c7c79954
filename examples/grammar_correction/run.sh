#!/usr/bin/env bash
# The example corrector's GLEU on JFLEG. See README.md.
source "$(dirname "$0")/../recipe.sh"

make_text() {
  mkdir -p text outputs
  cat "$CORPORA/jfleg/test.src" > text/source
  for number in 0 1 2 3; do cat "$CORPORA/jfleg/test.ref$number" > "text/ref$number"; done
  shorten 4 text/*
  cp text/source outputs/copy
}
correct() { python "$ROOT/examples/grammar_correction/correct.py" --tokenized --split-clitics < text/source > outputs/corrector; }

once text make_text
once correct correct
publish results.tsv rows "" "" outputs/{copy,corrector} --source text/source --reference=text/ref{0,1,2,3}
