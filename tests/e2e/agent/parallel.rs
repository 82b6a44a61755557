//! The tests of `corpus/parallel` run at once, and share a pool's thread.

use serde_json::json;

use crate::support::Scratch;
use crate::trace::{brisk, expect};

#[test]
fn a_write_that_is_read_on_a_thread_of_another_test_is_checked() {
    let project = Scratch::corpus("parallel");
    expect(0, &mut brisk(&project, &["trace"]));
    assert_eq!(project.json(&["check", "--strict"])["findings"], json!([]));
    let scanner = &project.json(&["coverage"])["files"][0];
    assert_eq!([&scanner["checked"], &scanner["blind"]], [&json!([7, 8, 12]), &json!([])]);
}
