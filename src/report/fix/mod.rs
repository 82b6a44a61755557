//! The formats of a fix report.
