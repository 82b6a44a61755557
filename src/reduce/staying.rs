//! The tests that stay whatever they cover: those that the user names, that others need, or that the trace cannot judge.

use globset::GlobBuilder;
use rustc_hash::FxHashSet;

use super::Options;
use crate::error::{Context, Error, Result};
use crate::trace::{Outcome, TestTrace, Trace, outermost_class};

/// For each test of the trace, why it must stay, if it must.
pub fn reasons(trace: &Trace, options: &Options) -> Result<Vec<Option<String>>> {
    // A path is known by each of its endings, one of which is its package and name.
    let endings = options.stale.iter().flat_map(|path| {
        let path = path.strip_suffix(".java").unwrap_or(path);
        path.match_indices('/').map(|(slash, _)| path[slash + 1..].replace('/', "."))
    });
    let edited: FxHashSet<String> = endings.collect();
    let has_unit_tests = trace.tests.iter().any(|test| !test.is_integration);
    let reason = |test: &TestTrace| {
        let is_edited = edited.contains(outermost_class(&test.id));
        let is_apart = test.is_integration && has_unit_tests;
        (unjudged(test).or_else(|| test.tie.clone()))
            .or_else(|| is_apart.then(|| "an integration test, which the build runs apart".to_owned()))
            .or_else(|| is_edited.then(|| "edited since the trace".to_owned()))
    };
    let mut reasons: Vec<Option<String>> = trace.tests.iter().map(reason).collect();
    for pattern in &options.always {
        for test in matching(trace, pattern)? {
            reasons[test] = Some("named by --always".to_owned());
        }
    }
    Ok(reasons)
}

fn unjudged(test: &TestTrace) -> Option<String> {
    let reason = match test.outcome {
        Outcome::Failed => "failed when traced",
        Outcome::Unfinished => "did not finish when traced",
        Outcome::Skipped => "skipped when traced",
        Outcome::Passed => match &test.inexact {
            Some(cause) => return Some(format!("traced only in part: {cause}")),
            // It checks architecture, resources or another process, and no other test is known to do that.
            None if test.covered.is_empty() && test.assertions > 0 => "asserts, but runs no production line",
            None => return None,
        },
    };
    Some(reason.to_owned())
}

/// A pattern names a test or its class, with or without the package; `*` stands for any text.
fn matching(trace: &Trace, pattern: &str) -> Result<Vec<usize>> {
    let glob = globset::escape(pattern).replace("[*]", "*");
    let glob = GlobBuilder::new(&glob).backslash_escape(false).build();
    let matcher = glob.context(|| format!("cannot read --always {pattern}"))?.compile_matcher();
    let is_named = |id: &str| {
        let package = id.split('#').next().and_then(|class| class.rfind('.')).map_or(0, |dot| dot + 1);
        let mut ends = id.match_indices(['$', '#']).map(|(end, _)| end).chain([id.len()]);
        ends.any(|end| matcher.is_match(&id[..end]) || id.get(package..end).is_some_and(|name| matcher.is_match(name)))
    };
    let tests: Vec<usize> = (0..trace.tests.len()).filter(|&test| is_named(&trace.tests[test].id)).collect();
    if tests.is_empty() {
        return Err(Error::new(format!("no test in the trace matches `{pattern}`")).with_help(
            "list the traced tests with `assertgap reduce --always '*' --format list`; \
             if this one is new, run `assertgap trace` again",
        ));
    }
    Ok(tests)
}
