name: docsbot
description: Reviews a docs pull request and answers its /docsbot commands. It needs no checkout.
branding:
  icon: book-open
  color: blue

inputs:
  token:
    description: The token to read and write with. With one that can only read, the report goes to the job summary.
    default: ${{ github.token }}
  commands:
    description: Whether to answer /docsbot commands. Let only one workflow do so.
    default: "true"
  pull-request:
    description: The pull request's number, for an event that names none.
    default: ""
  dry-run:
    description: Print what would be posted, and write nothing.
    default: "false"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install docsbot with its locked dependencies
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        "$PYTHON" -I -m pip install --quiet --disable-pip-version-check --target "$RUNNER_TEMP/docsbot-tools" uv==0.14.0
        "$RUNNER_TEMP/docsbot-tools/bin/uv" sync --quiet --frozen --no-dev --no-editable --python "$PYTHON"
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        UV_PROJECT_ENVIRONMENT: ${{ runner.temp }}/docsbot
    - name: Bring the pull request up to date
      id: docsbot
      shell: bash
      run: |
        options=(--exit-zero-if-posted)
        [[ "$COMMANDS" == true ]] || options+=(--no-commands)
        [[ "$DRY_RUN" == false ]] || options+=(--dry-run)
        "$RUNNER_TEMP/docsbot/bin/docsbot" action "${options[@]}"
      env:
        COMMANDS: ${{ inputs.commands }}
        DRY_RUN: ${{ inputs.dry-run }}
        DOCSBOT_PULL_REQUEST: ${{ inputs.pull-request }}
        GITHUB_TOKEN: ${{ inputs.token }}
    - name: Say that docsbot could not start
      if: failure() && steps.docsbot.outcome == 'skipped' && inputs.dry-run == 'false'
      shell: bash
      run: |
        [[ -n $HEAD ]] || exit 0
        curl --fail --silent --show-error --output /dev/null --header @- <<< "Authorization: Bearer $GITHUB_TOKEN" \
          "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/statuses/$HEAD" --data "$STATUS"
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        HEAD: ${{ github.event.workflow_run.head_sha || github.event.pull_request.head.sha }}
        STATUS: >-
          {"context": "docsbot", "state": "error", "description": "docsbot could not be installed. docsbot 安装失败。",
          "target_url": "${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}"}
