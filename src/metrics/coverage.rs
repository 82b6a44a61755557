//! Covered, checked and blind lines, and state coverage.
