#!/usr/bin/env bash
# Prints `name TAB ratio` lines, and the figures behind them on standard error. Run it on an idle machine.
# Usage: benchmarks/run.sh DATA_DIR [rules|preparing|decoding|training]...  docs/performance.md gives the method.
set -euo pipefail
[ $# -ge 1 ] || { echo "usage: $0 DATA_DIR [PART...]" >&2; exit 2; }
HERE=$(cd "$(dirname "$0")" && pwd) CORPORA=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- rules preparing decoding training
command -v formality >/dev/null || { "$HERE/../scripts/install.sh" && PATH="$HERE/../.venv/bin:$PATH"; }

WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
cd "$WORK"
for corpus in cocoa_mt ja_real_persona_chat ja_tatoeba; do python "$HERE/../preprocess/$corpus.py" "$CORPORA/$corpus" text; done
formality unpack --out shipped
export PYTHONPATH=$HERE${PYTHONPATH:+:$PYTHONPATH}
python -m make_pairs
for part in "$@"; do python -m "$part"; done
