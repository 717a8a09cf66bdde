name: docsbot triage

# The digest is in each run's summary. GitHub switches a public repository's schedules off after 60 idle days.
on:
  schedule:
    - cron: "23 1 * * *"
  workflow_dispatch:
    inputs:
      dry-run:
        description: Show what would be done, and write nothing
        type: boolean
        default: true

permissions: {}

concurrency:
  group: docsbot-triage

jobs:
  triage:
    name: Triage
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read # the pages
      issues: write # creating the stale label, the first time that it is needed
      pull-requests: write # reminders, the stale label and closing
    steps:
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - name: Install docsbot
        run: |
          __INSTALL__
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
      - run: docsbot triage "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" ${DRY_RUN:+--dry-run}
        env:
          DRY_RUN: ${{ inputs.dry-run && 'yes' || '' }}
          GITHUB_TOKEN: ${{ github.token }}
