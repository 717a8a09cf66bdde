# Checks the set-up from inside a job, with the secret DOCSBOT_TOKEN, and writes nothing.
name: docsbot doctor

on:
  workflow_dispatch:
    inputs:
      number:
        description: The number of an open pull request
        type: string
        required: true

permissions:
  repository: read

jobs:
  doctor:
    name: Doctor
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
      - name: Doctor
        run: |
          docsbot doctor "https://gitcode.com/$ATOMGIT_REPOSITORY/pull/$NUMBER"
        env:
          DOCSBOT_SOURCE: "__DOCSBOT_SOURCE__"
          GITCODE_TOKEN: ${{ secrets.DOCSBOT_TOKEN }}
          NUMBER: ${{ inputs.number }}
