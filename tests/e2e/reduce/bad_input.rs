//! Each kind of bad input gets a message with the command that mends it.

use super::{assert_refused, pit_report, reduce_lines, with_coverage};
use crate::support::Scratch;

fn small() -> Scratch {
    with_coverage(&[("shop.CartTest#adds", 2.0, "1-3"), ("shop.CartTest#clears", 1.0, "3")])
}

#[test]
fn no_trace() {
    assert_refused(&Scratch::empty().run(&["reduce"]), &["there is no trace", "`assertgap trace`"]);
}

#[test]
fn coverage_with_no_checked_data() {
    for keep in [&[][..], &["--keep", "lines,checked"], &["--keep", "methods"]] {
        let run = small().run(&[&["reduce", "--trace", "coverage.json"], keep].concat());
        assert_refused(&run, &["no checked data", "`assertgap trace`", "`--keep lines`"]);
    }
}

#[test]
fn coverage_with_no_passing_test_or_no_times() {
    assert_refused(&reduce_lines(&with_coverage(&[("a.T#fails", 1.0, "1")]), &[]), &["passed", "`assertgap trace`"]);
    let untimed = with_coverage(&[("a.T#a", 0.0, "1")]);
    assert_refused(&reduce_lines(&untimed, &["--minimize", "time"]), &["how long", "`--minimize tests`"]);
}

#[test]
fn an_unknown_test_name() {
    for name in ["shop.CartTest#add", "Cart", "", "[{\\"] {
        assert_refused(
            &reduce_lines(&small(), &["--always", name]),
            &["no test in the trace matches", "--format list"],
        );
    }
}

#[test]
fn reports_that_cannot_be_used() {
    let good = pit_report(&[("shop.Cart", 1, &["shop.CartTest#adds"], &[])]);
    for (report, cause) in [
        (good.replace("killingTests", "killingTest"), "lacks the full matrix"),
        (good.replace("CartTest", "BankTest"), "from other code: 1 of its 1 tests are unknown here"),
        (good.replace("</mutations>", ""), "ends before"),
        (good.replace(">1</lineNumber", ">one</lineNumber"), "cannot read"),
        (good[..good.len() / 2].to_owned(), "cannot read"),
        ("<mutations/>".to_owned(), "has no mutants"),
        ("<report></report>".to_owned(), "not a PIT report"),
        ("Cart.java,shop.Cart,KILLED".to_owned(), "not a PIT report"),
        (String::new(), "not a PIT report"),
    ] {
        let run = reduce_lines(small().write("pit.xml", report), &["--mutations", "pit.xml"]);
        assert_refused(&run, &[cause, "-DfullMutationMatrix=true"]);
    }
    assert_refused(&reduce_lines(&small(), &["--mutations", "gone.xml"]), &["cannot read gone.xml", "pitest-maven"]);
}

#[test]
fn flags_that_cannot_be_met() {
    for (flags, phrase) in [
        (&["--budget", "1", "--always", "*#adds"][..], "`--budget 2` or more"),
        (&["--budget", "1ms"], "no test that meets a requirement fits"),
        (&["--budget", "soon"], "such as 60"),
        (&["--time-limit", "1e300"], "at most a year"),
        (&["--algorithm", "hgs", "--minimize", "time"], "`--algorithm ilp`"),
        (&["--weight", "0.5"], "--mutations"),
        (&["--weight", "2", "--mutations", "pit.xml"], "from 0 to 1"),
        (&["--keep", "everything"], "possible values"),
    ] {
        assert_refused(&reduce_lines(&small(), flags), &[phrase]);
    }
}
