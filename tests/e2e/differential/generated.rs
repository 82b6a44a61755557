//! A JVM agrees with the findings on random programs, from source and with a trace.
//!
//! `DIFFERENTIAL_SEEDS=1000..3000` runs other programs. A single seed, as in `DIFFERENTIAL_SEEDS=17`, is also shrunk.

use std::collections::BTreeSet;
use std::ops::Range;

use super::program::Program;
use super::referee::{Referee, claims};
use crate::support::{Run, Scratch};

/// Programs share a project, as starting a traced JVM costs more than several of them.
const BATCH: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    Source,
    Trace,
}

/// A program that was written out, compiled and run, and how its findings fared.
#[derive(Default)]
struct Trial {
    listing: String,
    passing: BTreeSet<String>,
    deleted: usize,
    refutations: Vec<String>,
}

#[test]
fn findings_from_source_hold_on_random_programs() {
    try_seeds(Evidence::Source, 0..30);
}

#[test]
fn findings_with_a_trace_hold_on_random_programs() {
    try_seeds(Evidence::Trace, 0..30);
}

fn try_seeds(evidence: Evidence, usual: Range<u64>) {
    let seeds: Vec<u64> = std::env::var("DIFFERENTIAL_SEEDS").map_or(usual, |text| parse_seeds(&text)).collect();
    let mut referee = Referee::start("java");
    let (mut with_findings, mut deleted, mut failures) = (0, 0, Vec::new());
    for batch in seeds.chunks(BATCH) {
        let programs: Vec<Program> = batch.iter().map(|&seed| Program::new(seed)).collect();
        for (&seed, trial) in batch.iter().zip(try_programs(&mut referee, evidence, &programs)) {
            let trial = trial.unwrap_or_else(|fault| panic!("seed {seed} makes no sound program: {fault}"));
            (with_findings, deleted) = (with_findings + usize::from(trial.deleted > 0), deleted + trial.deleted);
            failures.extend((!trial.refutations.is_empty()).then_some((seed, trial)));
        }
    }
    println!("{} programs, {with_findings} with findings, {deleted} statements deleted", seeds.len());
    let failing: Vec<u64> = failures.iter().map(|&(seed, _)| seed).collect();
    if let Some((seed, trial)) = failures.into_iter().min_by_key(|(_, trial)| trial.listing.len()) {
        let trial = if seeds.len() == 1 { shrink(&mut referee, evidence, Program::new(seed), trial) } else { trial };
        panic!("seeds {failing:?} fail. The shortest is {seed}:\n{}\n{}", trial.refutations.join("\n"), trial.listing);
    }
    assert!(seeds.len() < 20 || with_findings * 4 >= seeds.len(), "too few programs have a finding to try");
}

fn parse_seeds(text: &str) -> Range<u64> {
    let number = |text: &str| text.parse::<u64>().expect("DIFFERENTIAL_SEEDS is a number, or a range such as 0..500");
    text.split_once("..").map_or_else(|| number(text)..number(text) + 1, |(first, end)| number(first)..number(end))
}

fn try_programs(referee: &mut Referee, evidence: Evidence, programs: &[Program]) -> Vec<Result<Trial, String>> {
    let project = Scratch::empty();
    project.write("assertgap.toml", "");
    let mut trials: Vec<_> =
        programs.iter().enumerate().map(|(index, it)| prepare(referee, &project, &format!("p{index}"), it)).collect();
    let modules: Vec<String> = (0..trials.len()).filter(|&it| trials[it].is_ok()).map(|it| format!("p{it}")).collect();
    if modules.is_empty() {
        return trials;
    }
    if evidence == Evidence::Trace {
        let mut trace = project.command(&["trace", "--", "java"]);
        let run = Run::of(trace.args(Referee::OPTIONS).arg(&referee.class_path).arg("Referee").args(&modules));
        assert_eq!(run.status, 0, "{run:#?}");
        let report = project.json(&["check"]);
        assert!(report["tests"].as_array().unwrap().iter().all(|test| test["evidence"] == "trace"), "{report:#}");
    }
    for (statement, claim) in claims(&project) {
        let module = statement.path.split('/').next().unwrap();
        let Ok(trial) = &mut trials[module[1..].parse::<usize>().unwrap()] else { continue };
        let without = referee.run_without(&project, &project.root().join(module), &statement);
        assert!(without.errors.is_empty(), "{statement:?}: {:?}\n{}", without.errors, trial.listing);
        let code = project.read(&statement.path).lines().nth(statement.line as usize - 1).unwrap().trim().to_owned();
        let refutation = claim.refutation(&trial.passing, &without);
        trial.refutations.extend(refutation.map(|why| format!("line {}, `{code}`: {why}", statement.line)));
        trial.deleted += 1;
    }
    trials
}

/// Writes a program as a module, with tests that expect what it really does.
fn prepare(referee: &mut Referee, project: &Scratch, name: &str, program: &Program) -> Result<Trial, String> {
    let (module, production) = (project.root().join(name), program.production(name));
    project.write(format!("{name}/src/main/java/{name}/Box.java"), &production);
    let mut run = |tests: &str| {
        project.write(format!("{name}/src/test/java/{name}/BoxTest.java"), tests);
        let errors = referee.compile(&module);
        let answer = if errors.is_empty() { referee.run(&module) } else { Default::default() };
        let fault = format!("{errors:?} {:?}\n{production}{tests}", answer.failed);
        (!answer.passed.is_empty() && answer.failed.is_empty()).then_some(answer).ok_or(fault)
    };
    let tests = program.tests(name, &run(&program.draft(name))?.values);
    Ok(Trial { passing: run(&tests)?.passed, listing: production + &tests, ..Trial::default() })
}

/// Takes out each piece without which a finding is still false.
fn shrink(referee: &mut Referee, evidence: Evidence, mut program: Program, mut trial: Trial) -> Trial {
    let mut piece = 0;
    while let Some(smaller) = program.smaller(piece) {
        match try_programs(referee, evidence, std::slice::from_ref(&smaller)).remove(0) {
            Ok(failing) if !failing.refutations.is_empty() => (program, trial) = (smaller, failing),
            _ => piece += 1,
        }
    }
    trial
}
