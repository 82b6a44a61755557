# Traces each module in a job of its own, and then checks the pull request against the merged shards.
# Replace OWNER with the account that hosts assertgap.
name: assertgap

on: pull_request

permissions:
  contents: read

jobs:
  trace:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        module: [core, service, web]
    env:
      MODULE: ${{ matrix.module }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: OWNER/assertgap@main
        with:
          check: false
      - run: assertgap trace --out shard -- ./gradlew ":$MODULE:test"
      - uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.module }}
          path: shard

  check:
    needs: trace
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards
      - id: assertgap
        uses: OWNER/assertgap@main
        with:
          trace: shards
      - if: ${{ !cancelled() && steps.assertgap.outputs.reports }}
        uses: actions/upload-artifact@v6
        with:
          name: assertgap-reports
          path: ${{ steps.assertgap.outputs.reports }}
