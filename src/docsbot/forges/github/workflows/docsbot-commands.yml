name: docsbot commands

# This job holds a token that can push, so it checks nothing out. docsbot asks GitHub what each commenter may do.
on: # zizmor: ignore[dangerous-triggers] no code or setting from the pull request is used
  issue_comment:
    types: [created]
  workflow_run:
    workflows: [docsbot threads]
    types: [completed]

permissions: {}

jobs:
  commands:
    name: Answer
    if: >-
      github.event.workflow_run.conclusion == 'success' ||
      (github.event.issue.pull_request && github.event.sender.type != 'Bot' && contains(github.event.comment.body, '/docsbot'))
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # A running job is never cancelled. A waiting one gives way only to another that answers its commands too.
    concurrency:
      group: docsbot-commands-${{ github.event.issue.number || github.event.workflow_run.display_title }}
    permissions:
      actions: read # the probe workflow's results
      contents: write # sync-versions and fix push a commit, and backport a branch
      pull-requests: write # the replies, the summary and backports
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
        run: docsbot action --exit-zero-if-posted
        env:
          # A fork could name any number, which does no more than a comment on that pull request would.
          DOCSBOT_PULL_REQUEST: ${{ github.event.workflow_run.display_title }}
          GITHUB_TOKEN: ${{ github.token }}
      - name: Say that docsbot could not start
        if: failure() && steps.docsbot.outcome == 'skipped' && github.event_name == 'issue_comment'
        run: |
          curl --fail --silent --show-error --output /dev/null --header @- <<< "Authorization: Bearer $GITHUB_TOKEN" \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$NUMBER/comments" --data "$COMMENT"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.issue.number }}
          COMMENT: >-
            {"body": "docsbot could not be installed, so the command is waiting. docsbot 安装失败，命令尚未执行。
            ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}"}
