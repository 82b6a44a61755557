//! The formats of a reduction report.
