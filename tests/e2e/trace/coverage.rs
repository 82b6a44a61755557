//! The formats and options of `coverage`, on a stored trace.

use super::{assert_refused, with_stored_trace};

const COUNTER: &str = "src/main/java/shop/Counter.java";

#[test]
fn formats() {
    let project = with_stored_trace();
    for format in ["terminal", "json", "lcov", "jacoco"] {
        let run = project.run(&["coverage", "--format", format]);
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
        insta::assert_snapshot!(format, run.stdout);
    }
}

#[test]
fn the_threshold_is_on_checked_lines_in_every_format() {
    let project = with_stored_trace();
    let total = &project.json(&["coverage"])["total"];
    let share = 100.0 * total["checked"].as_f64().unwrap() / total["executable"].as_f64().unwrap();
    for format in ["terminal", "lcov"] {
        let status = |at: f64| project.run(&["coverage", "--format", format, "--fail-under", &at.to_string()]).status;
        assert_eq!([status(share), status(share + 0.01)], [0, 1]);
    }
    assert_refused(&project.run(&["coverage", "--fail-under", "101"]), "from 0 to 100");
}

#[test]
fn a_changed_file_is_stale_but_one_saved_on_windows_is_not() {
    let project = with_stored_trace();
    let text = project.read(COUNTER);
    project.write(COUNTER, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(project.json(&["coverage"])["files"][0]["stale"], false);

    let run = project.write(COUNTER, format!("\n{text}")).run(&["coverage"]);
    assert!(run.stderr.contains("Counter.java has changed since the trace"), "{run:#?}");
    assert!(!run.stdout.contains("Counter.java:"), "{run:#?}");
}

#[test]
fn paths_narrow_the_report() {
    let project = with_stored_trace();
    assert_eq!(project.json(&["coverage", COUNTER])["files"][0]["path"], COUNTER);
    assert_refused(&project.run(&["coverage", "src/test"]), "no production code in these paths");
}

#[test]
#[cfg(unix)]
fn a_control_character_in_a_name_reaches_no_report() {
    let project = with_stored_trace();
    project.write("odd.info", "TN:a.OddTest#runs\nSF:src/main/java/shop/Odd\x1b[31m.java\nDA:1,1\nend_of_record\n");
    project.write("src/main/java/shop/Odd\x1b[31m.java", "package shop; class Odd { int one() { return 1; } }");
    let run = project.run(&["coverage", "--all", "--trace", "odd.info"]);
    assert!(run.stdout.contains("Odd [31m.java") && !run.stdout.contains('\x1b'), "{run:#?}");
}
