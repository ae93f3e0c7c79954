# What the recipes share. Sourced by each run.sh, which is called as `run.sh DATA_DIR WORK_DIR`.
set -euo pipefail

[ $# -eq 2 ] || { echo "usage: [QUICK=1] $0 DATA_DIR WORK_DIR" >&2; exit 2; }
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CORPORA=$(cd "$1" && pwd)
if [ -d "$ROOT/.venv" ] && ! command -v formality >/dev/null; then PATH="$ROOT/.venv/bin:$PATH"; fi
command -v formality >/dev/null || { echo "install first: $ROOT/scripts/install.sh" >&2; exit 2; }
mkdir -p "$2"
cd "$2"

# size FULL QUICK: one or the other.
size() { if [ "${QUICK:-0}" = 1 ]; then echo "$2"; else echo "$1"; fi; }

# A quick run's finished steps must not pass for a full run's.
[ -e size ] || size full quick > size
[ "$(cat size)" = "$(size full quick)" ] || { echo "$2 holds a $(cat size) run; use another WORK_DIR" >&2; exit 2; }

# once NAME COMMAND...: run the command unless it has already finished, and note how long it took.
once() {
  local name=$1 start=$SECONDS
  shift
  mkdir -p done
  [ ! -e "done/$name" ] || return 0
  echo "== $name" >&2
  "$@"
  echo "$((SECONDS - start)) seconds" > "done/$name"
}

# train NAME DATA UPDATES FLAGS...: writes checkpoints/NAME/checkpoint_last.pt, resuming from it if it is there.
train() {
  local name=$1 data=$2 updates=$3
  shift 3
  mkdir -p logs
  once "train.$name" logged "logs/$name.log" fairseq-train "$data" --user-dir fairseq_formality \
    --save-dir "checkpoints/$name" --max-update "$updates" --optimizer adam --adam-betas '(0.9, 0.98)' \
    --save-interval-updates 500 --keep-interval-updates 1 --no-epoch-checkpoints \
    --required-batch-size-multiple 1 --num-workers 0 --log-format simple --log-interval 50 "$@"
}

last() { echo "checkpoints/$1/checkpoint_last.pt"; }

# shorten LINES FILE...: in a quick run, keep only the start of each file.
shorten() {
  local lines=$1 file
  shift
  for file in "$@"; do
    if [ "${QUICK:-0}" = 1 ]; then head -n "$lines" "$file" > "$file.part" && mv "$file.part" "$file"; fi
  done
}

# logged FILE COMMAND...: everything goes to the file; progress and errors also go to the terminal.
logged() {
  local log=$1
  shift
  "$@" 2>&1 | tee -a "$log" | { grep --line-buffered -E '\| (train_inner|valid) \||[Ee]rror' || true; }
}

# decode OUTPUT DATA SPLIT MODEL WHAT FLAGS...: one line of OUTPUT for each line that was prepared.
# WHAT is --target-style=STYLE for hybrid_transfer, and --base-task=TASK for formality_recon.
decode() {
  local output=$1 data=$2 split=$3 model=$4 what=$5 task=hybrid_transfer
  shift 5
  [[ $what != --base-task=* ]] || task=formality_recon
  [ ! -e "$output" ] || return 0
  echo "== $output" >&2
  mkdir -p "$(dirname "$output")"
  fairseq-generate "$data" --user-dir fairseq_formality --task "$task" --path "$(last "$model")" "$what" \
    --gen-subset "$split" --max-len-a 1.5 --max-len-b 10 --max-tokens 1500 --required-batch-size-multiple 1 \
    --num-workers 0 --cpu-bf16 "${DECODE_BF16:-off}" "$@" > "$output.log" 2>&1 || { tail -n 5 "$output.log" >&2; exit 1; }
  formality collect "$output.log" --data "$data" --gen-subset "$split" "$what" > "$output.part"
  mv "$output.part" "$output"
}

# rows PREFIX SUFFIX ARGUMENTS...: `formality score` as rows of results.tsv.
# A system is PREFIX and its file's name up to the first dot; each metric's name gets SUFFIX.
rows() {
  local prefix=$1 suffix=$2
  shift 2
  formality score --tsv "$@" | awk -F '\t' -v OFS='\t' -v prefix="$prefix" -v suffix="$suffix" \
    'NR > 1 { sub(/.*\//, "", $1); sub(/\..*/, "", $1); print prefix $1, $2 suffix, $3 }'
}

# value SYSTEM METRIC: one figure from rows on standard input.
value() { awk -F '\t' -v name="$1" -v metric="$2" '$1 == name && $2 == metric { print $3 }'; }

# best METRIC: the system that is highest in a metric, from rows on standard input.
best() { awk -F '\t' -v metric="$1" '$2 == metric && (!name || $3 + 0 > top) { top = $3 + 0; name = $1 } END { print name }'; }

# publish FILE COMMAND...: a table of the rows that the command prints.
publish() {
  local file=$1
  shift
  { printf 'system\tmetric\tvalue\n'; "$@"; } > "$file.part"
  mv "$file.part" "$file"
  echo "== wrote $PWD/$file" >&2
}
