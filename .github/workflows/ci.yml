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
      - uses: actions/checkout@v6
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v3
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - id: assertgap
        uses: ./
        with:
          path: corpus/ledger
          diff: ""
          fail-on-findings: false
      - run: grep unchecked-state "$REPORTS/assertgap.sarif"
        env:
          REPORTS: ${{ steps.assertgap.outputs.reports }}
