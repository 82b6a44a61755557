//! Talks to `Referee.java`, and holds findings to what it answers.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::jars;
use crate::support::Scratch;

pub struct Referee {
    jvm: Child,
    answers: Lines<BufReader<ChildStdout>>,
    pub class_path: OsString,
    _classes: TempDir,
}

#[derive(Debug, Default)]
pub struct Answer {
    pub errors: Vec<String>,
    pub passed: BTreeSet<String>,
    /// With the cause.
    pub failed: BTreeMap<String, String>,
    /// What a draft of a test has noted, by its key.
    pub values: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Statement {
    pub path: String,
    pub line: u64,
    pub column: u64,
}

/// What the findings say of a statement: that no test would miss it, or that some tests would not.
#[derive(Debug, Default)]
pub struct Claim {
    pub is_gap: bool,
    pub tests: BTreeSet<String>,
}

impl Referee {
    pub fn start(java: impl Into<PathBuf>) -> Self {
        let libraries = jars::fetch("copy-dependencies", include_str!("../../../corpus/differential/pom.xml"));
        let classes = tempfile::tempdir().unwrap();
        let folders = ["tests/e2e/differential", "corpus/differential/libraries"];
        let class_path = jars::compile(&folders, &libraries, classes.path());
        let mut command = Command::new(java.into());
        command.args(Self::OPTIONS).arg(&class_path).arg("Referee");
        let mut jvm = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        Self { answers: BufReader::new(jvm.stdout.take().unwrap()).lines(), jvm, class_path, _classes: classes }
    }

    /// Those of its JVM, up to the class path.
    pub const OPTIONS: [&str; 4] = ["-ea", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"];

    /// The compiler's errors.
    pub fn compile(&mut self, module: &Path) -> Vec<String> {
        self.ask(&format!("compile\t{}", module.display())).errors
    }

    pub fn run(&mut self, module: &Path) -> Answer {
        self.ask(&format!("run\t{}", module.display()))
    }

    pub fn run_without(&mut self, project: &Scratch, module: &Path, statement: &Statement) -> Answer {
        let (file, Statement { line, column, .. }) = (project.root().join(&statement.path), statement);
        self.ask(&format!("delete\t{}\t{}\t{line}\t{column}", module.display(), file.display()))
    }

    fn ask(&mut self, request: &str) -> Answer {
        writeln!(self.jvm.stdin.as_mut().unwrap(), "{request}").unwrap();
        let mut answer = Answer::default();
        while let Some(Ok(line)) = self.answers.next() {
            match line.splitn(3, '\t').map(str::to_owned).collect::<Vec<_>>().as_slice() {
                [kind] if kind == "done" => {
                    answer.passed.retain(|test| !answer.failed.contains_key(test));
                    return answer;
                }
                [kind, test] if kind == "passed" => drop(answer.passed.insert(test.clone())),
                [kind, test, cause] if kind == "failed" => drop(answer.failed.insert(test.clone(), cause.clone())),
                [kind, key, value] if kind == "value" => drop(answer.values.insert(key.clone(), value.clone())),
                _ => answer.errors.push(line),
            }
        }
        panic!("the referee's JVM ended during `{request}`: {answer:?}")
    }
}

impl Drop for Referee {
    fn drop(&mut self) {
        let _ = (self.jvm.kill(), self.jvm.wait());
    }
}

impl Claim {
    /// Why the claim is false, given the tests that pass with the statement and what they do without it.
    pub fn refutation(&self, passing: &BTreeSet<String>, without: &Answer) -> Option<String> {
        let mut broken = passing.difference(&without.passed);
        let test = broken.find(|test| self.is_gap || self.tests.contains(*test))?;
        let claim = if self.tests.contains(test) { "unchecked by that test" } else { "a gap" };
        let cause = without.failed.get(test).map_or("it does not run", String::as_str);
        Some(format!("{test} fails without it ({cause}), but it is called {claim}"))
    }
}

/// What `check` and `check --strict` say of a project.
pub fn claims(project: &Scratch) -> BTreeMap<Statement, Claim> {
    let mut claims: BTreeMap<Statement, Claim> = BTreeMap::new();
    for (flags, is_gap) in [(&["check"][..], true), (&["check", "--strict"], false)] {
        let report = project.json(flags);
        // A partial finding admits that its test needs the statement, and `unchanged-state` is about a test's input.
        let is_a_claim = |it: &&Value| (is_gap || it["partial"] != true) && it["rule"] != "unchanged-state";
        for finding in report["findings"].as_array().unwrap().iter().filter(is_a_claim) {
            for place in finding["writes"].as_array().into_iter().flatten().chain(finding.get("call")) {
                let (line, column) = (place["line"].as_u64().unwrap(), place["column"].as_u64().unwrap());
                let statement = Statement { path: place["path"].as_str().unwrap().to_owned(), line, column };
                let claim = claims.entry(statement).or_default();
                claim.is_gap |= is_gap;
                claim.tests.insert(finding["test"].as_str().unwrap().to_owned());
            }
        }
    }
    claims
}
