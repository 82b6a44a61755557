//! The formats of a study report.
