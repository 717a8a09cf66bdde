# Finds out what works, and keeps one pull request that writes it into the support pages.
# Fit `runs-on` and the framework of the first job to your project. Under Settings > Actions > General, allow
# GitHub Actions to create pull requests.
name: docsbot update

on:
  schedule:
    - cron: "41 2 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: docsbot-update

jobs:
  # This job runs the framework, so its token can only read.
  discover:
    name: Discover
    if: github.ref_name == github.event.repository.default_branch || github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 360
    permissions:
      contents: read # the pages
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - name: Install docsbot and the framework
        run: |
          __INSTALL__
          uv pip install --quiet --python "$(command -v python)" torch numpy expecttest
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
      - name: Probe every entry
        # Status 1 means that a listed API failed, which the next job reports.
        run: docsbot probe --discover --junit "$RUNNER_TEMP/results.xml" || [ $? = 1 ]
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: docsbot-discovered-${{ strategy.job-index }}
          path: ${{ runner.temp }}/results.xml
          overwrite: true

  # This job can push. It reads the default branch and the results as data, and runs nothing from either.
  propose:
    name: Propose
    needs: discover
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      actions: read # the results
      contents: write # the branch docsbot/update
      pull-requests: write # its pull request
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - name: Install docsbot
        run: |
          __INSTALL__
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
      - name: Keep the pull request up to date
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: docsbot/update
          TITLE: List the support that tests prove
          AUTHOR: 41898282+github-actions[bot]@users.noreply.github.com
        run: |
          summary=$RUNNER_TEMP/summary.md
          gh run download "$GITHUB_RUN_ID" --pattern 'docsbot-discovered-*' --dir "$RUNNER_TEMP/results"
          # Status 1 means that something is left for a person, which the summary lists.
          docsbot update --junit "$RUNNER_TEMP"/results/*/results.xml > "$summary" || [ $? = 1 ]
          cat "$summary" >> "$GITHUB_STEP_SUMMARY"

          gh auth setup-git
          # A fork's branch can have the same name.
          number=$(gh pr list --head "$BRANCH" --json number,isCrossRepository --jq 'map(select(.isCrossRepository | not))[0].number // empty')
          pushed=$(git ls-remote origin "refs/heads/$BRANCH" | cut -f1)
          if [ -n "$number" ]; then
            git fetch --quiet --depth=1 origin "$pushed"
            if [ "$(git log -1 --format=%ae "$pushed")" != "$AUTHOR" ] || [ "$(git log -1 --format=%s "$pushed")" != "$TITLE" ]; then
              echo "::notice::Someone has pushed to $BRANCH, so it stays as it is until its pull request is merged or closed."
              exit
            fi
          fi
          if git diff --quiet; then
            [ -z "$number" ] || gh pr close "$number" --delete-branch --comment "The tests prove nothing that the pages lack."
            exit
          fi
          git -c user.name='github-actions[bot]' -c user.email="$AUTHOR" commit --quiet --all --message "$TITLE"
          if [ -z "$number" ] || ! git diff --quiet "$pushed" HEAD; then
            git push --force-with-lease="$BRANCH:$pushed" origin "HEAD:refs/heads/$BRANCH"
          fi
          if [ -n "$number" ]; then
            gh pr edit "$number" --body-file "$summary"
          else
            gh pr create --base "$GITHUB_REF_NAME" --head "$BRANCH" --title "$TITLE" --body-file "$summary"
          fi
