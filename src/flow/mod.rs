//! Follows each test from its calls, through writes and observers, to its assertions.
