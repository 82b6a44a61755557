//! The tables and plots of Chen et al.'s study.

use super::correlation_cells;
use super::scatter::{Axis, Point, Scatter, Series};
use super::table::{Cell, Table};
use crate::reduce::{Algorithm, Criterion};
use crate::study::Subject;
use crate::study::reductions::{ASSERTION_MEASURES, Experiment, LOSS, Measure, Reductions, SIZE_REDUCTION, TECHNIQUES};
use crate::study::statistics::STRENGTHS;

pub fn tables(subjects: &[Subject]) -> [Table; 4] {
    [coverage(subjects), correlations(subjects), strengths(subjects), comparison(subjects)]
}

/// Each random suite under the ILP over lines.
pub fn plots(subjects: &[Subject]) -> Vec<Scatter> {
    let plot = |x: Measure, label: &'static str, y: Measure| {
        let series = traced(subjects).filter_map(|(name, reductions)| {
            let points = reductions.experiment(Algorithm::Ilp, Criterion::Lines)?.points(x, y);
            let points = points.into_iter().map(|(x, y)| Point { x, y, label: None }).collect();
            Some(Series { name: name.to_owned(), points })
        });
        Scatter::of(Axis { label, is_share: true }, Axis { label: y.0, is_share: true }, (y.0, x.0), series.collect())
    };
    let labels = ["reduction in assertion coverage (ILP over lines)", "reduction in assertion count (ILP over lines)"];
    let measures = ASSERTION_MEASURES.into_iter().zip(labels);
    measures.flat_map(|(x, label)| [plot(x, label, SIZE_REDUCTION), plot(x, label, LOSS)]).flatten().collect()
}

pub fn samples(subjects: &[Subject]) -> Table {
    let columns = &[
        "project",
        "technique",
        "criterion",
        "suite",
        "tests",
        "size reduction",
        "loss",
        "assertion coverage reduction",
        "assertion count reduction",
    ];
    let mut table = Table::new("reduction_samples", "Each reduction of each random suite", columns);
    for (name, experiment) in
        traced(subjects).flat_map(|(name, all)| all.experiments.iter().map(move |one| (name, one)))
    {
        for (sample, number) in experiment.samples.iter().zip(1..) {
            let counts = [number, sample.losses.tests as u64].map(Cell::Count);
            let shares =
                [SIZE_REDUCTION, LOSS].into_iter().chain(ASSERTION_MEASURES).map(|it| Cell::share(it.1(sample)));
            table.add(names(name, experiment).into_iter().chain(counts).chain(shares));
        }
    }
    table
}

fn traced(subjects: &[Subject]) -> impl Iterator<Item = (&str, &Reductions)> {
    subjects.iter().filter_map(|subject| Some((subject.name.as_str(), subject.reductions.as_ref()?)))
}

fn names(project: &str, experiment: &Experiment) -> [Cell; 3] {
    [project.into(), experiment.technique.name().into(), experiment.criterion.name().into()]
}

fn coverage(subjects: &[Subject]) -> Table {
    let columns = &["project", "tests", "assertions", "assertion coverage"];
    let mut table = Table::new("assertion_coverage", "Traced tests (Chen et al., Table I)", columns);
    for (name, found) in traced(subjects) {
        table.add([name.into(), found.tests.into(), found.assertions.into(), Cell::share(found.assertion_coverage)]);
    }
    table.with_footnote(
        "Only tests that passed and were traced in full, where `coverage` counts all that passed.\n\
         Assertions are those that ran, once for each test; the tables above count those in the source.",
    )
}

fn correlations(subjects: &[Subject]) -> Table {
    let columns = &[
        "reduction in",
        "project",
        "technique",
        "criterion",
        "size rho",
        "size p",
        "size strength",
        "loss rho",
        "loss p",
        "loss strength",
    ];
    let title = "Spearman's correlations with size reduction and with loss (Chen et al., Table II)";
    let mut table = Table::new("reduction_correlations", title, columns);
    for measure in ASSERTION_MEASURES {
        for (name, reductions) in traced(subjects) {
            for experiment in &reductions.experiments {
                let with = |outcome: Measure| correlation_cells(experiment.correlation(measure, outcome));
                let loss = if reductions.has_mutants { with(LOSS) } else { [const { Cell::Missing }; 3] };
                let names = [measure.0.into()].into_iter().chain(names(name, experiment));
                table.add(names.chain(with(SIZE_REDUCTION)).chain(loss));
            }
        }
    }
    table
}

/// A strength that no project has gets no row.
fn strengths(subjects: &[Subject]) -> Table {
    let columns = &[
        "reduction in",
        "technique",
        "strength",
        "size by lines",
        "size by methods",
        "loss by lines",
        "loss by methods",
    ];
    let mut table = Table::new("reduction_strengths", "Projects at each strength (Chen et al., Table III)", columns);
    for (measure, technique) in ASSERTION_MEASURES.into_iter().flat_map(|measure| TECHNIQUES.map(|it| (measure, it))) {
        let of_projects = |outcome: Measure, criterion: Criterion| -> Vec<&str> {
            let experiments = traced(subjects).filter_map(|(_, all)| all.experiment(technique, criterion));
            experiments.filter_map(|it| Some(it.correlation(measure, outcome)?.strength())).collect()
        };
        let found = [SIZE_REDUCTION, LOSS]
            .map(|outcome| [Criterion::Lines, Criterion::Methods].map(|it| of_projects(outcome, it)));
        let found = found.as_flattened();
        for (strength, _) in STRENGTHS.iter().filter(|(strength, _)| found.iter().any(|all| all.contains(strength))) {
            let count =
                |all: &Vec<&str>| (!all.is_empty()).then(|| all.iter().filter(|it| *it == strength).count() as u64);
            let names = [measure.0, technique.name(), strength].map(Cell::from);
            table.add(names.into_iter().chain(found.iter().map(|all| count(all).into())));
        }
    }
    table
}

fn comparison(subjects: &[Subject]) -> Table {
    let columns = &["project", "keep", "kept", "size reduction", "loss", "density"];
    let mut table =
        Table::new("reduction_comparison", "The whole suite under the ILP (Chen et al., Table IV)", columns);
    for (name, reductions) in traced(subjects) {
        for &(keep, losses) in &reductions.comparison {
            let kept = Cell::Count((losses.tests - losses.removed) as u64);
            let density = Cell::number(losses.density().filter(|_| reductions.has_mutants));
            let (size, loss) = (Cell::share(losses.size_reduction()), Cell::share(losses.loss()));
            table.add([name.into(), keep.into(), kept, size, loss, density]);
        }
    }
    table.with_footnote(
        "Of the same tests. `reduce` may keep more: it never removes a test that the trace cannot judge.",
    )
}
