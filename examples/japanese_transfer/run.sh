#!/usr/bin/env bash
# Train, decode and score the Japanese politeness model. See README.md.
source "$(dirname "$0")/../recipe.sh"

BASE=$(size 10000 40) BRANCH=$(size 500 5)
CLASSIFIER=checkpoints/classifier/checkpoint_last.pt

make_text() {
  for corpus in cocoa_mt ja_real_persona_chat ja_multiparty_chat ja_tatoeba ja_keico; do
    python "$ROOT/preprocess/$corpus.py" "$CORPORA/$corpus" text
  done
  cat text/{persona_chat,multiparty_chat,tatoeba}.txt | python "$ROOT/preprocess/lengthen.py" |
    awk -v lines="$(size 300000 3000)" 'NR <= lines' > text/mixed.txt
  if [ "$(size full quick)" = quick ]; then
    for file in text/{dev,test}.*; do head -n 10 "$file" > slice && mv slice "$file"; done
  fi
}
once text make_text

once prepare formality prepare --out data --overwrite --language ja --workers 2 \
  --pairs formal=text/train.formal informal=text/train.informal \
  --unlabelled text/mixed.txt text/keico.txt --rule-pairs \
  --valid-pairs formal=text/dev.formal informal=text/dev.informal \
  --test-labelled formal=text/test.formal informal=text/test.informal

train classifier data "$(size 2500 30)" --task style_classification --arch style_cnn --batch-size 128 \
  --lr 2e-3 --lr-scheduler polynomial_decay --total-num-update "$(size 2500 30)"

TRANSFER=(--task hybrid_transfer --arch transformer_hybrid --criterion hybrid_transfer --dropout 0 --max-tokens 600
  --upsample-primary 10 --copy-noise 0.1 --clip-norm 25 --lr-scheduler polynomial_decay)
PAIRS_ONLY=(--classifier-weight 0 --self-recon-weight 0 --cycle-weight 0)
train base data "$BASE" "${TRANSFER[@]}" "${PAIRS_ONLY[@]}" \
  --lr 2e-3 --end-learning-rate 2e-4 --warmup-updates "$(size 400 4)" --total-num-update "$BASE"

# Both systems go on from the same warm start, for the same number of updates.
BRANCHED=("${TRANSFER[@]}" --finetune-from-model checkpoints/base/checkpoint_last.pt --seed 2
  --lr 2e-4 --warmup-updates "$(size 30 1)" --total-num-update "$BRANCH")
train translation_only data "$BRANCH" "${BRANCHED[@]}" "${PAIRS_ONLY[@]}"
train hybrid data "$BRANCH" "${BRANCHED[@]}" --style-classifier "$CLASSIFIER" \
  --classifier-weight 0.2 --self-recon-weight 0.2 --cycle-weight 0.1

once export formality export --data data --checkpoint checkpoints/hybrid/checkpoint_last.pt \
  --style-classifier "$CLASSIFIER" --out model --overwrite
