//! Silencing findings in the source.

use super::shop::*;

const GAP: &str = "unchecked-state adds total";

fn weak_shop_with(path: &str, old: &str, new: &str) -> Vec<String> {
    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    edit(&scratch, path, old, new);
    findings(&scratch, &[])
}

#[test]
fn each_spelling_silences_its_rule() {
    for (path, old, new) in [
        (TEST_PATH, "cart.add(5);", "cart.add(5); // assertgap:ignore unchecked-state: the export checks it"),
        (TEST_PATH, "cart.add(5);", "/* assertgap:ignore */\r\n cart\n.add(5);"),
        (TEST_PATH, "@Test", "// assertgap:ignore unchecked-state\n@Test"),
        (TEST_PATH, "void adds() {", "void adds() { // assertgap:ignore on purpose"),
        (TEST_PATH, "@Test", "@Test @SuppressWarnings({\"unused\", \"assertgap:unchecked-state\"})"),
        (TEST_PATH, "class", "@java.lang.SuppressWarnings(value = \"assertgap\") class"),
        (CART_PATH, "total += price;", "total += price; // assertgap:ignore unchecked-state"),
    ] {
        assert_eq!(weak_shop_with(path, old, new), [""; 0], "{new}");
    }
}

#[test]
fn lookalikes_silence_nothing() {
    for (old, new) in [
        ("cart.add(5);", "String s = \"// assertgap:ignore\"; cart.add(5);"),
        ("cart.add(5);", "cart.add(5); // NOSONAR"),
        ("@Test", "@Test @SuppressWarnings(\"java:S2699\")"),
    ] {
        assert_eq!(weak_shop_with(TEST_PATH, old, new), [GAP], "{new}");
    }
}

#[test]
fn other_tools_names_for_a_test_without_assertions_are_honoured() {
    let annotated = |name| format!("@SuppressWarnings(\"{name}\") void idles() {{");
    let names = ["java:S2699", "squid:S2699", "PMD.JUnitTestsShouldIncludeAssert", "PMD.UnitTestShouldIncludeAssert"];
    for head in names.map(annotated).into_iter().chain(["void idles() { // NOPMD".to_owned()]) {
        let scratch = shop(&[("adds", CHECKS_BOTH), ("idles", ""), ("sleeps", "")]);
        edit(&scratch, TEST_PATH, "void idles() {", &head);
        assert_eq!(findings(&scratch, &[]), ["no-assertion sleeps"], "{head}");
        assert!(scratch.run(&["check"]).stdout.contains("1 suppressed"));
    }
}

#[test]
fn an_unused_or_misspelt_suppression_is_reported() {
    for comment in ["new Cart(); // assertgap:ignore", "new Cart(); // assertgap:ignore uncheked-state"] {
        assert_eq!(weak_shop_with(TEST_PATH, "new Cart();", comment), [GAP, "unused-suppression adds"], "{comment}");
    }
    let both = "cart.add(5); // assertgap:ignore no-assertion, unchecked-state";
    assert_eq!(weak_shop_with(TEST_PATH, "cart.add(5);", both), ["unused-suppression adds"]);
}

#[test]
fn a_suppression_that_only_strict_needs_is_not_unused() {
    let scratch = shop(&[("adds", CHECKS_COUNT), ("totals", CHECKS_BOTH)]);
    edit(&scratch, TEST_PATH, "void adds() {", "void adds() { // assertgap:ignore unchecked-state");
    assert_clean(&scratch, &[]);
    assert_clean(&scratch, &["--strict"]);
}
