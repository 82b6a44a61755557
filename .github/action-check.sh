#!/usr/bin/env bash
# The Action's last step: annotations, the job summary, and report files for later steps.
set -euo pipefail

# The event's base can be older than what the checkout holds of the target branch, which is other people's work.
if [ -n "$DIFF" ] && [ "$DIFF" = "${BASE_SHA:-}" ]; then
  # Read from the commit itself, as a shallow clone hides its parents.
  read -r first second _ <<< "$(git -C "$PROJECT" cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | xargs)"
  if [ -n "$second" ] && [ "$second" = "$HEAD_SHA" ]; then
    DIFF=$first
  elif git -C "$PROJECT" rev-parse --verify --quiet "origin/$GITHUB_BASE_REF" > /dev/null; then
    DIFF=origin/$GITHUB_BASE_REF
  fi
fi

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
