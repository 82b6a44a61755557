//! The mutation-testing report of the Stryker project, which its dashboard and its viewer read.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::Results;
use crate::prove::{Death, Fault, Verdict};
use crate::report::check::text::{column, pretty_json};
use crate::rules::proved::advice;

/// The scores at which a viewer turns green, and red. The schema demands them, and these are Stryker's own.
const THRESHOLDS: [u8; 2] = [80, 60];

pub fn render(results: &Results) -> String {
    let mut ids = 1..;
    let files = results.proof.faults.chunk_by(|a, b| a.path == b.path).map(|faults| {
        let text = results.project.source(&faults[0].path).map_or("", |source| &source.text);
        let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let position =
            |offset| json!({"line": breaks.partition_point(|&at| at < offset) + 1, "column": column(text, offset)});
        let mutants = faults.iter().zip(&mut ids).map(|(fault, id): (_, u32)| {
            let mut mutant = mutant(fault, id);
            mutant["location"] = json!({"start": position(fault.span.start), "end": position(fault.span.end)});
            mutant
        });
        (&faults[0].path, json!({"language": "java", "source": text, "mutants": mutants.collect::<Value>()}))
    });
    pretty_json(&json!({
        "schemaVersion": "2",
        "thresholds": {"high": THRESHOLDS[0], "low": THRESHOLDS[1]},
        "framework": {"name": "assertgap", "version": env!("CARGO_PKG_VERSION")},
        "files": files.collect::<BTreeMap<_, _>>(),
        "testFiles": test_classes(&results.proof.faults),
    }))
}

fn mutant(fault: &Fault, id: u32) -> Value {
    let (status, reason) = match &fault.verdict {
        _ if fault.silence.is_some() => ("Ignored", None),
        Verdict::Killed { death: Death::Hang, .. } => ("Timeout", None),
        Verdict::Killed { .. } => ("Killed", None),
        Verdict::Survived { .. } => ("Survived", advice(fault)),
        Verdict::NotRun => ("NoCoverage", None),
        Verdict::Unknown(reason) => ("RuntimeError", Some(reason.clone())),
    };
    let mut mutant = json!({
        "id": id.to_string(),
        "mutatorName": fault.kind.name(),
        "description": fault.description,
        "replacement": fault.replacement,
        "status": status,
        "coveredBy": fault.tests(),
        "killedBy": fault.killers(),
    });
    if let Some(reason) = reason {
        mutant["statusReason"] = json!(reason);
    }
    mutant
}

/// A viewer looks up each id of `coveredBy` and `killedBy` here.
fn test_classes(faults: &[Fault]) -> BTreeMap<&str, Value> {
    let tests = Vec::from_iter(faults.iter().flat_map(Fault::tests).collect::<BTreeSet<_>>());
    let classes = tests.chunk_by(|a, b| class_of(a) == class_of(b));
    let definition = |id: &&String| json!({"id": id, "name": id});
    classes.map(|own| (class_of(own[0]), json!({"tests": own.iter().map(definition).collect::<Value>()}))).collect()
}

fn class_of(test: &str) -> &str {
    test.split_once('#').map_or(test, |(class, _)| class)
}
