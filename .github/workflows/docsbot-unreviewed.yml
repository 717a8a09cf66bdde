name: docsbot unreviewed

# Some pull requests start no review: those into a branch that is older than these workflows, those with conflicts,
# and those whose runs wait for approval. GitHub switches a public repository's schedules off after 60 idle days.
on:
  schedule:
    - cron: "41 * * * *"

permissions: {}

concurrency:
  group: docsbot-unreviewed

jobs:
  review:
    name: Review what has no verdict
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read # the pages
      pull-requests: write # the summary and the suggestions
      statuses: write # the verdict
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] actionlint does not know the newer syntax yet
        with:
          commands: false
