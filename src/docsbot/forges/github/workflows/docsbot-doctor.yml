name: docsbot doctor

# Checks the set-up from inside a job, with a workflow's token, and writes nothing.
on:
  workflow_dispatch:
    inputs:
      pull-request:
        description: The number of an open pull request, best of all from a fork
        type: number
        required: true

permissions: {}

concurrency:
  group: docsbot-doctor-${{ github.run_id }}

jobs:
  doctor:
    name: Doctor
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      actions: read # the workflows and their runs
      contents: write # the dry run of a push
      pull-requests: read # the pull request
      statuses: read # its verdict
    steps:
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - name: Install docsbot
        run: |
          __INSTALL__
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
      - run: docsbot doctor "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/pull/$NUMBER"
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
          GITHUB_TOKEN: ${{ github.token }}
          NUMBER: ${{ inputs.pull-request }}
