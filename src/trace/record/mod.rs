//! Reads what the agent wrote, one file for each JVM, into a [`Trace`](super::Trace).
