#!/usr/bin/env bash
# Installs what is missing, then runs every check. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install.sh dev
PATH="$PWD/.venv/bin:$PATH"

ruff check .
ruff format --check .
mypy
lint-imports
pytest --numprocesses 2 --dist loadfile "$@"
