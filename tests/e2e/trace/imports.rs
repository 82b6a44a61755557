//! Per-test coverage from other tools.

use super::{TRACE, assert_refused, lines, with_stored_trace};
use crate::support::Scratch;

const TEAMSCALE: &str = r#"{"tests": [
  {"uniformPath": "shop/AddTest/adds(int)[1]", "duration": 0.5, "result": "PASSED",
   "paths": [{"path": "shop", "files": [{"fileName": "Counter.java", "coveredLines": "17,8-10"}]}]},
  {"uniformPath": "shop/AddTest/adds(int)[2]", "result": "PASSED",
   "paths": [{"path": "shop", "files": [{"fileName": "Counter.java", "coveredLines": "3"}]}]}]}"#;

const LCOV: &str = "TN:adds\nSF:/ci/job/src/main/java/shop/Counter.java\nDA:8,2\nDA:13,0\nDA:21,0\nend_of_record\n\
                    TN:resets\nSF:shop\\Counter.java\nDA:13,1\nend_of_record\n";

#[test]
fn teamscale_files_are_found_by_package() {
    let project = Scratch::corpus("builds/small");
    let report = project.write("tests.json", TEAMSCALE).json(&["coverage", "--trace", "tests.json"]);
    assert_eq!(report["files"][0]["path"], "src/main/java/shop/Counter.java");
    assert_eq!((lines(&report, "covered"), lines(&report, "blind")), (vec![3, 8, 9, 10, 17], vec![]));
    assert!(project.run(&["coverage", "--trace", "tests.json"]).stderr.contains("not which lines never ran"));
    assert_eq!(
        project.json(&["reduce", "--keep", "lines", "--trace", "tests.json"])["kept"],
        serde_json::json!(["shop.AddTest#adds"])
    );
}

#[test]
fn lcov_from_another_machine_and_editor() {
    let project = Scratch::corpus("builds/small");
    project.write("lcov.info", format!("\u{feff}{}", LCOV.replace('\n', "\r\n")));
    let report = project.json(&["coverage", "--trace", "lcov.info"]);
    assert_eq!(report["files"].as_array().unwrap().len(), 1);
    assert_eq!((lines(&report, "executable"), lines(&report, "covered")), (vec![8, 13, 21], vec![8, 13]));
}

#[test]
fn what_cannot_be_read_or_told_is_refused() {
    let project = with_stored_trace();
    for (text, cause) in [
        ("<report/>".to_owned(), "not an assertgap trace"),
        (TEAMSCALE[..90].to_owned(), "not Teamscale"),
        (TEAMSCALE.replace("8-10", "8-4000000000"), "not a line number"),
        (LCOV.replace("DA:8,2", "DA:8"), "line 3: `DA:8` has no count"),
        (LCOV[..LCOV.len() - 9].to_owned(), "truncated"),
    ] {
        assert_refused(&project.write("report", text).run(&["coverage", "--trace", "report"]), cause);
    }
    project.write("report", LCOV);
    assert_refused(&project.run(&["coverage", "--trace", "report", "--fail-under", "5"]), "imported coverage lacks");
    assert_refused(&project.run(&["coverage", "--trace", "report", "--trace", TRACE]), "cannot merge");
}
