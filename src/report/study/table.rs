//! A table of typed cells, and its forms as text, CSV and JSON.

use comfy_table::{CellAlignment, presets};
use serde_json::{Map, Value, json};

use crate::report::check::printable;

pub struct Table {
    /// Its key in JSON, and the name of its CSV file.
    pub name: &'static str,
    title: &'static str,
    /// Why its figures differ from those of another command. Only text shows it.
    footnote: Option<&'static str>,
    /// Headings. With underscores for spaces and in lower case, they are the keys of CSV and JSON.
    columns: &'static [&'static str],
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    Text(String),
    /// A class, field or test, which text shows without its package.
    Name(String),
    /// Text shows only the file's name.
    Path(String),
    Count(u64),
    Number(f64),
    /// A part of 1, which text shows as a percentage.
    Share(f64),
    PValue(f64),
    Missing,
}

impl Table {
    pub fn new(name: &'static str, title: &'static str, columns: &'static [&'static str]) -> Self {
        Self { name, title, footnote: None, columns, rows: Vec::new() }
    }

    pub fn with_footnote(self, footnote: &'static str) -> Self {
        Self { footnote: Some(footnote), ..self }
    }

    pub fn add(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
        debug_assert_eq!(self.rows.last().map(Vec::len), Some(self.columns.len()), "in {}", self.name);
    }

    /// Leaves out the columns that have no values.
    pub fn text(&self) -> String {
        let cells = |column: usize| self.rows.iter().map(move |row| &row[column]);
        let has_values = |&column: &usize| cells(column).any(|cell| *cell != Cell::Missing);
        let shown: Vec<usize> = (0..self.columns.len()).filter(has_values).collect();
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(shown.iter().map(|&column| self.columns[column]));
        table.add_rows(self.rows.iter().map(|row| shown.iter().map(|&column| printable(&row[column].text()))));
        for (drawn, &column) in table.column_iter_mut().zip(&shown) {
            drawn.set_padding((2, 0));
            if !cells(column).any(|cell| matches!(cell, Cell::Text(_) | Cell::Name(_) | Cell::Path(_))) {
                drawn.set_cell_alignment(CellAlignment::Right);
            }
        }
        let footnote = self.footnote.map(|text| format!("  {}\n", text.replace('\n', "\n  "))).unwrap_or_default();
        format!("{}\n{}\n{footnote}", self.title, table.trim_fmt())
    }

    pub fn csv(&self) -> String {
        csv([self.keys()].into_iter().chain(self.rows.iter().map(|row| row.iter().map(Cell::raw).collect())))
    }

    /// A record for each value: the table, the row's number, the column and the value.
    pub fn long_records(&self) -> impl Iterator<Item = Vec<String>> {
        self.rows.iter().zip(1..).flat_map(move |(row, number): (&Vec<Cell>, usize)| {
            let record = move |(key, cell)| vec![self.name.to_owned(), number.to_string(), key, Cell::raw(cell)];
            self.keys().into_iter().zip(row).map(record)
        })
    }

    pub fn json(&self) -> Value {
        let object = |row: &Vec<Cell>| self.keys().into_iter().zip(row.iter().map(Cell::json)).collect::<Map<_, _>>();
        self.rows.iter().map(object).collect()
    }

    fn keys(&self) -> Vec<String> {
        self.columns.iter().map(|heading| heading.to_lowercase().replace(' ', "_")).collect()
    }
}

pub fn csv(records: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in records {
        writer.write_record(record).expect("the records are equally long");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into_owned()
}

impl Cell {
    pub fn share(value: Option<f64>) -> Self {
        value.map_or(Self::Missing, Self::Share)
    }

    pub fn number(value: Option<f64>) -> Self {
        value.map_or(Self::Missing, Self::Number)
    }

    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Name(name) => {
                let class = name.match_indices('.').find(|(dot, _)| name[dot + 1..].starts_with(char::is_uppercase));
                name[class.filter(|_| !name.starts_with(char::is_uppercase)).map_or(0, |(dot, _)| dot + 1)..].to_owned()
            }
            Self::Path(path) => path.rsplit('/').next().unwrap_or_default().to_owned(),
            Self::Count(count) => count.to_string(),
            Self::Share(share) => format!("{:.1}%", share * 100.0),
            Self::PValue(p) if *p < 0.001 => "<0.001".to_owned(),
            Self::Number(value) | Self::PValue(value) => format!("{value:.3}"),
            Self::Missing => "-".to_owned(),
        }
    }

    fn json(&self) -> Value {
        match self {
            Self::Text(text) | Self::Name(text) | Self::Path(text) => json!(text),
            Self::Count(count) => json!(count),
            Self::Number(value) | Self::Share(value) | Self::PValue(value) => json!(value),
            Self::Missing => Value::Null,
        }
    }

    fn raw(&self) -> String {
        match self.json() {
            // A spreadsheet would run such text as a formula.
            Value::String(text) if text.starts_with(['=', '+', '-', '@']) => format!("'{text}"),
            Value::String(text) => text,
            Value::Null => String::new(),
            number => number.to_string(),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}
