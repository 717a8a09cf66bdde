# Reviews pull requests and answers commands. It needs the secret DOCSBOT_TOKEN: the token of a bot account.
# `pull_request_target` is GitCode's only event that can comment on a fork's pull request. Because the job holds a
# token it checks nothing out: docsbot reads the pull request as data.
name: docsbot

on:
  pull_request_target:
    types: [open, reopen, update]
  pull_request_comment:
    types: [created]
    comments: ["/docsbot"]

permissions:
  repository: read
  pr: write
  note: write

# One run at a time, and none dropped: a command must be answered once, and the rate limit is the account's.
concurrency:
  enable: true
  max: 1
  exceed-action: QUEUE
  preemption:
    enable: false

jobs:
  review:
    name: Review
    runs-on: [ubuntu-latest, x64, small]
    timeout-minutes: 20
    steps:
      - name: Set up Python
        uses: setup-python
        with:
          python-version: "3.12"
      - name: Install docsbot
        run: |
          pip install "$DOCSBOT_SOURCE"
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
      - name: Review
        run: |
          docsbot action --exit-zero-if-posted
        env:
          GITCODE_TOKEN: ${{ secrets.DOCSBOT_TOKEN }}
          DOCSBOT_PULL_REQUEST: ${{ atomgit.event.pull_request.number }}
