//! Links from a comment to lines of source.

use std::env::var;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::project::{Project, prefix_in_repository};

const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub struct Links {
    /// Where the code host shows the checked commit, with a closing slash. Outside CI, the repository's root.
    base: String,
    prefix: String,
}

impl Links {
    pub fn new(project: &Project) -> Self {
        let github = || {
            Some(format!(
                "{}/{}/blob/{}/",
                var("GITHUB_SERVER_URL").ok()?,
                var("GITHUB_REPOSITORY").ok()?,
                var("GITHUB_SHA").ok()?
            ))
        };
        let gitlab = || Some(format!("{}/-/blob/{}/", var("CI_PROJECT_URL").ok()?, var("CI_COMMIT_SHA").ok()?));
        Self { base: github().or_else(gitlab).unwrap_or_default(), prefix: prefix_in_repository(&project.root) }
    }

    pub fn to(&self, path: &str, line: u32) -> String {
        format!("{}{}#L{line}", self.base, utf8_percent_encode(&format!("{}{path}", self.prefix), NOT_IN_PATH))
    }
}
