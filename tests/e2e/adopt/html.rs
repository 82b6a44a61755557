//! The reports that show a trace: the page, in a real browser, and the comment's coverage.

use std::process::Command;

use super::formats::hostile_shop;
use super::shop::*;
use crate::support::{Scratch, repository};

fn browse(scratch: &Scratch, scenario: &str) {
    assert_eq!(scratch.run(&["check", "--format", "html", "--output", "report.html"]).status, 1);
    let script = repository().join("tests/e2e/adopt/browse.py");
    succeed(Command::new("python3").arg(script).arg(scenario).arg(scratch.root().join("report.html")));
}

#[test]
fn hostile_text_stays_text_in_the_page() {
    browse(&hostile_shop(), "hostile");
}

#[test]
fn a_trace_colours_the_page_and_measures_the_changed_lines() {
    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    scratch.write("pom.xml", Scratch::corpus("ledger").read("pom.xml")).write(".gitignore", "target/");
    let scratch = committed(scratch);
    edit(&scratch, CART_PATH, "count += 1;", "count++;\n        last = price;");
    let members = "private int total, last;\n    public int getLast() { return last; }";
    edit(&scratch, CART_PATH, "private int total;", members);
    succeed(&mut scratch.command(&["trace"]));
    browse(&scratch, "traced");

    assert_eq!(findings(&scratch, &["--diff", "main"]), ["unchecked-state adds last"]);
    let comment = || scratch.run(&["check", "--diff", "main", "--format", "markdown"]).stdout;
    let parts = ["| `Cart.java` | 1 of 3 | [10](", "Cart.java#L10) | [6](", "Cart.java#L6) |"];
    assert!(parts.iter().all(|part| comment().contains(part)), "{}", comment());
    edit(&scratch, CART_PATH, "count++;", "count += 2;");
    assert!(comment().contains("Not measured: 1 file changed since the trace."), "{}", comment());
}
