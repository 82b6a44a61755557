//! LCOV, where a `TN:` line names the test of the records that follow it.

use super::{Tables, line_number};
use crate::error::{Context, Error, Result};
use crate::trace::{Origin, TestTrace, Trace};

const UNNAMED: &str = "(all tests)";

pub fn read(mut tables: Tables, text: &str) -> Result<Trace> {
    let (mut name, mut file) = (UNNAMED, None);
    for (index, line) in text.lines().enumerate() {
        match line.trim().split_once(':') {
            Some(("TN", test)) => name = if test.is_empty() { UNNAMED } else { test },
            Some(("SF", path)) => {
                file = Some(tables.file(path));
                if tables.trace.tests.last().is_none_or(|test| test.id != name) {
                    tables.trace.tests.push(TestTrace { id: name.to_owned(), ..TestTrace::default() });
                }
            }
            Some(("DA", data)) => add_line(&mut tables, file, data).context(|| format!("line {}", index + 1))?,
            _ if line.trim() == "end_of_record" => file = None,
            _ => {}
        }
    }
    match file {
        Some(_) => Err(Error::new("it is truncated: the last record has no `end_of_record`")),
        None => Ok(Trace { origin: Origin::Lcov, ..tables.trace }),
    }
}

fn add_line(tables: &mut Tables, file: Option<u32>, data: &str) -> Result<()> {
    let file = file.ok_or_else(|| Error::new("`DA:` comes before any `SF:`"))?;
    let mut fields = data.split(',');
    let line = tables.line(file, line_number(fields.next().unwrap_or_default())?);
    let count = fields.next().and_then(|count| count.trim().parse::<f64>().ok());
    if count.ok_or_else(|| Error::new(format!("`DA:{data}` has no count")))? > 0.0 {
        tables.trace.tests.last_mut().expect("added with the file").covered.insert(line);
    }
    Ok(())
}
