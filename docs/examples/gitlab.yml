# Checks each merge request from source alone. Set the variable ASSERTGAP_GIT to the URL of assertgap's repository.
assertgap:
  image: rust:1
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # The widget compares with the target branch's report. Add any other branch that you merge into.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: 0
  cache:
    key: assertgap
    paths: [.assertgap-install]
    when: always
  script:
    - cargo install --locked --git "$ASSERTGAP_GIT" --root .assertgap-install
    - export PATH="$PWD/.assertgap-install/bin:$PATH"
    # Both sides report on the whole project, or the widget would call every old finding fixed.
    - assertgap check --format gitlab --output assertgap.json --report html=assertgap.html || test $? = 1
    # Only what a merge request causes fails the job. The first variable is set in merged results pipelines.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - test -z "$base" || assertgap check --diff "$base" --report html=assertgap.html
  artifacts:
    when: always
    expose_as: assertgap report
    paths: [assertgap.html]
    reports:
      codequality: assertgap.json
