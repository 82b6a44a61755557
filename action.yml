name: assertgap
description: Reports the state changes in Java code that no test assertion would notice going wrong.
branding:
  icon: check-square
  color: purple

inputs:
  path:
    description: The project's folder.
    default: .
  diff:
    description: >-
      Report only what changed since this ref; by default, what the pull request changes. Empty reports everything.
      Needs `fetch-depth: 0` at checkout.
    default: ${{ github.event.pull_request.base.sha }}
  strict:
    description: With `true`, report each test's unchecked writes, even those that another test checks.
    default: "false"
  trace:
    description: A trace, or a folder of shards. Empty uses the project's own, if an earlier step made one.
    default: ""
  fail-on-findings:
    description: With `false`, findings do not fail the step. An error still does.
    default: "true"
  check:
    description: With `false`, only put assertgap on PATH for later steps.
    default: "true"

outputs:
  reports:
    description: The folder that holds assertgap.sarif, assertgap.md and assertgap.html.
    value: ${{ steps.check.outputs.reports }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* build.rs src agent queries docs/rules reports/html -type f | sort | xargs cat | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/assertgap/bin" >> "$GITHUB_PATH"
    - id: cache
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/assertgap
        key: assertgap-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/assertgap"
    - id: check
      if: inputs.check == 'true'
      shell: bash
      # Inputs go through the environment, so that none can become part of the script.
      env:
        PROJECT: ${{ inputs.path }}
        DIFF: ${{ inputs.diff }}
        BASE_SHA: ${{ github.event.pull_request.base.sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        STRICT: ${{ inputs.strict }}
        TRACE: ${{ inputs.trace }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
      run: bash "$GITHUB_ACTION_PATH/.github/action-check.sh"
