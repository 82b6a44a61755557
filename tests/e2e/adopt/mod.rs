//! Tests of adopt.
