#!/usr/bin/env bash
# The audit's HTML page, in headless Chromium.
set -euo pipefail

if ! command -v chromium > /dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq chromium > /dev/null
fi
.tools/bin/uv run --quiet --locked --all-extras --group browser pytest -m slow tests/review/audit
