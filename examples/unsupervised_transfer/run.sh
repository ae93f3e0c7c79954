#!/usr/bin/env bash
# The transfer paper's Table 4: style transfer with no pairs. See README.md.
source "$(dirname "$0")/../recipe.sh"

TRANSFER=(--task hybrid_transfer --arch transformer_hybrid --criterion hybrid_transfer --dropout 0 --max-tokens 800
  --clip-norm 25 --lr-scheduler polynomial_decay --translation-weight 0 --disable-validation)
RECONSTRUCT=(--classifier-weight 0 --cycle-weight 0)

# stage NAME UPDATES LEARNING_RATE FLAGS...
stage() {
  local updates
  updates=$(size "$2" 2)
  train "$1" data "$updates" "${TRANSFER[@]}" --lr "$3" --total-num-update "$updates" --warmup-updates $((updates / 10)) "${@:4}"
}

# rewrite SYSTEM MODEL FLAGS...: both directions, in the order of text/source.
rewrite() {
  decode "outputs/parts/$1.from0" data test "$2" "--target-style=${STYLES[1]}" "${@:3}"
  decode "outputs/parts/$1.from1" data test "$2" "--target-style=${STYLES[0]}" "${@:3}"
  cat "outputs/parts/$1".from{0,1} > "outputs/$1"
}

make_text() {
  python "$ROOT/preprocess/li_corpora.py" "$CORPORA/$1" text
  sed "s/^0$/${STYLES[0]}/; s/^1$/${STYLES[1]}/" text/styles > text/wanted
  [ "${QUICK:-0}" = 1 ] || return 0
  shorten 400 text/train.?
  shorten 4 text/{dev,test}.?
  for file in text/{source,wanted,reference} text/{refs,systems}/*; do
    [ ! -f "$file" ] || { sed -n "1,4p; $(($(wc -l < "$file") / 2 + 1)),+3p" "$file" > slice && mv slice "$file"; }
  done
}

results() {
  local name=$1 file references=()
  local all=(outputs/{copy,append_phrase,denoise,hybrid,hybrid_plain_filter,hybrid_filter} text/systems/*)
  local judged=(--target-styles text/wanted --judge-text "${STYLES[0]}=text/train.0" "${STYLES[1]}=text/train.1")
  local first=text/reference
  [ "$name" != yelp ] || first=text/refs/0
  cp "$first" outputs/people
  rows "${name}_" "" "${all[@]}" outputs/people --source text/source --reference "$first" "${judged[@]}" \
    --language-model "${LM:-distilbert/distilgpt2}" --html report.html --overwrite |
    awk -F '\t' -v name="$name" '$2 != "gleu" && !($1 == name "_people" && $2 ~ /bleu|chrf|g_score/)'
  rows "${name}_" "" "${all[@]}" --source text/source --reference text/reference | grep -P '\tgleu\t'
  [ "$name" = yelp ] || return 0
  for file in text/refs/*; do references+=(--reference "$file"); done
  rows yelp_ _original_reference "${all[@]}" --reference text/reference "${judged[@]}" | grep -P '\t(bleu|g_score)_'
  rows yelp_ _four_references "${all[@]}" "${references[@]}" "${judged[@]}" | grep -P '\t(bleu|g_score)_'
}

# corpus NAME FOLDER STYLE0 STYLE1 PHRASE0 PHRASE1 DENOISING_UPDATES NOISE
corpus() (
  mkdir -p "$1/outputs" && cd "$1"
  STYLES=("$3" "$4")
  once text make_text "$2"
  once prepare formality prepare --out data --overwrite --labelled "$3=text/train.0" "$4=text/train.1" \
    --valid-labelled "$3=text/dev.0" "$4=text/dev.1" --test-labelled "$3=text/test.0" "$4=text/test.1"
  train classifier data "$(size 1200 5)" --task style_classification --arch style_cnn --batch-size 128 --lr 1e-3
  local guide=(--style-classifier "$(last classifier)")

  stage copying 400 2e-3 "${RECONSTRUCT[@]}"
  stage denoise "$7" 2e-3 --finetune-from-model "$(last copying)" --seed 2 "${RECONSTRUCT[@]}" --style-noise "$8"
  stage hybrid 300 3e-4 --finetune-from-model "$(last denoise)" --seed 3 "${guide[@]}" --style-noise "$8"

  for model in denoise hybrid; do rewrite "$model" "$model" --beam 1; done
  rewrite hybrid_plain_filter hybrid --beam 10 "${guide[@]}" --filter-nbest
  rewrite hybrid_filter hybrid --beam 20 "${guide[@]}" --filter-nbest --filter-confidence 0.9 --fluency-penalty 1.5
  cp text/source outputs/copy
  { sed "s/$/ $6/" text/test.0; sed "s/$/ $5/" text/test.1; } > outputs/append_phrase
  [ -e results.tsv ] || publish results.tsv results "$1"
)

for name in ${DATASETS:=yelp captions$([ "${QUICK:-0}" != 1 ] && [ ! -e "$CORPORA/amazon/sentiment.train.0" ] || echo " amazon")}; do
  case $name in
    yelp) corpus yelp yelp negative positive "terrible !" "great !" 1500 1 ;;
    amazon) corpus amazon amazon negative positive "terrible !" "great !" 1500 1 ;;
    captions) corpus captions imagecaption humorous romantic "looking for aliens ." "with love ." 800 1 ;;
    *) echo "DATASETS: $name is not yelp, captions or amazon" >&2 && exit 2 ;;
  esac
done
gather() { for name in $DATASETS; do tail -n +2 "$name/results.tsv"; done; }
publish results.tsv gather
