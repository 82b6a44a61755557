//! Zhi and Garousi's study: how common inadequate assertions are, and what they go with.

use std::collections::BTreeMap;

use super::pairing::Pairing;
use super::statistics::{Correlation, pearson};
use crate::metrics::classes::{non_final_fields, weighted_methods};
use crate::reduce::mutants::ratio;
use crate::resolve::Program;
use crate::rules::{TestResult, Verdict};

/// A top-level class of tests, with the classes inside it.
#[derive(Debug, Clone)]
pub struct TestClass {
    pub name: String,
    pub counts: Counts,
    pub wmpc: Option<u64>,
    pub under_test: Option<UnderTest>,
}

#[derive(Debug, Clone)]
pub struct UnderTest {
    pub name: String,
    pub nff: u64,
    pub wmpc: u64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Counts {
    pub tests: u64,
    pub assertions: u64,
    pub inadequate: u64,
    pub unknown: u64,
    /// Inadequate by the letter of Definition 4, which exempts no write.
    pub by_the_letter: u64,
    unknown_by_the_letter: u64,
}

/// A variable of Table 5, with its name.
pub type Variable = (&'static str, fn(&TestClass) -> Option<f64>);

pub const VARIABLES: [Variable; 4] = [
    ("IA rate", |class| class.counts.rate()),
    ("NFF", |class| Some(class.under_test.as_ref()?.nff as f64)),
    ("WMPC", |class| Some(class.under_test.as_ref()?.wmpc as f64)),
    ("test WMPC", |class| Some(class.wmpc? as f64)),
];

/// Sorted by name.
pub fn test_classes(program: &Program, tests: &[TestResult]) -> Vec<TestClass> {
    let mut by_class: BTreeMap<&str, Counts> = BTreeMap::new();
    for test in tests {
        let outermost = test.id.split(['$', '#']).next().unwrap_or_default();
        by_class.entry(outermost).or_default().add(Counts::of(test));
    }
    let pairing = Pairing::new(program);
    let describe = |(name, counts): (&str, Counts)| {
        let class = pairing.test_class(name);
        let under_test = class.and_then(|class| pairing.class_under_test(class)).map(|tested| UnderTest {
            name: program.binary_name(tested),
            nff: non_final_fields(program, tested),
            wmpc: weighted_methods(program, tested),
        });
        TestClass {
            name: name.to_owned(),
            counts,
            wmpc: class.map(|class| weighted_methods(program, class)),
            under_test,
        }
    };
    by_class.into_iter().map(describe).collect()
}

pub fn packages(classes: &[TestClass]) -> BTreeMap<&str, Counts> {
    let mut packages: BTreeMap<&str, Counts> = BTreeMap::new();
    for class in classes {
        let package = class.name.rsplit_once('.').map_or("(default)", |(package, _)| package);
        packages.entry(package).or_default().add(class.counts);
    }
    packages
}

/// The classes that have a class under test are the points, as in the paper.
pub fn paired<'a>(classes: impl IntoIterator<Item = &'a TestClass>) -> impl Iterator<Item = &'a TestClass> {
    classes.into_iter().filter(|class| class.under_test.is_some())
}

pub fn correlation(classes: &[&TestClass], x: Variable, y: Variable) -> Option<Correlation> {
    pearson(&classes.iter().filter_map(|class| x.1(class).zip(y.1(class))).collect::<Vec<_>>())
}

impl Counts {
    pub fn total(classes: &[TestClass]) -> Self {
        let mut total = Self::default();
        classes.iter().for_each(|class| total.add(class.counts));
        total
    }

    /// Over the tests with a verdict, as in `check`. The paper's authors gave one to each test of their sample.
    pub fn rate(self) -> Option<f64> {
        ratio(self.inadequate, self.tests - self.unknown)
    }

    pub fn rate_by_the_letter(self) -> Option<f64> {
        ratio(self.by_the_letter, self.tests - self.unknown_by_the_letter)
    }

    fn of(test: &TestResult) -> Self {
        Self {
            tests: 1,
            assertions: test.assertions.into(),
            inadequate: (test.verdict == Verdict::Inadequate).into(),
            unknown: matches!(test.verdict, Verdict::Unknown(_)).into(),
            by_the_letter: (test.by_the_letter == Verdict::Inadequate).into(),
            unknown_by_the_letter: matches!(test.by_the_letter, Verdict::Unknown(_)).into(),
        }
    }

    fn add(&mut self, other: Self) {
        self.tests += other.tests;
        self.assertions += other.assertions;
        self.inadequate += other.inadequate;
        self.unknown += other.unknown;
        self.by_the_letter += other.by_the_letter;
        self.unknown_by_the_letter += other.unknown_by_the_letter;
    }
}
