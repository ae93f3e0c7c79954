#!/usr/bin/env bash
# The transfer paper's Table 3: a few pairs and much unpaired text. See README.md.
[ -z "${UNLABELLED:-}" ] || UNLABELLED=$(realpath "$UNLABELLED")
source "$(dirname "$0")/../recipe.sh"

# GRID holds points of classifier:self-reconstruction:cycle weights.
if [ -d "$CORPORA/GYAFC_Corpus" ]; then
  SCRIPT=gyafc FOLDER=GYAFC_Corpus FROM=informal TO=formal DOMAINS=(em fr)
  : "${VOCAB:=8000}" "${COPYING:=$(size 3000 1)}" "${WARM:=$(size 20000 2)}" "${BRANCH:=$(size 3000 1)}"
  : "${GRID:=$(size "$(echo {0.1,0.2,0.5,1}:{0.1,0.2,0.5,1}:{0.1,0.2,0.5,1})" 1:0.5:1)}"
else
  SCRIPT=en_shakespeare FOLDER=en_shakespeare FROM=original TO=modern DOMAINS=(shakespeare)
  : "${VOCAB:=2000}" "${COPYING:=$(size 900 1)}" "${WARM:=$(size 1600 2)}" "${BRANCH:=$(size 200 1)}"
  : "${GRID:=$(size "0.1:0.1:0.1 0.5:0.5:0.1 1:0.5:1" 1:0.5:1)}"
fi
: "${GEC:=python '$ROOT/examples/grammar_correction/correct.py'$([ $SCRIPT = gyafc ] || echo " --tokenized")}"

make_text() {
  python "$ROOT/preprocess/$SCRIPT.py" "$CORPORA/$FOLDER" text
  shorten 300 text/*/train.*
  shorten 4 text/*/{dev,test}.*
  local domain side
  mkdir -p text/all
  for side in train.source train.target dev.source dev.ref0 test.source test.ref0; do
    for domain in "${DOMAINS[@]}"; do cat "text/$domain/$side"; done > "text/all/$side"
  done
  for side in source target; do [ -e "text/unpaired.$side" ] || cp "text/all/train.$side" "text/unpaired.$side"; done
  shorten 300 text/unpaired.*
  if [ -n "${UNLABELLED:-}" ]; then cp "$UNLABELLED" text/raw; else cat text/unpaired.{source,target} > text/raw; fi
}
once text make_text

# prepare NAME DOMAIN FLAGS...: that domain's training pairs, and every domain's dev and test sets.
prepare() {
  once "prepare.$1" formality prepare --out "data/$1" --overwrite --pairs "$FROM=text/$2/train.source" "$TO=text/$2/train.target" \
    --valid-pairs "$FROM=text/all/dev.source" "$TO=text/all/dev.ref0" --test-pairs "$FROM=text/all/test.source" "$TO=text/all/test.ref0" "${@:3}"
}
prepare labelled all --vocab-size "$VOCAB" --labelled "$FROM=text/unpaired.source" "$TO=text/unpaired.target"
prepare pairs all --subwords data/labelled

# §5.1: a classifier that has seen only the pairs labels raw text, and keeps what it is sure of.
classifier() { train "$1" "$2" "$(size "$3" 3)" --task style_classification --arch style_cnn --batch-size 128 --lr 1e-3; }
classifier labeller data/pairs $((COPYING / 3))
once labeller formality export --data data/pairs --style-classifier "$(last labeller)" --out labeller --overwrite
prepare pseudo all --subwords data/labelled --unlabelled text/raw --labeller labeller --min-confidence "$(size 0.995 0.5)"
MAIN=data/labelled
[ "$SCRIPT" != gyafc ] || [ -z "${UNLABELLED:-}" ] || MAIN=data/pseudo
classifier classifier "$MAIN" $((COPYING * 2 / 3))
GUIDE=(--style-classifier "$(last classifier)")

SIZE=(--encoder-embed-dim "$(size 256 16)" --encoder-ffn-embed-dim "$(size 1024 16)")

