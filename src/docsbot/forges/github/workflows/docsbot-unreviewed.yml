name: docsbot unreviewed

# Some pull requests start no review: those into a branch that is older than these workflows, those with conflicts,
# and those whose runs wait for approval. GitHub switches a public repository's schedules off after 60 idle days.
on:
  schedule:
    - cron: "41 * * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: docsbot-unreviewed

jobs:
  review:
    name: Review what has no verdict
    runs-on: ubuntu-latest
    timeout-minutes: 45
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
        run: |
          __INSTALL__
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
      # Without --max-idle-days, the first runs would comment on every docs pull request that was abandoned long ago.
      - run: docsbot action --unreviewed --max-idle-days 30 --no-commands
        env:
          GITHUB_TOKEN: ${{ github.token }}
