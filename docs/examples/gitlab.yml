# Checks each merge request from source alone. Set the variable ASSERTGAP_GIT to the URL of assertgap's repository.
assertgap:
  image: rust:1
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  cache:
    key: assertgap
    paths: [.assertgap-install]
    when: always
  script:
    - cargo install --locked --git "$ASSERTGAP_GIT" --root .assertgap-install
    - >-
      .assertgap-install/bin/assertgap check --diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      --report gitlab=assertgap.json --report html=assertgap.html
  artifacts:
    when: always
    expose_as: assertgap report
    paths: [assertgap.html]
    reports:
      codequality: assertgap.json
