//! Input that is far past what real code needs is skipped by name, and the rest is still analysed.

use crate::support::Scratch;

/// Checks the ledger with extra files, and makes sure that its own finding is still there.
fn check_beside_the_ledger(files: &[(&str, String)]) -> serde_json::Value {
    let project = Scratch::corpus("ledger");
    for (path, text) in files {
        project.write(path, text);
    }
    let report = project.json(&["check"]);
    assert!(
        report["findings"].as_array().unwrap().iter().any(|finding| finding["field"] == "ledger.accounts.Account.fees")
    );
    report
}

fn test_of(body: &str) -> (&'static str, String) {
    let header =
        "import static org.junit.jupiter.api.Assertions.*; class LimitTest { @org.junit.jupiter.api.Test void t() {";
    ("src/test/java/LimitTest.java", format!("{header} {body} }} }}"))
}

fn verdict(report: &serde_json::Value) -> &serde_json::Value {
    &report["tests"].as_array().unwrap().iter().find(|test| test["id"] == "LimitTest#t").unwrap()["verdict"]
}

#[test]
fn huge_and_deeply_nested_files_are_skipped_by_name() {
    let class = |value: String| format!("class Big {{ Object value = {value}; }}");
    for (text, reason) in [
        (class(format!("\"{}\"", "x".repeat(50 << 20))), "MiB"),
        (class(format!("{}1{}", "(".repeat(100_000), ")".repeat(100_000))), "nests deeper"),
        (class(vec!["\"a\""; 20_000].join(" + ")), "nests deeper"),
        (format!("class Big {{\n{}}}", "throws A)".repeat(300_000)), "syntax errors from about line 2"),
    ] {
        let skipped = &check_beside_the_ledger(&[("src/main/java/Big.java", text)])["skipped"];
        assert_eq!(skipped[0]["path"], "src/main/java/Big.java");
        assert!(skipped[0]["reason"].as_str().unwrap().contains(reason), "{skipped}");
    }
}

#[test]
fn nesting_just_within_the_limit_is_followed() {
    let report = check_beside_the_ledger(&[test_of(&format!("assertEquals(1900, {});", vec!["1"; 1_900].join(" + ")))]);
    assert_eq!(verdict(&report), "adequate");
}

#[test]
fn cyclic_inheritance_ends() {
    let cycle = "class A extends B { int x; void set() { x = 1; } } class B extends A { B() { super(); } } class C extends C.D { class D extends C {} }";
    let report = check_beside_the_ledger(&[
        ("src/main/java/A.java", cycle.into()),
        test_of("A a = new A(); a.set(); assertNotNull(new C());"),
    ]);
    assert_eq!(verdict(&report), "unknown");
}

#[test]
fn a_long_call_cycle_and_an_endless_loop_are_unknown_or_harmless() {
    let methods: String = (0..10_000)
        .map(|index| format!("int m{index}() {{ calls++; return m{}(); }}\n", (index + 1) % 10_000))
        .collect();
    let ring = ("src/main/java/Ring.java", format!("class Ring {{ int calls; {methods} }}"));
    let report = check_beside_the_ledger(&[ring, test_of("Ring ring = new Ring(); assertEquals(1, ring.m0());")]);
    assert_eq!(verdict(&report), "unknown");
    let loops =
        format!("int n = 0; {} n++; assertEquals(1, n);", "for (int i = 0; i < 70; i++) while (n >= 0)".repeat(20));
    assert_eq!(verdict(&check_beside_the_ledger(&[test_of(&loops)])), "unknown");
}

#[test]
fn comparisons_that_look_like_type_arguments_are_read() {
    let body = "int Max = 1, a = 2, b = 3; assertEquals(2, java.util.List.of(Max<a, b> Max).size());";
    assert_eq!(verdict(&check_beside_the_ledger(&[test_of(body)])), "adequate");
}

#[test]
fn a_syntax_error_is_on_its_own_line_past_comments_and_imports() {
    let text = "/* One\n two */\npackage a.b;\nimport c.D;\n// Five\nclass Big {\n  int a = ;\n}\n/* never closed.";
    let skipped = &check_beside_the_ledger(&[("src/main/java/Big.java", text.into())])["skipped"];
    assert!(skipped[0]["reason"].as_str().unwrap().starts_with("syntax error on line 7"), "{skipped}");
}
