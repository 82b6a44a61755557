//! Checked coverage as LCOV: a line counts as hit when it is checked.

use crate::metrics::coverage::{Coverage, FileCoverage};
use crate::report::check::printable;

pub fn render(coverage: &Coverage) -> String {
    coverage.files.iter().map(record).collect()
}

fn record(file: &FileCoverage) -> String {
    let lines: String =
        file.lines.iter().map(|line| format!("DA:{},{}\n", line.number, u8::from(line.checked))).collect();
    let counts = file.counts();
    let path = printable(&file.path);
    format!("TN:\nSF:{path}\n{lines}LF:{}\nLH:{}\nend_of_record\n", counts.executable, counts.checked)
}
