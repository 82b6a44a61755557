//! Holds a new trace against the build's own reports and against the sources, and says where they differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use super::build::{Reported, Run};
use super::{Line, Outcome, Recording, TestTrace, Trace, outermost_class};
use crate::flow::TestClass;
use crate::project::Project;
use crate::resolve::{FileId, Place, Program};
use crate::syntax::Code;

const NAMES_SHOWN: usize = 3;

/// The build has the last word on failures: a fixture, a rule or a listener may fail a test after the agent saw it pass.
pub fn apply_reports(trace: &mut Trace, reports: &[Reported]) {
    for case in reports.iter().filter(|case| case.outcome == Outcome::Failed) {
        let of_class = trace.tests_of(outermost_class(&case.class));
        let id = format!("{}#{}", case.class, case.method);
        if let Ok(named) = trace.tests.binary_search_by(|test| test.id.cmp(&id)) {
            trace.tests[named].outcome = Outcome::Failed;
        } else if trace.tests[of_class.clone()].iter().all(|test| test.outcome != Outcome::Failed) {
            trace.tests[of_class].iter_mut().for_each(|test| test.outcome = Outcome::Failed);
        }
    }
    // As when the fixture of a whole suite fails, in a class with no tests.
    let is_clean = trace.tests.iter().all(|test| test.outcome != Outcome::Failed);
    if let Some(case) = reports.iter().find(|case| is_clean && case.outcome == Outcome::Failed) {
        let id = format!("{}#{}", case.class, case.method);
        let position = trace.tests.partition_point(|test| test.id < id);
        trace.tests.insert(position, TestTrace { id, outcome: Outcome::Failed, ..TestTrace::default() });
    }
    let mut is_integration: BTreeMap<&str, bool> = BTreeMap::new();
    for case in reports {
        *is_integration.entry(outermost_class(&case.class)).or_insert(true) &= case.is_integration;
    }
    for test in &mut trace.tests {
        test.is_integration = is_integration.get(outermost_class(&test.id)) == Some(&true);
    }
}

/// Notes on the tests that the build ran unseen, and on those of the sources that it did not run.
pub fn missing_tests(trace: &Trace, run: &Run, classes: &[TestClass]) -> Vec<String> {
    let passed = run.reports.iter().filter(|case| case.outcome == Outcome::Passed);
    let passed: BTreeSet<String> = passed.map(|case| format!("{}#{}", case.class, case.method)).collect();
    let declared = classes.iter().flat_map(|class| &class.tests).filter(|test| !test.is_disabled);
    let declared: BTreeSet<&str> = declared.map(|test| test.id.as_str()).collect();
    let missing = declared.iter().copied().filter(|id| trace.test(id).is_none());
    let missing = missing.filter(|id| !run.unseen_classes.contains(outermost_class(id)));
    let (unseen, not_run): (Vec<&str>, Vec<&str>) = missing.partition(|id| passed.contains(*id));
    let unseen: Vec<&str> = run.unseen_classes.iter().map(String::as_str).chain(unseen).collect();
    let lack = |names: String| format!("the build ran tests that the agent did not see, so the trace lacks {names}");
    let share = format!("{} of the {} tests in the sources", not_run.len(), declared.len());
    let omit = |names: String| format!("the build did not run {share}, so the trace lacks {names}");
    some_of(&unseen).map(lack).into_iter().chain(some_of(&not_run).map(omit)).collect()
}

/// Makes each file stale whose classes were compiled from an earlier version of it, and returns a note on them.
/// Age alone does not show that: Gradle keeps the classes of a file that was touched and not changed.
pub fn disown_old_classes(recording: &mut Recording, project: &Project, program: &Program<'_>) -> Option<String> {
    let Recording { trace, compiled, .. } = recording;
    let is_older = |path: &str, millis: u64| {
        let edited = fs::metadata(project.root.join(path)).and_then(|file| file.modified());
        edited.is_ok_and(|edited| UNIX_EPOCH + Duration::from_millis(millis) < edited)
    };
    let mut outdated = BTreeSet::new();
    for (path, _) in compiled.iter().filter(|(path, millis)| is_older(path, *millis)) {
        let Ok(index) = trace.files.binary_search_by(|file| file.path.cmp(path)) else { continue };
        let start = |file: usize| trace.lines.partition_point(|line| (line.file as usize) < file);
        if program.file(path).is_some_and(|file| !fits(program, file, &trace.lines[start(index)..start(index + 1)])) {
            trace.files[index].hash = Some(0);
            outdated.insert(path.as_str());
        }
    }
    let names = some_of(&outdated.into_iter().collect::<Vec<_>>())?;
    Some(format!("the build did not compile {names} after the last edit, so the old lines count as stale"))
}

/// Whether the source has code on each executable line, and an executable line in each call and each return.
fn fits(program: &Program<'_>, file: FileId, lines: &[Line]) -> bool {
    let holds_code = |line: &Line| {
        let text = program.line_place(file, line.number).map_or("", |place| program.text(place));
        !text.is_empty() && !["//", "/**", "* ", "*/"].iter().any(|comment| text.starts_with(comment))
    };
    let is_executable = |place: Place| {
        let first = program.line(place);
        let last = first + program.text(place).matches('\n').count() as u32;
        lines.get(lines.partition_point(|line| line.number < first)).is_some_and(|line| line.number <= last)
    };
    let methods = program[file].classes.iter().flat_map(|&class| &program[class].methods);
    let nodes = methods.map(|&method| &program[method].decl).filter(|it| !it.is_generated).flat_map(|it| &it.nodes);
    let mut steps = nodes.filter(|node| matches!(node.code, Code::Call { .. } | Code::Return(_)));
    lines.iter().all(holds_code) && steps.all(|node| is_executable(Place { file, span: node.span }))
}

/// As in `a, b, c and 4 more`. None if there are no names.
pub fn some_of(names: &[&str]) -> Option<String> {
    let (shown, rest) = names.split_at(names.len().min(NAMES_SHOWN));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!shown.is_empty()).then(|| shown.join(", ") + &more)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tests that have failed, once a report says that this case did.
    fn failed_with(class: &str, method: &str) -> Vec<String> {
        let test = |id: &str| TestTrace { id: id.to_owned(), ..TestTrace::default() };
        let mut trace = Trace { tests: ["A#one", "A#two", "A$In#one", "AB#one"].map(test).into(), ..Trace::default() };
        let (class, method) = (class.to_owned(), method.to_owned());
        apply_reports(&mut trace, &[Reported { class, method, outcome: Outcome::Failed, is_integration: false }]);
        trace.tests.into_iter().filter(|test| test.outcome == Outcome::Failed).map(|test| test.id).collect()
    }

    #[test]
    fn a_reported_failure_is_never_lost() {
        assert_eq!(failed_with("A", "two"), ["A#two"]);
        assert_eq!(failed_with("A", "tearDown"), ["A#one", "A#two", "A$In#one"]);
        assert_eq!(failed_with("Suite", "setUp"), ["Suite#setUp"]);
    }
}
