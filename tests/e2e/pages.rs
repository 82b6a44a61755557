//! Markdown pages that are tests: those in `check/cases`, and each rule's own page.
//!
//! Each `##` section is a project. A Java block that declares a test is test code, and any other is production code.
//! A trailing comment names each finding on its line, as `// rule Class.field, Class.other`, and `// unknown` marks a
//! test without a verdict. Anything else that is reported fails the test. A section with a `diff` block is
//! checked as a change.

use std::collections::BTreeSet;

use crate::support::{Scratch, repository};

const IMPORTS: &str = "package demo; import java.util.*; import java.util.function.*; import java.util.stream.*; \
    import java.util.concurrent.*; import java.util.concurrent.atomic.*;";
const TEST_IMPORTS: &str = "import org.junit.jupiter.api.*; import org.junit.jupiter.api.extension.*; \
    import org.mockito.*; import org.mockito.junit.jupiter.*; import static org.mockito.Mockito.*; \
    import static org.junit.jupiter.api.Assertions.*; import static org.assertj.core.api.Assertions.assertThat;";

/// Each with its file and line.
pub type Marks = BTreeSet<(String, u64, String)>;

/// Writes a section's blocks as files, and returns what its comments expect.
pub fn lay_out(section: &str, project: &Scratch, module: &str) -> Marks {
    let mut expected = Marks::new();
    for (index, block) in side(section, '+').split("```java").skip(1).enumerate() {
        let (info, code) = block.split("```").next().unwrap().split_once('\n').unwrap();
        let is_test = info.contains("test") || code.contains("@Test") || code.contains("TestCase");
        let path = format!("{module}src/{}/java/demo/File{index}.java", if is_test { "test" } else { "main" });
        project.write(&path, format!("{IMPORTS} {} {code}", if is_test { TEST_IMPORTS } else { "" }));
        for (line, text) in (1..).zip(code.lines()) {
            let comment = text.rsplit_once("// ").map_or("", |(_, comment)| comment);
            for (rule, fields) in comment.split("; ").map(|mark| mark.split_once(' ').unwrap_or((mark, ""))) {
                let marks = fields.split(", ").map(|field| (path.clone(), line, format!("{rule} {field}")));
                expected.extend(marks.filter(|_| rule == "unknown" || is_rule(rule)));
            }
        }
    }
    expected
}

/// A section with each `diff` block as the Java of one side: `-` for the old, and `+` for the new.
pub fn side(section: &str, sign: char) -> String {
    let as_java = |(index, part): (usize, &str)| match part.strip_prefix("diff\n").filter(|_| index % 2 == 1) {
        Some(diff) => {
            let lines = diff.lines().filter(|line| line.starts_with(sign) || !line.starts_with(['+', '-']));
            lines.fold("java\n".to_owned(), |code, line| code + line.get(1..).unwrap_or_default() + "\n")
        }
        None => part.to_owned(),
    };
    section.split("```").enumerate().map(as_java).collect::<Vec<_>>().join("```")
}

/// The pages of cases, and each rule's own.
pub fn pages() -> Vec<String> {
    let in_folder = |folder: &'static str| {
        let entries = walkdir::WalkDir::new(repository().join(folder)).min_depth(1).sort_by_file_name();
        entries.into_iter().map(move |entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
    };
    ["docs/rules", "tests/e2e/check/cases"].into_iter().flat_map(in_folder).collect()
}

/// The title and text of each section that holds Java.
pub fn sections(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(repository().join(page)).unwrap();
    let found = text.split("\n## ").filter(|section| section.contains("```java"));
    found.map(|section| (section.lines().next().unwrap().to_owned(), section.to_owned())).collect()
}

/// These tests make no trace, which `unchanged-state` needs.
fn is_rule(name: &str) -> bool {
    name != "unchanged-state"
        && !name.contains(['/', '.'])
        && repository().join(format!("docs/rules/{name}.md")).exists()
}
