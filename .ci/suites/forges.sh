#!/usr/bin/env bash
# Checks docsbot's traffic against GitHub's published schemas, and every workflow with actionlint and zizmor.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=$PWD/.tools/forges
mkdir -p "$tools"

unpack() { # npm package, file in it
    [[ -f $tools/$(basename "$2") ]] && return
    local archive
    archive=$tools/$(cd "$tools" && npm pack --silent "$1")
    tar -xzf "$archive" -C "$tools" --transform 's|.*/||' "package/$2"
    rm "$archive"
}
unpack @octokit/openapi@24.0.0 generated/api.github.com.json
unpack @octokit/graphql-schema@16.0.0 schema.graphql

if [[ ! -x $tools/actionlint/bin/actionlint ]]; then
    # GitHub's runners have conda, and no micromamba.
    conda=$(command -v micromamba || echo "${CONDA:?install micromamba or conda to get actionlint}/bin/conda")
    "$conda" create --quiet --yes --prefix "$tools/actionlint" --override-channels -c conda-forge actionlint=1.7.12
fi

export PATH=$tools/actionlint/bin:$PWD/.venv/bin:$PATH DOCSBOT_TEST_SCHEMAS=$tools
# GitCode's recorded answers belong to their authors, so they are used only where a copy lies beside the project.
export DOCSBOT_TEST_GITCODE_SAMPLES=${DOCSBOT_TEST_GITCODE_SAMPLES:-../shared/reference/gitcode-samples}
pytest -q -m slow tests/forges tests/bot/triage
# With the schemas at hand, the GitHub stand-in checks every exchange of these scenarios.
pytest -q -n 2 -k "not gitcode" tests/forges tests/bot tests/e2e/test_action.py
