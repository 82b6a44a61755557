name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - id: assertgap
        uses: ./
        with:
          path: corpus/ledger
          diff: ""
          fail-on-findings: false
      - run: grep unchecked-state "$REPORTS/assertgap.sarif"
        env:
          REPORTS: ${{ steps.assertgap.outputs.reports }}
