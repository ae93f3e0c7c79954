#!/usr/bin/env bash
# Fine-tunes the shipped model on the model-written sentences in sample/, decodes with the filter, and scores.
# Usage: examples/quickstart.sh [WORK_DIR]. It makes .venv and installs whatever is missing.
set -euo pipefail
ROOT=$(cd "$(dirname "$0")/.." && pwd)
SAMPLE=$ROOT/examples/sample
"$ROOT/scripts/install.sh"
PATH="$ROOT/.venv/bin:$PATH"
WORK=${1:-$ROOT/work/quickstart}
mkdir -p "$WORK" && cd "$WORK"
trap '[ $? -eq 0 ] || tail -n 20 ./*.log >&2' EXIT

echo "== Preparing the sample with the shipped model's subwords"
formality unpack --out shipped --overwrite
formality prepare --out data --overwrite --language ja --subwords shipped \
  --pairs formal="$SAMPLE/train.formal" informal="$SAMPLE/train.informal" \
  --unlabelled "$SAMPLE/train.formal" "$SAMPLE/train.informal" \
  --test-pairs formal="$SAMPLE/test.formal" informal="$SAMPLE/test.informal"

echo "== Fine-tuning with all four losses"
fairseq-train data --user-dir fairseq_formality --task hybrid_transfer --arch transformer_hybrid \
  --criterion hybrid_transfer --style-classifier shipped/classifier.pt --finetune-from-model shipped/model.pt \
  --optimizer adam --lr 2e-5 --dropout 0 --batch-size 8 --max-update 18 --no-epoch-checkpoints --num-workers 0 \
  --log-format simple 2>&1 | tee train.log | { grep --line-buffered -o 'train | epoch.*discrete_accuracy [0-9.]*' || true; }

for style in formal informal; do
  source=$SAMPLE/test.$([ $style = formal ] && echo informal || echo formal)
  echo "== To $style"
  fairseq-generate data --user-dir fairseq_formality --task hybrid_transfer --path checkpoints/checkpoint_last.pt \
    --target-style $style --style-classifier shipped/classifier.pt --filter-nbest --num-workers 0 > $style.log 2>&1
  formality collect $style.log --data data --target-style $style > $style.txt
  paste "$source" $style.txt | sed 's/\t/ → /'
  formality score $style.txt --source "$source" --reference "$SAMPLE/test.$style" --target-style $style
done
