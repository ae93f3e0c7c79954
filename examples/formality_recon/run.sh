#!/usr/bin/env bash
# The representation paper's four tables, and a formality switch for translation. See README.md.
[ -z "${JA:-}" ] || JA=$(realpath "$JA") EN=$(realpath "${EN:?JA needs EN, its translation}")
source "$(dirname "$0")/../recipe.sh"

# Updates: for each translation leg, the autoencoder, the joint model, each switch, and each variant.
LEG=${LEG:-$(size 2500 2)} RECON=${RECON:-$(size 600 1)} JOINT=${JOINT:-$(size 600 2)}
SWITCH=${SWITCH:-$(size 600 1)} BRANCH=${BRANCH:-$(size 50 1)}

make_text() {
  [ -n "${JA:-}" ] || python "$ROOT/preprocess/small_parallel_enja.py" "$CORPORA/small_parallel_enja" text
  python "$ROOT/preprocess/split_bitext.py" "${JA:-text/bitext.ja}" "${EN:-text/bitext.en}" text
  shorten 200 text/train.*
  shorten 4 text/{dev,test}.*
}
once text make_text
FILES=()
for style in formal informal; do
  FILES+=(--translations "$style=text/train.$style.ja" "text/train.$style.en")
  FILES+=(--valid-translations "$style=text/dev.$style.ja" "text/dev.$style.en")
  FILES+=(--test-translations "$style=text/test.$style.ja" "text/test.$style.en")
done
once prepare formality prepare --out data --overwrite --language ja --no-split-sentences --vocab-size 6000 "${FILES[@]}"

# A model that has learned which style goes with each English sentence ignores a switch. So the
# English-to-Japanese leg and the switches see every training sentence in both styles, the second made by the rules.
both_styles() {
  local style files=()
  cat text/train.{formal,informal}.en > text/both.en
  for style in formal informal; do
    cat text/train.{formal,informal}.ja | formality rewrite --to "$style" > "text/both.$style" 2>> text/rewrite.log
    files+=(--translations "$style=text/both.$style" text/both.en)
    files+=(--valid-translations "$style=text/dev.$style.ja" "text/dev.$style.en")
    files+=(--test-translations "$style=text/test.$style.ja" "text/test.$style.en")
  done
  formality prepare --out both --overwrite --language ja --no-split-sentences --subwords data "${files[@]}"
}
once both both_styles

COMMON=(--task formality_recon --arch transformer_formality_aug --lr 5e-4 --disable-validation)
[ "${QUICK:-0}" != 1 ] || COMMON+=(--encoder-embed-dim 32 --encoder-ffn-embed-dim 64)
WARM=("${COMMON[@]}" --criterion classifier_guided --formality-weight 0 --max-tokens 1200)
train en_ja both "$LEG" "${WARM[@]}" --base-task translation --source-lang en --label-smoothing 0.1
train ja_en data "$LEG" "${WARM[@]}" --base-task translation --source-lang ja --label-smoothing 0.1
train early data "$(size 100 1)" "${WARM[@]}"
train unfinished data $((RECON / 4 + 1)) "${WARM[@]}" --finetune-from-model "$(last early)" --seed 2
train recon data "$RECON" "${WARM[@]}" --finetune-from-model "$(last early)" --seed 2
train joint data "$JOINT" "${COMMON[@]}" --criterion joint_formality --formality-weight 0.9 --max-tokens 1200 \
  --finetune-from-model "$(last recon)" --seed 3
CLASSIFIER=(--style-classifier "$(last joint)")

# branch NAME DATA UPDATES WARM_START AUGMENTATION LAMBDA FLAGS...
# Gradients through a rollout come in spikes. Without clipping and a schedule, a short branch wrecks its warm start.
branch() {
  train "$1" "$2" "$3" "${COMMON[@]}" --criterion classifier_guided --max-tokens 600 --seed 3 \
    --temperature-end 0.5 --clip-norm 1 --lr-scheduler polynomial_decay --total-num-update "$3" --warmup-updates $(($3 / 6)) \
    --finetune-from-model "$(last "$4")" --formality-aug "$5" --formality-weight "$6" "${@:7}"
}
variant() { branch "$1" data "$BRANCH" "${@:2}" "${CLASSIFIER[@]}" --lr 1e-4; }
# greedy NAME SPLIT BASE_TASK
greedy() { decode "outputs/$2/$1.ja" data "$2" "$1" "--base-task=$3" "${CLASSIFIER[@]}" "${GREEDY[@]}"; }
GREEDY=(--beam 1 --max-tokens 4000)

