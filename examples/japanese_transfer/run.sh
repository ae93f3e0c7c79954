#!/usr/bin/env bash
# Train, decode and score the Japanese politeness model. See README.md.
source "$(dirname "$0")/../recipe.sh"

BASE=$(size 10000 40) BRANCH=$(size 300 5)
CLASSIFIER=$(last classifier)

make_text() {
  for corpus in cocoa_mt ja_real_persona_chat ja_multiparty_chat ja_tatoeba ja_keico; do
    python "$ROOT/preprocess/$corpus.py" "$CORPORA/$corpus" text
  done
  cat text/{persona_chat,multiparty_chat,tatoeba}.txt | python "$ROOT/preprocess/lengthen.py" |
    awk -v lines="$(size 300000 3000)" 'NR <= lines' > text/mixed.txt
  shorten 10 text/{dev,test}.*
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
BRANCHED=("${TRANSFER[@]}" --finetune-from-model "$(last base)" --seed 2
  --lr 2e-4 --warmup-updates "$(size 30 1)" --total-num-update "$BRANCH")
train translation_only data "$BRANCH" "${BRANCHED[@]}" "${PAIRS_ONLY[@]}"
train hybrid data "$BRANCH" "${BRANCHED[@]}" --style-classifier "$CLASSIFIER" \
  --classifier-weight 0.2 --self-recon-weight 0.2 --cycle-weight 0.1

once export formality export --data data --checkpoint "$(last hybrid)" \
  --style-classifier "$CLASSIFIER" --out model --overwrite

other() { if [ "$1" = formal ]; then echo informal; else echo formal; fi; }

# engines SPLIT STYLE: what `formality rewrite` gives with each engine, and with one after the other.
engines() {
  local source=text/$1.$(other "$2") out=outputs/$1 to=(--to "$2")
  mkdir -p "$out"
  cp "$source" "$out/copy.$2"
  formality rewrite "${to[@]}" --engine rules "$source" > "$out/rules.$2"
  formality rewrite "${to[@]}" --model model "$source" > "$out/model_edits.$2"
  formality rewrite "${to[@]}" --model model "$out/rules.$2" > "$out/rules_then_model.$2"
  formality rewrite "${to[@]}" --engine rules "$out/model_edits.$2" > "$out/model_then_rules.$2"
} 2>> logs/rewrite.log

for style in formal informal; do
  TO=--target-style=$style FILTER=(--style-classifier "$CLASSIFIER" --filter-nbest)
  decode "outputs/test/translation_only.$style" data test translation_only "$TO"
  decode "outputs/test/hybrid.$style" data test hybrid "$TO"
  decode "outputs/test/hybrid_filter.$style" data test hybrid "$TO" "${FILTER[@]}"
  decode "outputs/test/hybrid_greedy_first.$style" data test hybrid "$TO" "${FILTER[@]}" --greedy-first
  engines dev "$style"
  engines test "$style"
done

# transfer SPLIT SYSTEM...
transfer() {
  local split=$1 style system files
  shift
  for style in formal informal; do
    files=()
    for system in "$@"; do files+=("outputs/$split/$system.$style"); done
    rows "" "_to_$style" "${files[@]}" --reference "text/$split.$style" --source "text/$split.$(other "$style")" \
      --target-style "$style" --annotated {formal="text/$split.formal",informal="text/$split.informal"}.annotated \
      --html "outputs/$split/to_$style.html" --overwrite
  done
}

labelling() {
  for rule in any final; do
    for style in formal informal; do formality label --rule "$rule" "text/test.$style" | sed "s/^/$style /"; done |
      awk -v rule="$rule" '{ right += $1 == $2 } END { printf "label_%s\taccuracy\t%.2f\n", rule, 100 * right / NR }'
  done
  [ ! -d "$CORPORA/ja_statutes" ] || formality label "$CORPORA/ja_statutes/sentences.txt" |
    awk '{ formal += $1 == "formal" } END { printf "label_any\tstatutes_labelled_formal\t%d\n", formal }'
}

# A translation system's output in one style, rewritten into the other, beside its own output in that other style.
machine_translation() {
  local alexa=$CORPORA/cocoa_mt/iwslt2022_alexa lines style
  [ -d "$alexa" ] || return 0
  for style in formal informal; do
    lines=$(wc -l < "text/test.$style")
    [ "${QUICK:-0}" = 1 ] || [ "$(wc -l < "$alexa/$style.ja")" = "$lines" ] || return 0
    head -n "$lines" "$alexa/$style.ja" > "outputs/test/alexa.$style"
    head -n "$lines" "$alexa/$(other "$style").ja" | formality rewrite --to "$style" \
      > "outputs/test/alexa_rewritten.$style" 2>> logs/rewrite.log
    rows "" "_to_$style" outputs/test/alexa{,_rewritten}."$style" --reference "text/test.$style"
  done
}

ENGINES=(copy rules model_edits rules_then_model model_then_rules)
results() {
  transfer test "${ENGINES[@]}" translation_only hybrid hybrid_filter hybrid_greedy_first
  labelling
  machine_translation
}
publish dev.tsv transfer dev "${ENGINES[@]}"
publish results.tsv results
