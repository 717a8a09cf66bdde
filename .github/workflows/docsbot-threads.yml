# A job that a review, a merge or a label starts on a fork's pull request cannot write. This one only ends, which
# starts docsbot-commands.yml. The run's name tells it which pull request to read.
name: docsbot threads
run-name: ${{ github.event.pull_request.number }}

on:
  pull_request:
    types: [closed, labeled] # for backports
  pull_request_review:
    types: [submitted]
  pull_request_review_comment:
    types: [created]

permissions: {}

concurrency:
  group: docsbot-threads-${{ github.run_id }}

jobs:
  trigger:
    name: Pass a command on
    if: >-
      (github.event_name == 'pull_request' && github.event.pull_request.merged) ||
      startsWith(github.event.label.name, 'backport ') ||
      (github.event.sender.type != 'Bot' && contains(github.event.comment.body || github.event.review.body, '/docsbot'))
    runs-on: ubuntu-latest
    timeout-minutes: 2
    steps:
      - run: echo "The workflow 'docsbot commands' takes over from here."
