//! PIT's `mutations.xml`, which SonarQube's and Jenkins' plugins read.

use super::Results;
use crate::prove::{Death, Fault, Kind, Skipped, Verdict};
use crate::report::markup::escape;

const MUTATORS: &str = "org.pitest.mutationtest.engine.gregor.mutators";

/// PIT has no status for a silenced fault, and leaves out those that its filters take.
pub fn render(results: &Results) -> String {
    let faults = &results.proof.faults;
    let is_full = results.proof.is_full();
    let shown = faults.iter().enumerate().filter(|(_, fault)| fault.silence.is_none());
    let mutations: String = shown.map(|(index, fault)| mutation(fault, index, is_full)).collect();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<mutations>\n{mutations}</mutations>\n")
}

fn mutation(fault: &Fault, index: usize, is_full: bool) -> String {
    let status = match &fault.verdict {
        Verdict::Killed { death: Death::Hang, .. } => "TIMED_OUT",
        Verdict::Killed { death: Death::Memory, .. } => "MEMORY_ERROR",
        Verdict::Killed { .. } => "KILLED",
        Verdict::Survived { .. } => "SURVIVED",
        Verdict::NotRun => "NO_COVERAGE",
        Verdict::Unknown(_) => "RUN_ERROR",
    };
    let element = |name: &str, text: &str| format!("<{name}>{}</{name}>", escape(text));
    let (killers, passers) = fault.tests().split_at(fault.killers().len());
    let tests = match is_full {
        true => element("killingTests", &names(killers)) + &element("succeedingTests", &names(passers)),
        false => element("killingTest", &names(&killers[..killers.len().min(1)])),
    };
    let content = [
        element("sourceFile", fault.path.rsplit('/').next().unwrap_or_default()),
        element("mutatedClass", &fault.class),
        element("mutatedMethod", &fault.method),
        element("methodDescription", &fault.descriptor),
        element("lineNumber", &fault.line.to_string()),
        element("mutator", &format!("{MUTATORS}.{}", mutator(fault))),
        format!("<indexes><index>{index}</index></indexes><blocks><block>0</block></blocks>"),
        tests,
        element("description", &fault.description),
    ];
    let (detected, runs) = (!killers.is_empty(), fault.tests().len());
    format!(
        "<mutation detected='{detected}' status='{status}' numberOfTestsRun='{runs}'>{}</mutation>\n",
        content.concat()
    )
}

/// The nearest of PIT's own, since its readers look up a rule by that name.
fn mutator(fault: &Fault) -> &'static str {
    let returned = fault.descriptor.rsplit(')').next().unwrap_or_default();
    let has = |word: &str| fault.replacement.contains(word);
    match fault.kind {
        Kind::Skip if matches!(fault.skipped, Some(Skipped::Write(_))) => "experimental.MemberVariableMutator",
        Kind::Skip => "VoidMethodCallMutator",
        Kind::Condition => "RemoveConditionalMutator_EQUAL_ELSE",
        Kind::Boundary => "ConditionalsBoundaryMutator",
        Kind::Arithmetic => "MathMutator",
        Kind::Return => match returned {
            "Z" | "Ljava/lang/Boolean;" if has("true") => "returns.BooleanTrueReturnValsMutator",
            "Z" | "Ljava/lang/Boolean;" => "returns.BooleanFalseReturnValsMutator",
            _ if returned.len() == 1 => "returns.PrimitiveReturnsMutator",
            _ if has("null") => "returns.NullReturnValsMutator",
            _ => "returns.EmptyObjectReturnValsMutator",
        },
    }
}

/// As PIT names JUnit 4's tests: `shop.CartTest.adds(shop.CartTest)`.
fn names(tests: &[String]) -> String {
    let parts = tests.iter().filter_map(|id| id.split_once('#'));
    parts.map(|(class, method)| format!("{class}.{method}({class})")).collect::<Vec<_>>().join("|")
}
