//! The Markdown cases are real Java, and a JVM agrees with their findings.

use super::referee::{Claim, Referee, Statement, claims};
use crate::jars::newest_java;
use crate::pages::{lay_out, pages, sections};
use crate::support::Scratch;

/// The cases that are not run, as their tests need an application around them.
const NOT_RUN: [&str; 1] = ["Spring's test clients"];

#[test]
fn each_case_compiles_and_passes_without_the_statements_that_are_reported() {
    let mut referee = Referee::start(newest_java());
    let (mut faults, mut deleted, mut left) = (Vec::new(), 0, Vec::new());
    for (page, (title, section)) in pages().iter().flat_map(|page| sections(page).into_iter().map(move |it| (page, it)))
    {
        let project = Scratch::empty();
        lay_out(&section, &project, "");
        let (claims, errors) = (claims(&project), referee.compile(project.root()));
        let mut fault = |text: String| faults.push(format!("{page}, {title}: {text}"));
        errors.iter().cloned().for_each(&mut fault);
        if claims.is_empty() || !errors.is_empty() || NOT_RUN.contains(&title.as_str()) {
            continue;
        }
        let before = referee.run(project.root());
        for (statement, claim) in &claims {
            for test in claim.tests.difference(&before.passed) {
                fault(format!("{test} has a finding, and does not pass: {:?}", before.failed.get(test)));
            }
            let without = referee.run_without(&project, project.root(), statement);
            if without.errors.is_empty() {
                deleted += 1;
                claim
                    .refutation(&before.passed, &without)
                    .into_iter()
                    .for_each(|why| fault(format!("{statement:?}: {why}")));
            } else {
                left.push(format!("{title}: {statement:?}: {:?}", without.errors));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    // What goes into a constructor or a builder, or through a method reference, has no statement of its own.
    println!("{deleted} statements were deleted, and these could not be: {left:#?}");
    assert!(deleted > 3 * left.len());
}

#[test]
fn the_referee_refutes_a_false_claim_about_each_form_of_write() {
    let writes = ["a = 1;", "b += 2;", "c++;", "int was = ++d;", "items.add(a);", "cells[a] = 5;", "e = f = 3;"];
    let project = Scratch::empty();
    let fields = "int a, b, c, d, e, f, spare; int[] cells = new int[2]; java.util.List<Integer> items = new java.util.ArrayList<>();";
    project.write(
        "src/main/java/A.java",
        format!("class A {{ {fields} void run() {{\n{}\nspare++; }} }}", writes.join("\n")),
    );
    project.write(
        "src/test/java/ATest.java",
        "class ATest { @org.junit.jupiter.api.Test void runs() { A it = new A(); it.run();
            assert it.a + it.b + it.c + it.d + it.e + it.cells[1] + it.items.size() == 14; } }",
    );
    let mut referee = Referee::start("java");
    assert_eq!(referee.compile(project.root()), [""; 0]);
    let (passing, gap) = (referee.run(project.root()).passed, Claim { is_gap: true, ..Claim::default() });
    for (line, write) in (2..).zip(writes.into_iter().chain(["spare++;"])) {
        let statement = Statement { path: "src/main/java/A.java".into(), line, column: 1 };
        let without = referee.run_without(&project, project.root(), &statement);
        assert_eq!(without.errors, [""; 0]);
        assert_eq!(gap.refutation(&passing, &without).is_some(), write != "spare++;", "{write}: {without:?}");
    }
}
