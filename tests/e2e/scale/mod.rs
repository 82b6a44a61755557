//! Tests of scale.
