//! The formats of `study`. Every format holds the same tables.

mod adequacy;
mod reductions;
mod scatter;
pub mod table;

use serde_json::{Map, json};

pub use adequacy::plots as adequacy_plots;
use table::{Cell, Table};

use crate::study::Subject;
use crate::study::statistics::Correlation;

pub fn terminal(subjects: &[Subject]) -> String {
    let tables = tables(subjects);
    tables.iter().filter(|table| !table.rows.is_empty()).map(Table::text).collect::<Vec<_>>().join("\n")
}

pub fn json(subjects: &[Subject]) -> String {
    let tables: Map<_, _> = tables(subjects).iter().map(|table| (table.name.to_owned(), table.json())).collect();
    format!("{:#}\n", json!({"version": 1, "tables": tables}))
}

/// Tables of different shapes can share one CSV only with a record for each value.
pub fn csv(subjects: &[Subject]) -> String {
    let heading = ["table", "row", "column", "value"].map(String::from).to_vec();
    table::csv([heading].into_iter().chain(tables(subjects).iter().flat_map(Table::long_records)))
}

/// The name and content of a CSV file for each table and for the samples, and of an SVG file for each plot.
pub fn files(subjects: &[Subject]) -> Vec<(String, String)> {
    let tables = tables(subjects).into_iter().chain([reductions::samples(subjects)]);
    let tables =
        tables.filter(|table| !table.rows.is_empty()).map(|table| (format!("{}.csv", table.name), table.csv()));
    let plots = adequacy_plots(subjects).into_iter().chain(reductions::plots(subjects));
    tables.chain(plots.map(|plot| (format!("{}.svg", plot.name), plot.svg()))).collect()
}

fn tables(subjects: &[Subject]) -> Vec<Table> {
    adequacy::tables(subjects).into_iter().chain(reductions::tables(subjects)).collect()
}

/// The coefficient, its p-value and its strength.
fn correlation_cells(correlation: Option<Correlation>) -> [Cell; 3] {
    match correlation {
        Some(found) => [Cell::Number(found.coefficient), Cell::PValue(found.p_value), found.strength().into()],
        None => [Cell::Missing, Cell::Missing, "not enough data".into()],
    }
}
