# Checks each pull request from source alone. Replace OWNER with the account that hosts assertgap.
name: assertgap

on: pull_request

permissions:
  actions: read # upload-sarif needs it in a private repository
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - id: assertgap
        uses: OWNER/assertgap@main
      - if: ${{ !cancelled() && steps.assertgap.outputs.reports }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.assertgap.outputs.reports }}/assertgap.sarif
