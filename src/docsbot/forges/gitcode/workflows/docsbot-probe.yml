# Tests a pull request's support claims, with no secrets. Fit `runs-on` and the framework to your project.
# The author can paste the printed summary into the description. For results that count as passed, have a pipeline
# that you trust call `docsbot review PR_URL --junit FILE --tested SHA`.
name: docsbot probe

on:
  pull_request:
    types: [open, reopen, update]
    branches: ["**"]

permissions:
  repository: read

jobs:
  probe:
    name: Probe
    runs-on: [ubuntu-latest, x64, small]
    timeout-minutes: 60
    steps:
      - name: Check out the repository
        uses: checkout
        with:
          fetch-depth: 0
      - name: Set up Python
        uses: setup-python
        with:
          python-version: "3.12"
      - name: Install docsbot and the framework
        run: |
          __INSTALL__
          uv pip install --quiet --python "$(command -v python)" torch numpy expecttest
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
      - name: Probe the claims
        run: |
          git fetch origin "+refs/heads/${ATOMGIT_BASE_REF#refs/heads/}:refs/probe/base" "+refs/merge-requests/$NUMBER/head:refs/probe/head"
          docsbot probe --base refs/probe/base --head refs/probe/head --junit results.xml
        env:
          NUMBER: ${{ atomgit.event.pull_request.number }}
