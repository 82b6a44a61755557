# The file names tell a commit from `pre-commit run --all-files`. A commit that only deletes a test has none.
# Without `verbose`, pre-commit would hide the warnings of a hook that passes.
- id: assertgap
  name: assertgap
  description: Blocks a commit that adds a weak test or leaves a state change unchecked. Builds assertgap on first use.
  entry: assertgap check --pre-commit
  language: python
  always_run: true
  types: [java]
  require_serial: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: assertgap-system
  name: assertgap
  description: The same check, with the assertgap that is on PATH.
  entry: assertgap check --pre-commit
  language: system
  always_run: true
  types: [java]
  require_serial: true
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
