//! Seeded properties of the analysis, over generated classes and over damaged copies of the example pages.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use crate::pages::{lay_out, pages, sections};
use crate::support::{Run, Scratch};

const FIELDS: usize = 4;

/// Methods that each write some fields, perhaps under a guard, and tests that call them and assert on some getters.
#[derive(Debug, Clone)]
struct Model {
    methods: Vec<Vec<(usize, Option<i32>)>>,
    tests: Vec<Vec<Step>>,
}

#[derive(Debug, Clone, Copy)]
enum Step {
    Call { method: usize, argument: i32 },
    Assert { field: usize },
}

#[derive(Clone, Copy, Default)]
struct Style {
    prefix: &'static str,
    separator: &'static str,
    is_reversed: bool,
}

fn models() -> impl Strategy<Value = Model> {
    let method = prop::collection::vec((0..FIELDS, prop::option::of(1..9)), 1..4);
    let step = prop_oneof![
        (0..3_usize, 1..9).prop_map(|(method, argument)| Step::Call { method, argument }),
        (0..FIELDS).prop_map(|field| Step::Assert { field })
    ];
    (prop::collection::vec(method, 3), prop::collection::vec(prop::collection::vec(step, 1..6), 2..6))
        .prop_map(|(methods, tests)| Model { methods, tests })
}

fn write(model: &Model, Style { prefix, separator, is_reversed }: Style) -> Scratch {
    let class = |name: &str, mut members: Vec<String>| {
        if is_reversed {
            members.reverse();
        }
        format!("class {name} {{ {} }}", members.join(" ")).replace("; ", &format!(";{separator} "))
    };
    let fields = (0..FIELDS)
        .map(|field| format!("private int {prefix}f{field}; int {prefix}get{field}() {{ return {prefix}f{field}; }}"));
    let methods = model.methods.iter().enumerate().map(|(index, writes)| {
        let statement = |&(field, guard): &(usize, Option<i32>)| {
            format!("if (n > {}) {{ {prefix}f{field} += n; }}\n", guard.unwrap_or(0))
        };
        format!("void {prefix}m{index}(int n) {{\n{} }}", writes.iter().map(statement).collect::<String>())
    });
    let tests = model.tests.iter().enumerate().map(|(index, steps)| {
        let statement = |step: &Step| match step {
            Step::Call { method, argument } => format!("{prefix}it.{prefix}m{method}({argument}); "),
            Step::Assert { field } => format!("org.junit.Assert.assertTrue({prefix}it.{prefix}get{field}() >= 0); "),
        };
        format!(
            "@org.junit.jupiter.api.Test void t{index}() {{ Thing {prefix}it = new Thing(); {} }}",
            steps.iter().map(statement).collect::<String>()
        )
    });
    let project = Scratch::empty();
    project.write("src/main/java/Thing.java", class("Thing", fields.chain(methods).collect()));
    project.write("src/test/java/ThingTest.java", class("ThingTest", tests.collect()));
    project
}

fn verdicts(project: &Scratch) -> Vec<String> {
    project.json(&["check"])["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["verdict"].as_str().unwrap().to_owned())
        .collect()
}

fn gap_lines(project: &Scratch) -> BTreeSet<u64> {
    let report = project.json(&["check"]);
    let writes =
        report["findings"].as_array().unwrap().iter().filter_map(|finding| finding["writes"].as_array()).flatten();
    writes.map(|write| write["line"].as_u64().unwrap()).collect()
}

/// A test is inadequate when the last write of some field has no assertion on that field after it.
fn expected_verdict(model: &Model, steps: &[Step]) -> &'static str {
    let mut is_open = [false; FIELDS];
    for step in steps {
        match *step {
            Step::Call { method, argument } => {
                model.methods[method].iter().for_each(|&(field, guard)| is_open[field] |= argument > guard.unwrap_or(0))
            }
            Step::Assert { field } => is_open[field] = false,
        }
    }
    if is_open.contains(&true) { "inadequate" } else { "adequate" }
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn verdicts_follow_the_definition_whatever_the_names_layout_and_order(model in models()) {
        let expected: Vec<&str> = model.tests.iter().map(|steps| expected_verdict(&model, steps)).collect();
        let plain = Style::default();
        for style in [plain, Style { prefix: "re_", ..plain }, Style { separator: " /* ; */\r\n\t// note\n", ..plain }, Style { is_reversed: true, ..plain }] {
            prop_assert_eq!(verdicts(&write(&model, style)), expected.clone());
        }
    }

    #[test]
    fn an_added_assertion_opens_no_gap(model in models(), test in 0..2_usize, field in 0..FIELDS, position in any::<prop::sample::Index>()) {
        let mut stronger = model.clone();
        let position = position.index(stronger.tests[test].len() + 1);
        stronger.tests[test].insert(position, Step::Assert { field });
        prop_assert!(gap_lines(&write(&stronger, Style::default())).is_subset(&gap_lines(&write(&model, Style::default()))));
    }
}

fn example_sections() -> Vec<String> {
    pages().iter().flat_map(|page| sections(page)).map(|(_, section)| section).collect()
}

/// One project with a module for each section.
fn modules(sections: impl Iterator<Item = String>) -> Scratch {
    let project = Scratch::empty();
    for (index, section) in sections.enumerate() {
        lay_out(&section, &project, &format!("module{index}/"));
    }
    project
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let project = modules(example_sections().into_iter());
    for flags in [&["check", "--format", "json"][..], &["check", "--strict"]] {
        let with = |threads: &str| Run::of(project.command(flags).env("RAYON_NUM_THREADS", threads)).stdout;
        let alone = with("1");
        assert!(alone.contains("unchecked-state"), "{alone}");
        assert_eq!(with("2"), alone);
        assert_eq!(with("7"), alone);
    }
}

/// Swapping names and numbers keeps a file parsing, so the damage reaches resolution and interpretation too.
fn damage(section: &str, random: &mut impl Rng) -> String {
    let mut pieces: Vec<&str> = section.split_inclusive(|letter: char| !letter.is_alphanumeric()).collect();
    let is_word = |piece: &str| piece.len() > 1 && piece.ends_with(['(', ')', '.', ',', ';', ']', '[']);
    let words: Vec<usize> = (0..pieces.len()).filter(|&at| is_word(pieces[at])).collect();
    for _ in 0..random.random_range(1..25) {
        let at = *words.choose(random).unwrap();
        let class_of = |piece: &str| {
            (piece.chars().last(), piece.starts_with(char::is_numeric), piece.starts_with(char::is_uppercase))
        };
        let alike: Vec<usize> =
            words.iter().copied().filter(|&other| class_of(pieces[other]) == class_of(pieces[at])).collect();
        pieces[at] = if random.random_bool(0.005) { "{ ( " } else { pieces[*alike.choose(random).unwrap()] };
    }
    pieces.concat()
}

#[test]
fn damaged_java_never_crashes_the_analysis() {
    let rounds: u64 = std::env::var("FUZZ_ROUNDS").map_or(3, |rounds| rounds.parse().unwrap());
    let sections = example_sections();
    for seed in 0..rounds {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        let damaged = sections.iter().cycle().take(sections.len() * 5).map(|section| damage(section, &mut random));
        let run = modules(damaged).run(&["check", "--strict"]);
        assert!(
            run.status == 1 && !run.stderr.contains("panicked"),
            "seed {seed}: status {}: {}",
            run.status,
            run.stderr
        );
    }
}
