#!/usr/bin/env bash
# Makes .venv and installs whatever is missing. Usage: scripts/install.sh [EXTRA]. PYTHON names the interpreter.
set -euo pipefail
cd "$(dirname "$0")/.."

stamp=.venv/installed.${1:-base}
wanted=$({ pwd; cat pyproject.toml setup.py fairseq_formality_hook.pth; } | cksum)
[ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || exit 0

if [ ! -x .venv/bin/pip ]; then
  for python in ${PYTHON:-python3.11 python3.12 python3.10 python3} ""; do
    [ -n "$python" ] || { echo "Python 3.10, 3.11 or 3.12 is needed; name one in PYTHON" >&2; exit 2; }
    ! "$python" -c 'import sys; sys.exit(not (3, 10) <= sys.version_info[:2] <= (3, 12))' 2>/dev/null || break
  done
  "$python" -m venv .venv
fi
echo "== installing into .venv; fairseq builds from source, which takes a few minutes" >&2
.venv/bin/python -m pip install --quiet "pip<24.1"  # later ones refuse the omegaconf that fairseq needs
.venv/bin/python -m pip install --quiet --disable-pip-version-check --editable ".${1:+[$1]}"
echo "$wanted" > "$stamp"