# system NAME DATA UPDATES CLASSIFIER:SELF_RECON:CYCLE FLAGS...
system() {
  local weights
  IFS=: read -ra weights <<< "$4"
  train "$1" "$2" "$3" --task hybrid_transfer --arch transformer_hybrid --criterion hybrid_transfer "${GUIDE[@]}" \
    --classifier-weight "${weights[0]}" --self-recon-weight "${weights[1]}" --cycle-weight "${weights[2]}" \
    --max-tokens 400 --lr 1.5e-3 --lr-scheduler polynomial_decay --total-num-update "$3" --warmup-updates $(($3 / 10)) \
    --clip-norm 25 --label-smoothing 0.1 --copy-noise 0.2 --disable-validation "${SIZE[@]}" "${@:5}"
}
# branch NAME DATA WEIGHTS [WARM_START]
branch() { system "$1" "$2" "$BRANCH" "$3" --finetune-from-model "$(last "${4:-warm}")" --lr 5e-4 --seed 2; }
output() { decode "outputs/$1/$2" data/pairs "$1" "$3" "--target-style=$TO" "${@:4}"; }

# A few pairs cannot teach a model to copy, which is most of the task, so self-reconstruction comes first.
system copying "$MAIN" "$COPYING" 0:1:0 --translation-weight 0 --dropout 0 --label-smoothing 0 --max-tokens 800 \
  --lr 2e-3 --end-learning-rate 5e-4
system warm "$MAIN" "$WARM" 0:0.5:0 --finetune-from-model "$(last copying)" --end-learning-rate 5e-4
# The systems without self-reconstruction get as many updates, on the pairs alone.
system pairs_warm data/pairs $((COPYING + WARM)) 0:0:0 --end-learning-rate 5e-4
branch translation_only data/pairs 0:0:0 pairs_warm
branch warm_then_pairs data/pairs 0:0:0
for point in $GRID; do
  name=grid_$(tr ':.' '_p' <<< "$point")
  branch "$name" "$MAIN" "$point"
  output valid "$name" "$name" --beam 1
done
publish dev.tsv rows "" "" outputs/valid/grid_*[0-9] --reference text/all/dev.ref0
BEST=$(best bleu < dev.tsv)
IFS=: read -r c sr cr <<< "$(tr '_p' ':.' <<< "${BEST#grid_}")"

SYSTEMS=(translation_only warm_then_pairs no_self_recon no_cycle no_classifier)
branch no_self_recon "$MAIN" "$c:0:$cr" pairs_warm
branch no_cycle "$MAIN" "$c:$sr:0"
branch no_classifier "$MAIN" "0:$sr:$cr"
if [ "$MAIN" != data/pseudo ]; then
  branch pseudo_labelled data/pseudo "$c:$sr:$cr"
  SYSTEMS+=(pseudo_labelled)
fi
for domain in "${DOMAINS[@]}"; do
  [ ${#DOMAINS[@]} -gt 1 ] || break
  prepare "$domain" "$domain" --subwords data/labelled
  system "only_$domain" "data/$domain" $((COPYING + WARM + BRANCH)) 0:0:0
  SYSTEMS+=("only_$domain")
done
for name in "${SYSTEMS[@]}"; do output test "$name" "$name"; done
output test hybrid "$BEST"
output test hybrid_filter "$BEST" "${GUIDE[@]}" --filter-nbest
correct() {
  formality collect outputs/test/hybrid_filter.log --data data/pairs --target-style "$TO" --gec-command "$GEC" > outputs/test/hybrid_gec
}
once gec correct
cp text/all/test.source outputs/test/copy

results() {
  local domain first=1 lines name file files references
  for domain in "${DOMAINS[@]}"; do
    mkdir -p "outputs/$domain"
    lines=$(wc -l < "text/$domain/test.source") files=() references=()
    for name in "${SYSTEMS[@]}" hybrid hybrid_filter hybrid_gec copy; do
      sed -n "$first,$((first + lines - 1))p" "outputs/test/$name" > "outputs/$domain/$name"
      files+=("outputs/$domain/$name")
    done
    for file in "text/$domain"/test.ref*; do references+=(--reference "$file"); done
    rows "${domain}_" "" "${files[@]}" "${references[@]}" --source "text/$domain/test.source" --paired-bootstrap \
      --target-style "$TO" --judge-text "$FROM=text/unpaired.source" "$TO=text/unpaired.target" --html "$domain.html" --overwrite
    first=$((first + lines))
  done
}
publish results.tsv results
