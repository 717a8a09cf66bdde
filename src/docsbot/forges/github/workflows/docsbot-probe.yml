# Tests a pull request's support claims, with no secrets and a token that can only read.
# Fit `runs-on` and the framework to your project, then set `evidence.workflow: docsbot-probe.yml`.
name: docsbot probe

on:
  pull_request:

permissions: {}

concurrency:
  group: docsbot-probe-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  probe:
    name: Probe
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read # the pages
    steps:
      # The head itself, not its merge with the target branch: results count for one commit.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - name: Install docsbot and the framework
        run: |
          __INSTALL__
          uv pip install --quiet --python "$(command -v python)" torch numpy expecttest
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
      - name: Probe the claims
        run: docsbot probe --base "origin/$GITHUB_BASE_REF" --head HEAD --junit "$RUNNER_TEMP/results.xml"
      # Enterprise Server does not support this version. There, hand the file over with `docsbot review --junit`.
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() }}
        with:
          name: docsbot-results
          path: ${{ runner.temp }}/results.xml
          overwrite: true
