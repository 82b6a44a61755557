//! Repeats both papers' measurements.
