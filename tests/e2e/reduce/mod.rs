//! `reduce` and `study`.

mod bad_input;
mod builds;
mod choices;
mod study;
mod ties;
mod traced;

use serde_json::{Value, json};

use crate::support::{Run, Scratch};

/// A test's id, its seconds, and the lines that it covers.
type Covered<'a> = (&'a str, f64, &'a str);

/// A project that holds nothing but Teamscale coverage, as `coverage.json`.
fn with_coverage(tests: &[Covered]) -> Scratch {
    let entry = |(id, seconds, lines): &Covered| {
        let paths = json!([{"path": "shop", "files": [{"fileName": "Cart.java", "coveredLines": lines}]}]);
        let result = if id.ends_with("fails") { "FAILURE" } else { "PASSED" };
        json!({"uniformPath": id.replace(['.', '#'], "/"), "duration": seconds, "result": result, "paths": paths})
    };
    let scratch = Scratch::empty();
    scratch.write("coverage.json", json!({"tests": tests.iter().map(entry).collect::<Value>()}).to_string());
    scratch
}

fn reduce_lines(scratch: &Scratch, flags: &[&str]) -> Run {
    scratch.run(&[&["reduce", "--trace", "coverage.json", "--keep", "lines"], flags].concat())
}

fn reduce_lines_json(scratch: &Scratch, flags: &[&str]) -> Value {
    scratch.json(&[&["reduce", "--trace", "coverage.json", "--keep", "lines"], flags].concat())
}

/// A PIT report. Each mutant is a class, a line, the ids of the tests that kill it, and those that pass.
fn pit_report(mutants: &[(&str, u32, &[&str], &[&str])]) -> String {
    let name = |id: &&str| {
        let (class, method) = id.split_once('#').unwrap();
        format!("{class}.[engine:junit-jupiter]/[class:{class}]/[method:{method}()]")
    };
    let names = |ids: &[&str]| ids.iter().map(name).collect::<Vec<_>>().join("|");
    let element = |&(class, line, killers, passers): &(&str, u32, &[&str], &[&str])| {
        let status = if killers.is_empty() { "SURVIVED" } else { "KILLED" };
        format!(
            "<mutation status='{status}'><sourceFile>{}.java</sourceFile><mutatedClass>{class}</mutatedClass>\
             <lineNumber>{line}</lineNumber><indexes><index>1</index></indexes><killingTests>{}</killingTests>\
             <succeedingTests>{}</succeedingTests><description>changed &lt;it&gt;</description></mutation>\n",
            class.rsplit('.').next().unwrap(),
            names(killers),
            names(passers),
        )
    };
    let elements: String = mutants.iter().map(element).collect();
    format!("<?xml version='1.0' encoding='UTF-8'?>\n<mutations partial='true'>\n{elements}</mutations>\n")
}

/// The run ended with status 2, printed no result, and said each of `phrases`.
#[track_caller]
fn assert_refused(run: &Run, phrases: &[&str]) {
    assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{run:#?}");
    for phrase in phrases {
        assert!(run.stderr.contains(phrase), "no `{phrase}` in: {}", run.stderr);
    }
}
