# Reminds authors and lists what waits for reviewers. It needs the secret DOCSBOT_TOKEN: the token of a bot account.
name: docsbot triage

on:
  schedule:
    # UTC. This is night in China, when reviews leave the account's rate limit free.
    - cron: "23 19 * * *"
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
  triage:
    name: Triage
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
      - name: Triage
        run: |
          docsbot triage "https://gitcode.com/$ATOMGIT_REPOSITORY"
        env:
          GITCODE_TOKEN: ${{ secrets.DOCSBOT_TOKEN }}
