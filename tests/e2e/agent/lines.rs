//! `coverage` against the marked lines of `corpus/slices`.

use serde_json::Value;

use super::{marks, traced_slices};

fn kind_of(file: &Value, line: u64) -> &'static str {
    let is = |kind: &str| file[kind].as_array().unwrap().contains(&line.into());
    let kinds = [("blind", "blind"), ("checked", "checked"), ("covered", "needed"), ("executable", "not-run")];
    kinds.into_iter().find(|(kind, _)| is(kind)).map_or("not executable", |(_, mark)| mark)
}

#[test]
fn every_marked_line_is_what_its_mark_says() {
    let project = traced_slices();
    let report = project.json(&["coverage"]);
    let (mut wrong, mut count) = (Vec::new(), 0);
    for file in report["files"].as_array().unwrap() {
        let is_checked = |line: &Value| file["checked"].as_array().unwrap().contains(line);
        assert!(!file["blind"].as_array().unwrap().iter().any(is_checked), "{file}");
        let path = file["path"].as_str().unwrap();
        for (line, mark) in marks(&project.read(path)) {
            count += 1;
            if kind_of(file, line) != mark {
                wrong.push(format!("{path}:{line} is marked {mark}, and is {}", kind_of(file, line)));
            }
        }
    }
    assert_eq!((wrong, count), (Vec::new(), 60));
}
