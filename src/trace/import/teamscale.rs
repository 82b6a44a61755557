//! Teamscale's testwise coverage JSON.

use serde::Deserialize;

use super::{Tables, line_number};
use crate::error::{Context, Error, Result};
use crate::trace::{Origin, Outcome, TestTrace, Trace};

#[derive(Deserialize)]
struct Report {
    tests: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    uniform_path: String,
    /// Seconds.
    duration: Option<f64>,
    result: Option<String>,
    #[serde(default)]
    paths: Vec<Folder>,
}

#[derive(Deserialize)]
struct Folder {
    path: Option<String>,
    files: Vec<File>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    file_name: String,
    /// As in `1-5,8`.
    covered_lines: String,
}

pub fn read(mut tables: Tables, text: &str) -> Result<Trace> {
    let report: Report = serde_json::from_str(text).context(|| "it is not Teamscale testwise coverage".into())?;
    for test in &report.tests {
        let mut covered = Vec::new();
        for (folder, file) in test.paths.iter().flat_map(|folder| folder.files.iter().map(move |file| (folder, file))) {
            let name = format!("{}/{}", folder.path.as_deref().unwrap_or_default(), file.file_name);
            let number = tables.file(name.trim_start_matches('/'));
            let lines = line_numbers(&file.covered_lines).context(|| format!("{name} in {}", test.uniform_path))?;
            covered.extend(lines.into_iter().map(|line| tables.line(number, line)));
        }
        covered.sort_unstable();
        tables.trace.tests.push(TestTrace {
            id: test_id(&test.uniform_path),
            outcome: outcome(test),
            nanos: (test.duration.unwrap_or_default() * 1e9) as u64,
            covered: covered.into_iter().collect(),
            ..TestTrace::default()
        });
    }
    Ok(Trace { origin: Origin::Teamscale, ..tables.trace })
}

fn line_numbers(ranges: &str) -> Result<Vec<u32>> {
    let mut numbers = Vec::new();
    for range in ranges.split(',').filter(|range| !range.trim().is_empty()) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let lines = line_number(first)?..=line_number(last)?;
        if lines.is_empty() {
            return Err(Error::new(format!("the range `{range}` runs backwards")));
        }
        numbers.extend(lines);
    }
    Ok(numbers)
}

/// `pkg/Class/method`, perhaps with parameters and an invocation after it, is `pkg.Class#method`.
fn test_id(uniform_path: &str) -> String {
    let name = uniform_path.split(['(', '[']).next().unwrap_or_default().trim_end_matches(['/', ' ']);
    match name.rsplit_once('/') {
        Some((class, method)) => format!("{}#{method}", class.replace('/', ".")),
        None => uniform_path.to_owned(),
    }
}

fn outcome(test: &Test) -> Outcome {
    match test.result.as_deref() {
        Some("FAILURE" | "ERROR") => Outcome::Failed,
        Some("IGNORED" | "SKIPPED") => Outcome::Skipped,
        None if test.paths.is_empty() => Outcome::Skipped,
        _ => Outcome::Passed,
    }
}
