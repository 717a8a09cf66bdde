#!/usr/bin/env bash
# Runs the probes and the pytest plugin on real PyTorch and Paddle, which stay out of docsbot's own environment.
set -euo pipefail
cd "$(dirname "$0")/../.."

environment=${FRAMEWORKS_VENV:-.tools/frameworks}
[ -x "$environment/bin/pip" ] || "${PYTHON:-python3}" -m venv "$environment"
# pip rather than uv, so that a CPU build of torch that pip's own configuration offers is used.
"$environment/bin/pip" install --quiet --requirement .ci/suites/probes.txt --editable .
# Only these files are collected, because the others import tools that this environment lacks.
"$environment/bin/python" -m pytest -m slow $(grep -rl --include="*.py" mark.slow tests/projects) "$@"
