# Reviews pull requests and answers commands. It needs the secret DOCSBOT_TOKEN: the token of a bot account.
# `pull_request_target` is GitCode's only event that can comment on a fork's pull request. Because the job holds a
# token it checks nothing out: docsbot reads the pull request as data.
name: docsbot

on:
  pull_request_target:
    types: [open, reopen, update, merge]
    branches: ["**"]
  pull_request_comment:
    types: [created]
    # Only at the start of a line, so that docsbot's own comments start no run.
    comments: ['^([\s\S]*\n)?[ \t]*/docsbot[\s\S]*']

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
    events: [mr_id]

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
          __INSTALL__
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
      - name: Review
        run: |
          docsbot action --exit-zero-if-posted
        env:
          GITCODE_TOKEN: ${{ secrets.DOCSBOT_TOKEN }}
          DOCSBOT_PULL_REQUEST: ${{ atomgit.event.pull_request.number }}
      # GitCode has no condition for a failure. Without this step the label of an earlier push would stay.
      - name: Say if docsbot could not start
        if: ${{ always() }}
        run: |
          if docsbot action --help > /dev/null || [[ ! $NUMBER =~ ^[0-9]+$ ]]; then exit 0; fi
          call() {
            curl --silent --show-error --header @- <<< "Authorization: Bearer $GITCODE_TOKEN" --request "$1" \
              "$ATOMGIT_API_URL/api/v5/repos/$ATOMGIT_REPOSITORY/$2" "${@:3}"
          }
          for old in passed failed pending; do call DELETE "pulls/$NUMBER/labels/docsbot-$old"; done
          call POST labels --data 'name=docsbot-error&color=%236e7781'
          call POST "pulls/$NUMBER/labels" --fail --header 'Content-Type: application/json' --data '["docsbot-error"]'
        env:
          GITCODE_TOKEN: ${{ secrets.DOCSBOT_TOKEN }}
          NUMBER: ${{ atomgit.event.pull_request.number }}
