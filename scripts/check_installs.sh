#!/usr/bin/env bash
# Installs the package as a wheel, an sdist, a git URL and editable, with pip and with uv. Each is used outside the
# checkout and then uninstalled. Usage: scripts/check_installs.sh [pip|uv]...
# The git URL is of the last commit. UV_FIND_LINKS or UV_TORCH_BACKEND=cpu spare uv the download of CUDA.
set -euo pipefail
ROOT=$(cd "$(dirname "$0")/.." && pwd)
SAMPLE=$ROOT/examples/sample
WORK=$(mktemp -d)
trap '[ $? -eq 0 ] || tail -n 30 "$WORK/log" >&2; rm -rf "$WORK"' EXIT
[ $# -gt 0 ] || set -- pip uv
cd "$WORK"
export FORMALITY_CACHE=$WORK/cache
unset PYTHONPATH

"${PYTHON:-python3}" -m venv tools
tools/bin/pip install --quiet build uv > log 2>&1
mkdir source
(cd "$ROOT" && git ls-files -z --cached --others --exclude-standard | tar --null -T - -c) | tar -x -C source
tools/bin/python -m build --outdir dist source > log 2>&1

use() (
  PATH=$WORK/$1/bin:$PATH
  cd "$(mktemp -d -p "$WORK")"
  formality prepare --out data --pairs formal="$SAMPLE/train.formal" informal="$SAMPLE/train.informal"
  fairseq-train data --user-dir fairseq_formality --task hybrid_transfer --arch transformer_hybrid \
    --criterion hybrid_transfer --encoder-embed-dim 16 --optimizer adam --batch-size 8 --max-update 1
  fairseq-generate data --user-dir fairseq_formality --task hybrid_transfer --path checkpoints/checkpoint_last.pt \
    --gen-subset valid --target-style formal --max-len-b 5 | grep '^D-0'
  for engine in rules model; do
    [ "$(echo 本を読む。 | formality rewrite --to formal --engine $engine)" = 本を読みます。 ]
  done
)

for installer in "$@"; do
  if [ "$installer" = pip ]; then
    "${PYTHON:-python3}" -m venv pip && pip/bin/pip install --quiet "pip<24.1" > log 2>&1
    install=(pip/bin/pip install) uninstall=(pip/bin/pip uninstall --yes)
  else
    tools/bin/uv venv --quiet --python tools/bin/python uv
    install=(tools/bin/uv pip install --python uv/bin/python) uninstall=(tools/bin/uv pip uninstall --python uv/bin/python)
  fi
  for form in dist/*.whl dist/*.tar.gz "git+file://$ROOT" --editable=./source; do
    echo "== $installer: $form"
    "${install[@]}" "$form" > log 2>&1
    use "$installer" > log 2>&1
    "${uninstall[@]}" fairseq-formality > log 2>&1
    "$installer/bin/python" -c 'import sys; assert "fairseq_formality_hook" not in sys.modules' 2> log
    [ ! -s log ] && [ -z "$(find "$installer" -name 'fairseq_formality*')" ] || { echo "files were left behind" >&2; exit 1; }
  done
done
echo "Every install works."
