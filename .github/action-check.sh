#!/usr/bin/env bash
# The Action's last step: annotations, the job summary, and report files for later steps.
set -euo pipefail

reports=$RUNNER_TEMP/assertgap-reports
options=(--format github)
options+=(--report "sarif=$reports/assertgap.sarif" --report "markdown=$reports/assertgap.md")
options+=(--report "html=$reports/assertgap.html")
[ -z "$DIFF" ] || options+=("--diff=$DIFF")
[ -z "$TRACE" ] || options+=("--trace=$TRACE")
[ "$STRICT" != true ] || options+=(--strict)

status=0
assertgap check "${options[@]}" -- "$PROJECT" || status=$?
[ "$status" -le 1 ] || exit "$status"

cat "$reports/assertgap.md" >> "$GITHUB_STEP_SUMMARY"
echo "reports=$reports" >> "$GITHUB_OUTPUT"
[ "$FAIL_ON_FINDINGS" = false ] || exit "$status"