TRANSLATE=(--base-task translation --label-smoothing 0.1)
branch translation_additive both "$SWITCH" en_ja additive 0 "${TRANSLATE[@]}"
branch translation_multiplicative both "$SWITCH" en_ja multiplicative 0 "${TRANSLATE[@]}"
branch translation_tag both "$SWITCH" en_ja none 0 "${TRANSLATE[@]}" --style-tag
branch translation_none data "$SWITCH" en_ja none 0 "${TRANSLATE[@]}"
greedy translation_none test translation
for style in formal informal; do
  cp outputs/test/translation_none.{ja,$style}
  for name in translation_{tag,additive}; do
    decode "outputs/test/$name.$style" data test "$name" --base-task=translation --target-style "$style" "${GREEDY[@]}"
  done
  decode "outputs/test/translation_switch.$style" data test translation_additive --base-task=translation \
    --target-style "$style" "${CLASSIFIER[@]}" --greedy-first "${GREEDY[@]}" --beam 5
done

greedy joint test reconstruction
for augmentation in additive multiplicative none; do # Table 2, after a short warm start and after a long one
  for start in recon unfinished; do
    variant "${start}_$augmentation" "$start" "$augmentation" 0.9
    greedy "${start}_$augmentation" test reconstruction
  done
done
for lambda in 99 75 50 10 01; do # Table 3
  variant "lambda_$lambda" recon additive "0.$lambda"
  greedy "lambda_$lambda" test reconstruction
done
cp outputs/test/{recon_additive,lambda_90}.ja

for row in none:none:00 joint:none:50 mul_90:multiplicative:90 mul_75:multiplicative:75 mul_50:multiplicative:50 \
  mul_10:multiplicative:10 add_50:additive:50; do # Table 4
  IFS=: read -r name augmentation lambda <<< "$row"
  variant "round_trip_$name" "translation_$augmentation" "$augmentation" "0.$lambda" --base-task round_trip --label-smoothing 0.1 \
    --first-leg-from "$(last ja_en)"
  greedy "round_trip_$name" valid round_trip
  greedy "round_trip_$name" test round_trip
done

probe() {
  formality probe --labelled {formal=text/train.formal,informal=text/train.informal}.ja --max-train "$(size 8000 40)" \
    --test-labelled {formal=text/test.formal,informal=text/test.informal}.ja "$@" > outputs/probe.tsv
}
probes() { probe || probe --pretrained google-bert/bert-base-multilingual-cased; }
once probe probes

# score SPLIT FILE...: against the Japanese, with the paper's rule as the judge and each line's own style as the target.
score() {
  local style
  cat "text/$1".{formal,informal}.ja > "text/$1.ja"
  for style in formal informal; do sed "s/.*/$style/" "text/$1.$style.ja"; done > "text/$1.styles"
  rows "" "" "${@:2}" --reference "text/$1.ja" --target-styles "text/$1.styles" --rule final --language ja
}
publish dev.tsv score dev outputs/valid/round_trip_*.ja
cp "outputs/test/$(best g_score < dev.tsv).ja" outputs/test/round_trip_best.ja

results() {
  local formal name style
  awk -F '\t' -v OFS='\t' 'NR > 1 { sub(/.*\//, "probe_", $1); print }' outputs/probe.tsv
  fairseq-validate data --user-dir fairseq_formality --task formality_recon --path "$(last joint)" --valid-subset test \
    --max-tokens 2000 --log-format json --num-workers 0 | sed -nE 's/.*"test_accuracy": "([0-9.]+)".*/joint\taccuracy\t\1/p'
  score test outputs/test/joint.ja | sed '/g_score/d; s/\taccuracy/\toutput_accuracy/'
  formal=$(wc -l < text/test.formal.ja)
  for name in outputs/test/translation_{tag,additive,switch}; do # asked for the style of the reference
    { head -n "$formal" "$name.formal"; tail -n "+$((formal + 1))" "$name.informal"; } > "$name.ja"
  done
  score test outputs/test/{unfinished,recon,lambda,round_trip,translation}_*.ja
  for style in formal informal; do
    rows "" "_to_$style" outputs/test/translation_*."$style" --target-style "$style" --rule final --language ja
  done
}
publish results.tsv results

for name in recon joint; do
  formality embed text/test.ja --checkpoint "$(last "$name")" --data data --out "outputs/$name.npy" --overwrite
done
python "$ROOT/examples/formality_recon/plot.py"
