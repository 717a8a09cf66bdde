# Reviews the pull requests whose runs were lost. It needs the secret DOCSBOT_TOKEN: the token of a bot account.
name: docsbot unreviewed

on:
  schedule:
    # UTC. These are early morning and noon in China, when reviews leave the account's rate limit free.
    - cron: "41 22,4 * * *"
  workflow_dispatch:

permissions:
  repository: read
  pr: write
  note: write

concurrency:
  enable: true
  max: 1
  exceed-action: QUEUE
  preemption:
    enable: false
    events: [mr_id]

jobs:
  review:
    name: Review what has no verdict
    runs-on: [ubuntu-latest, x64, small]
    timeout-minutes: 60
    steps:
      - name: Set up Python
        uses: setup-python
        with:
          python-version: "3.12"
      - name: Install docsbot
        run: |
          __INSTALL__
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
      # Without --max-idle-days, the first runs would comment on every docs pull request that was abandoned long ago.
      - name: Review
        run: |
          docsbot action --unreviewed --max-idle-days 30 --no-commands
        env:
          GITCODE_TOKEN: ${{ secrets.DOCSBOT_TOKEN }}
