//! Workflow commands, which GitHub Actions turns into annotations.

use crate::project::Project;
use crate::report::check::text::{columns, printable};
use crate::rules::Location;

pub struct Annotation<'a> {
    pub level: &'a str,
    pub title: &'a str,
    pub location: &'a Location,
    pub lines: &'a [String],
}

impl Annotation<'_> {
    /// `prefix` leads from the repository's root to the project's.
    pub fn command(&self, project: &Project, prefix: &str) -> String {
        let (file, line) = (property(&format!("{prefix}{}", self.location.path)), self.location.line);
        let columns = columns(project, self.location);
        format!(
            "::{} file={file},line={line},endLine={line},col={},endColumn={},title=assertgap {}::{}\n",
            self.level,
            columns.start,
            columns.end,
            property(self.title),
            message(self.lines),
        )
    }
}

pub fn notice(lines: &[String]) -> String {
    format!("::notice title=assertgap::{}\n", message(lines))
}

fn message(lines: &[String]) -> String {
    data(&lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
