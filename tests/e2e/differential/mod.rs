//! Asks a real JVM whether each finding is right: the tests must still pass without the statement that it is about.

mod cases;
mod generated;
mod grammar;
mod program;
mod referee;
