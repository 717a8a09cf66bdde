name: docsbot review

# This job holds a token that can write, so it checks nothing out. docsbot reads the pull request as data.
on: # zizmor: ignore[dangerous-triggers] no code or setting from the pull request is used
  workflow_run:
    workflows: [docsbot trigger, docsbot probe]
    types: [completed]

permissions: {}

# Each run reads the pull request as it then is, so of several waiting runs the last is enough.
concurrency:
  group: docsbot-review-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}

jobs:
  review:
    name: Review
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      actions: read # the probe workflow's results
      contents: read # the pages
      pull-requests: write # the summary and the suggestions
      statuses: write # the verdict
    steps:
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - name: Install docsbot
        run: pip install "$DOCSBOT_SOURCE"
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
      - run: docsbot action --no-commands --exit-zero-if-posted
        env:
          GITHUB_TOKEN: ${{ github.token }}
