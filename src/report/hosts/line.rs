//! A result on one line, in the form that editors and `grep` understand.

use crate::project::Project;
use crate::report::check::text::columns;
use crate::rules::{Location, Rule};

pub fn line(project: &Project, location: &Location, level: &str, message: &str, rule: Rule) -> String {
    // A line that starts with `::` is a command to a CI runner, and one that starts with `=` is a formula.
    let lead = if location.path.starts_with([':', '=', '+', '-', '@', '#', ' ']) { "./" } else { "" };
    let column = columns(project, location).start;
    format!("{lead}{}:{}:{column}: {level}: {message} [{}]", location.path, location.line, rule.name())
}
