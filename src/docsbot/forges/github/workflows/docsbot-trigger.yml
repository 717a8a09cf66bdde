# A fork's `pull_request` job cannot comment. This one only ends, which starts docsbot-review.yml.
name: docsbot trigger

on:
  pull_request:
    types: [opened, reopened, synchronize, edited]

permissions: {}

concurrency:
  group: docsbot-trigger-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  trigger:
    name: Ask for a review
    runs-on: ubuntu-latest
    timeout-minutes: 2
    steps:
      - run: echo "The workflow 'docsbot review' takes over from here."
