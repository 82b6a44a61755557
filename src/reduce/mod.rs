//! Picks a small set of tests that meets every requirement.
