#!/usr/bin/env bash
# Builds a small site with each real generator, and holds docsbot's routes, anchors and links to the result.
set -euo pipefail

docusaurus=.cache/docusaurus
if [ ! -x "$docusaurus/node_modules/.bin/docusaurus" ]; then
    npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$docusaurus" \
        @docusaurus/core@3.10.2 @docusaurus/preset-classic@3.10.2 react@18 react-dom@18
fi
DOCUSAURUS_MODULES="$PWD/$docusaurus/node_modules" \
    .tools/bin/uv run --quiet --locked --all-extras --group generators pytest -m slow tests/site/generators "$@"
