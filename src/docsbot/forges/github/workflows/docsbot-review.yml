name: docsbot review

# This job holds a token that can write, so it checks nothing out. docsbot reads the pull request as data.
on: # zizmor: ignore[dangerous-triggers] no code or setting from the pull request is used
  workflow_run:
    workflows: [docsbot trigger, docsbot probe]
    types: [completed]
  merge_group:

permissions: {}

# Each run reads the pull request as it then is, so of several waiting runs the last is enough.
concurrency:
  group: docsbot-review-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch || github.ref }}

jobs:
  review:
    name: Review
    if: github.event_name == 'workflow_run'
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
        run: |
          __INSTALL__
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
      - id: docsbot
        run: docsbot action --no-commands --exit-zero-if-posted
        env:
          GITHUB_TOKEN: ${{ github.token }}
      # This run belongs to the default branch, so its failure would not show on the pull request.
      - name: Say that docsbot could not start
        if: failure() && steps.docsbot.outcome == 'skipped'
        run: |
          curl --fail --silent --show-error --output /dev/null --header @- <<< "Authorization: Bearer $GITHUB_TOKEN" \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/statuses/$HEAD" --data "$STATUS"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          HEAD: ${{ github.event.workflow_run.head_sha }}
          STATUS: >-
            {"context": "docsbot", "state": "error", "description": "docsbot could not be installed. docsbot 安装失败。",
            "target_url": "${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}"}

  # A pull request enters a merge queue only with the required status, and the queue then asks for it again.
  queue:
    name: Pass in the merge queue
    if: github.event_name == 'merge_group'
    runs-on: ubuntu-latest
    timeout-minutes: 2
    permissions:
      statuses: write # the verdict
    steps:
      - run: |
          curl --fail --silent --show-error --output /dev/null --header @- <<< "Authorization: Bearer $GITHUB_TOKEN" \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/statuses/$HEAD" --data "$STATUS"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          HEAD: ${{ github.event.merge_group.head_sha }}
          STATUS: '{"context": "docsbot", "state": "success", "description": "See each pull request. 请见各 PR。"}'
