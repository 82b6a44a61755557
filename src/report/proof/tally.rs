//! How many faults came to each end, in numbers and in words.

use super::Results;
use super::survivor::Lack;
use crate::prove::{Fault, Verdict};
use crate::report::check::count;

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub all: usize,
    pub killed: usize,
    /// By [`Lack`].
    pub survived: [usize; 3],
    pub not_run: usize,
    pub unknown: usize,
    pub silenced: usize,
}

impl Tally {
    pub fn of(faults: &[Fault]) -> Self {
        let mut tally = Self { all: faults.len(), ..Self::default() };
        for fault in faults {
            *match &fault.verdict {
                _ if fault.silence.is_some() => &mut tally.silenced,
                Verdict::Killed { .. } => &mut tally.killed,
                Verdict::Survived { cause, .. } => &mut tally.survived[Lack::of(cause) as usize],
                Verdict::NotRun => &mut tally.not_run,
                Verdict::Unknown(_) => &mut tally.unknown,
            } += 1;
        }
        tally
    }

    pub fn survivors(&self) -> usize {
        self.survived.iter().sum()
    }
}

impl Results<'_> {
    /// As in "40 faults: 31 killed, 6 survived, 3 not run".
    pub fn headline(&self) -> String {
        let tally = Tally::of(&self.proof.faults);
        let faults = count(tally.all, "fault") + if self.is_change { " in this change" } else { "" };
        let others = [(tally.not_run, "not run"), (tally.unknown, "unknown"), (tally.silenced, "silenced")];
        let others: String = others.iter().filter(|it| it.0 > 0).map(|(n, end)| format!(", {n} {end}")).collect();
        match tally.all {
            0 => faults,
            _ => format!("{faults}: {} killed, {} survived{others}", tally.killed, tally.survivors()),
        }
    }

    /// What follows the headline.
    pub fn remarks(&self) -> Vec<String> {
        let [assertion, input, effect] = Tally::of(&self.proof.faults).survived;
        let causes =
            [(assertion, "for a missing assertion"), (input, "for a missing input"), (effect, "with no effect")];
        let causes: Vec<_> = causes.iter().filter(|it| it.0 > 0).map(|(n, cause)| format!("{n} {cause}")).collect();
        let mut remarks = Vec::from_iter((!causes.is_empty()).then(|| format!("Survived: {}", causes.join(", "))));
        remarks.extend(self.score().map(|score| format!("Score: {score} killed")));
        if self.proof.stale > 0 {
            remarks.push(format!("Not counted: {} that an edit has outdated", count(self.proof.stale, "result")));
        }
        remarks
    }

    /// Rounded down, so that it never seems to meet a threshold that it missed.
    pub fn score(&self) -> Option<String> {
        self.proof.score().map(|score| format!("{:.1}%", (score * 10.0 + 1e-9).floor() / 10.0))
    }

    /// What proved nothing, each with its reason: the tests left out, and the faults with no verdict.
    pub fn doubts(&self) -> Vec<String> {
        let tests = self.proof.left_out.iter().map(|it| format!("`{}` is left out: {}", it.test, it.reason));
        let faults = self.proof.faults.iter().filter_map(|fault| match &fault.verdict {
            Verdict::Unknown(reason) => Some(format!("`{}:{}` is unknown: {reason}", fault.path, fault.line)),
            _ => None,
        });
        let mut doubts: Vec<String> = tests.chain(faults).collect();
        doubts.dedup();
        doubts
    }

    /// For each file, the lines that have a fault which no test runs.
    pub fn unrun_lines(&self) -> Vec<(&str, Vec<u32>)> {
        let is_unrun = |fault: &&Fault| fault.verdict == Verdict::NotRun && fault.silence.is_none();
        let files = self.proof.faults.chunk_by(|a, b| a.path == b.path).map(|faults| {
            let mut lines: Vec<u32> = faults.iter().filter(is_unrun).map(|fault| fault.line).collect();
            lines.dedup();
            (faults[0].path.as_str(), lines)
        });
        files.filter(|(_, lines)| !lines.is_empty()).collect()
    }
}
