# Both hooks ask git what is staged, so they take no file names, and also run when a commit only deletes a test.
- id: assertgap
  name: assertgap
  description: Blocks a commit that adds a weak test or leaves a state change unchecked. Builds assertgap on first use.
  entry: assertgap check --staged
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: assertgap-system
  name: assertgap
  description: The same check, with the assertgap that is on PATH.
  entry: assertgap check --staged
  language: system
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
