//! Checked coverage as LCOV: a line counts as hit when it is checked.

use crate::metrics::coverage::{Coverage, FileCoverage};

pub fn render(coverage: &Coverage) -> String {
    coverage.files.iter().map(record).collect()
}

fn record(file: &FileCoverage) -> String {
    let lines: String =
        file.lines.iter().map(|line| format!("DA:{},{}\n", line.number, u8::from(line.checked))).collect();
    let counts = file.counts();
    format!("TN:\nSF:{}\n{lines}LF:{}\nLH:{}\nend_of_record\n", file.path, counts.executable, counts.checked)
}
