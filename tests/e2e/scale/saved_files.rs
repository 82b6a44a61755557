//! A file gives the same findings on the same lines however it was saved.

use std::fs;

use crate::support::Scratch;

fn java_files(project: &Scratch) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(project.root()).into_iter().map(|entry| entry.unwrap().into_path());
    entries.filter(|path| path.extension().is_some_and(|extension| extension == "java")).collect()
}

fn findings_after(save: impl Fn(&str) -> Vec<u8>) -> String {
    let project = Scratch::corpus("ledger");
    for path in java_files(&project) {
        fs::write(&path, save(&fs::read_to_string(&path).unwrap())).unwrap();
    }
    let report = project.json(&["check", "--strict"]);
    let brief = |finding: &serde_json::Value| {
        ["rule", "test", "path", "line", "field"].map(|key| finding[key].to_string()).join(" ") + "\n"
    };
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn marks_line_endings_tabs_and_latin_1_comments_change_nothing() {
    let clean = findings_after(|text| text.into());
    assert!(clean.lines().count() > 5, "{clean}");
    assert_eq!(findings_after(|text| format!("\u{feff}{text}").into()), clean);
    assert_eq!(findings_after(|text| text.replace('\n', "\r\n").into()), clean);
    assert_eq!(findings_after(|text| format!("/* */ {text}// end\n").replace('\n', "\r").into()), clean);
    assert_eq!(findings_after(|text| text.replace("    ", "\t").into()), clean);
    assert_eq!(findings_after(|text| [b"/* Ren\xe9e */ ", text.as_bytes()].concat()), clean);
}

#[test]
fn unicode_names_work_like_any_other() {
    let renamed = findings_after(|text| {
        text.replace("fees", "gebühren")
            .replace("account.", "口座.")
            .replace("Account account", "Account 口座")
            .replace("ledger.口座.", "ledger.account.")
            .into()
    });
    assert_eq!(renamed, findings_after(|text| text.into()).replace("fees", "gebühren"));
}
