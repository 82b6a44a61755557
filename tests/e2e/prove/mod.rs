//! `prove`, on the real build tools.

mod builds;
mod changes;
mod verdicts;

use serde_json::Value;

use crate::support::{Run, Scratch};
use crate::trace::brisk;

/// A class and its test, which have nothing to do with the counter of the corpus.
const SIGN: &str = "package shop; class Sign { int width(int letters) { return letters * 2; } }";
const SIGN_TEST: &str = "package shop;
    public class SignTest { @org.junit.Test public void fits() { org.junit.Assert.assertEquals(6, new Sign().width(3)); } }";

struct Proved {
    run: Run,
    report: Value,
}

fn prove(project: &Scratch, arguments: &[&str]) -> Proved {
    let run = Run::of(&mut brisk(project, &[&["prove", "--format", "json"], arguments].concat()));
    let report = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no JSON: {run:#?}"));
    Proved { run, report }
}

impl Proved {
    fn faults(&self) -> &[Value] {
        self.report["faults"].as_array().unwrap()
    }

    /// The first fault of this kind whose code holds that text.
    fn fault(&self, kind: &str, code: &str) -> &Value {
        let is_it = |fault: &&Value| fault["kind"] == kind && fault["before"].as_str().unwrap().contains(code);
        self.faults().iter().find(is_it).unwrap_or_else(|| panic!("no {kind} at `{code}`: {}", self.report))
    }

    /// How many faults it set out to try.
    fn tried(&self) -> usize {
        self.run
            .stderr
            .lines()
            .find_map(|line| line.strip_prefix("Faults to try: "))
            .map_or(0, |it| it.parse().unwrap())
    }

    fn has_built(&self) -> bool {
        self.run.stderr.contains("with the agent")
    }
}

/// As in `skip killed`. A survivor goes by its cause.
fn end_of(fault: &Value) -> String {
    format!("{} {}", fault["kind"].as_str().unwrap(), fault["cause"].as_str().or(fault["status"].as_str()).unwrap())
}
