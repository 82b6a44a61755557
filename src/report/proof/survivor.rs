//! A survivor as every format shows it: a one-line diff, and what to do about it.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::project::Project;
use crate::prove::{Cause, Fault, Proof};
use crate::report::check::printable;
use crate::report::check::text::line_around;
use crate::rules::Location;
use crate::rules::proved::{self, advice};

/// How many characters of each part of a diff are shown.
const WIDTH: usize = 100;

pub struct Survivor<'a> {
    pub fault: &'a Fault,
    pub lack: Lack,
    pub location: Location,
    pub diff: Diff,
    /// What to do, with code in backticks.
    pub advice: String,
    /// The line of a test after which the assertion is missing.
    pub in_test: Option<Location>,
    /// Distinct, and the same when lines move or are reformatted. Code hosts track a result by it.
    pub fingerprint: String,
}

/// A cause without its details, the most urgent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    Assertion,
    Input,
    Effect,
}

/// The lines that a fault changes, joined into one.
pub struct Diff {
    pub head: String,
    pub removed: String,
    pub added: String,
    pub tail: String,
}

pub fn all<'a>(project: &Project, proof: &'a Proof) -> Vec<Survivor<'a>> {
    let mut repeats = FxHashMap::default();
    let survivor = |fault: &'a Fault| {
        let (cause, diff) = (fault.cause()?, Diff::of(project, fault));
        let code = [&fault.path, &diff.before(), &diff.after()].map(|part| part.replace([' ', '\t'], "")).join("\n");
        let hash = xxh3_64(code.as_bytes());
        let number = repeats.entry(hash).and_modify(|count| *count += 1).or_insert(1);
        let in_test = match cause {
            Cause::Assertion(difference) => proved::place_in_test(project, difference),
            _ => None,
        };
        let (location, fingerprint) = (proved::location(project, fault), format!("{hash:016x}:{number}"));
        Some(Survivor { fault, lack: Lack::of(cause), location, diff, advice: advice(fault)?, in_test, fingerprint })
    };
    proof.survivors().filter_map(survivor).collect()
}

impl Survivor<'_> {
    /// As in "Missing assertion: skip the call of `add`".
    pub fn heading(&self) -> String {
        format!("{}: {}", self.lack.title(), self.fault.description)
    }

    /// For hosts that show plain text.
    pub fn lines(&self) -> Vec<String> {
        let heading = format!("No test fails with this fault: {}", self.fault.description);
        [vec![heading], self.diff.lines(), vec![format!("{}. {}", self.lack.title(), self.advice)]].concat()
    }
}

impl Lack {
    pub const ALL: [Self; 3] = [Self::Assertion, Self::Input, Self::Effect];

    pub fn of(cause: &Cause) -> Self {
        match cause {
            Cause::Assertion(_) => Self::Assertion,
            Cause::Input => Self::Input,
            Cause::NoEffect => Self::Effect,
        }
    }

    pub fn title(self) -> &'static str {
        ["Missing assertion", "Missing input", "No effect"][self as usize]
    }
}

impl Diff {
    pub fn of(project: &Project, fault: &Fault) -> Self {
        let text = project.source(&fault.path).map_or("", |source| &source.text);
        let part = |span| one_line(text.get(span).unwrap_or_default());
        let (start, end) = (fault.span.start, fault.span.end);
        let head = part(line_around(text, start).start..start);
        let shown = head.trim_start().chars().rev().collect::<String>();
        Self {
            head: clipped(&shown).chars().rev().collect(),
            removed: clipped(&part(start..end)),
            added: clipped(&one_line(&fault.replacement)),
            tail: clipped(part(end..line_around(text, end).end).trim_end()),
        }
    }

    pub fn before(&self) -> String {
        format!("{}{}{}", self.head, self.removed, self.tail)
    }

    /// Empty where the whole line goes.
    pub fn after(&self) -> String {
        format!("{}{}{}", self.head, self.added, self.tail).trim().to_owned()
    }

    pub fn lines(&self) -> Vec<String> {
        let added = Some(self.after()).filter(|after| !after.is_empty()).map(|after| format!("+ {after}"));
        [format!("- {}", self.before())].into_iter().chain(added).collect()
    }
}

fn one_line(code: &str) -> String {
    let mut lines: Vec<&str> = code.split('\n').collect();
    let last = lines.len() - 1;
    lines[..last].iter_mut().for_each(|line| *line = line.trim_end());
    lines[1..].iter_mut().for_each(|line| *line = line.trim_start());
    printable(&lines.join(" "))
}

fn clipped(code: &str) -> String {
    code.char_indices().nth(WIDTH).map_or_else(|| code.to_owned(), |(cut, _)| format!("{}…", &code[..cut]))
}
