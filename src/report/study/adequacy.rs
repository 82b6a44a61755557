//! The tables and plots of Zhi and Garousi's study.

use super::correlation_cells;
use super::scatter::{Axis, Point, Scatter, Series};
use super::table::{Cell, Table};
use crate::study::Subject;
use crate::study::adequacy::{self, Counts, TestClass, VARIABLES, Variable, paired};

pub fn tables(subjects: &[Subject]) -> [Table; 6] {
    let (survivors, traced) = (survivors(subjects), traced_mutants(subjects));
    [classes(subjects), packages(subjects), projects(subjects), correlations(subjects), traced, survivors]
}

/// The paper's Figure 6: the IA rate against each other variable. None when no class is paired.
pub fn plots(subjects: &[Subject]) -> Vec<Scatter> {
    let [rate, factors @ ..] = VARIABLES;
    let labels = ["non-final fields of the class under test", "WMPC of the class under test", "WMPC of the test class"];
    let plot = |(factor, label): (Variable, &'static str)| {
        let point =
            |class: &TestClass| Some(Point { x: factor.1(class)?, y: rate.1(class)?, label: Some(class.name.clone()) });
        let series = |subject: &Subject| Series {
            name: subject.name.clone(),
            points: paired(&subject.classes).filter_map(point).collect(),
        };
        let (x, y) = (Axis { label, is_share: false }, Axis { label: rate.0, is_share: true });
        Scatter::of(x, y, (rate.0, factor.0), subjects.iter().map(series).collect())
    };
    factors.into_iter().zip(labels).filter_map(plot).collect()
}

fn count_cells(counts: Counts) -> [Cell; 6] {
    let Counts { tests, assertions, inadequate, unknown, .. } = counts;
    let (rate, by_the_letter) = (Cell::share(counts.rate()), Cell::share(counts.rate_by_the_letter()));
    [tests.into(), assertions.into(), inadequate.into(), unknown.into(), rate, by_the_letter]
}

fn classes(subjects: &[Subject]) -> Table {
    let columns = &[
        "project",
        "test class",
        "tests",
        "assertions",
        "IA",
        "unknown",
        "IA rate",
        "by the letter",
        "test WMPC",
        "class under test",
        "NFF",
        "WMPC",
    ];
    let mut table = Table::new("classes", "Inadequate assertions (IA) by class", columns);
    for subject in subjects {
        for class in &subject.classes {
            let tested = class.under_test.as_ref();
            let name = tested.map_or(Cell::Missing, |tested| Cell::Name(tested.name.clone()));
            let metrics = [class.wmpc.into(), name, tested.map(|it| it.nff).into(), tested.map(|it| it.wmpc).into()];
            let names = [subject.name.clone().into(), Cell::Name(class.name.clone())];
            table.add(names.into_iter().chain(count_cells(class.counts)).chain(metrics));
        }
    }
    table
}

fn packages(subjects: &[Subject]) -> Table {
    let columns = &["project", "package", "tests", "assertions", "IA", "unknown", "IA rate", "by the letter"];
    let mut table = Table::new("packages", "Inadequate assertions by package", columns);
    for subject in subjects {
        for (package, counts) in adequacy::packages(&subject.classes) {
            table.add([subject.name.clone().into(), package.into()].into_iter().chain(count_cells(counts)));
        }
    }
    table
}

fn projects(subjects: &[Subject]) -> Table {
    let columns = &["project", "tests", "assertions", "IA", "unknown", "IA rate", "by the letter"];
    let mut table = Table::new("projects", "Inadequate assertions by project", columns);
    for subject in subjects {
        table.add([subject.name.clone().into()].into_iter().chain(count_cells(Counts::total(&subject.classes))));
    }
    table
}

fn correlations(subjects: &[Subject]) -> Table {
    let title = "Pearson's correlations over the paired classes (Zhi and Garousi, Table 5)";
    let mut table = Table::new("class_correlations", title, &["x", "y", "classes", "r", "p", "strength"]);
    let classes: Vec<&TestClass> = paired(subjects.iter().flat_map(|subject| &subject.classes)).collect();
    for (index, &x) in VARIABLES.iter().enumerate() {
        for &y in &VARIABLES[index + 1..] {
            let names = [x.0.into(), y.0.into(), Cell::Count(classes.len() as u64)];
            table.add(names.into_iter().chain(correlation_cells(adequacy::correlation(&classes, x, y))));
        }
    }
    table
}

fn traced_mutants(subjects: &[Subject]) -> Table {
    let title = "Live mutants that trace back to an IA test's unchecked write";
    let mut table = Table::new("traced_mutants", title, &["project", "path", "line", "field", "test", "mutation"]);
    for subject in subjects {
        for traced in subject.survivors.iter().flat_map(|survivors| &survivors.traced).cloned() {
            let place = [subject.name.clone().into(), Cell::Path(traced.path), u64::from(traced.line).into()];
            table.add(place.into_iter().chain([
                Cell::Name(traced.field),
                Cell::Name(traced.test),
                traced.description.into(),
            ]));
        }
    }
    table
}

fn survivors(subjects: &[Subject]) -> Table {
    let columns = &["project", "mutants", "live", "run by an IA test", "at an unchecked write"];
    let mut table = Table::new("live_mutants", "Live mutants", columns);
    for subject in subjects {
        if let Some(found) = &subject.survivors {
            let counts = [found.mutants, found.live, found.run_by_ia_test, found.traced.len() as u64];
            table.add([subject.name.clone().into()].into_iter().chain(counts.map(Cell::Count)));
        }
    }
    table
}
