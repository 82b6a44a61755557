//! `study` from source alone.

use serde_json::{Value, json};

use super::{assert_refused, pit_report, with_coverage};
use crate::support::Scratch;

/// Adds `shop.NAME`, whose `set` writes each of its `fields` on line 4 and on, and two tests of it. Only `inadequate`
/// of them leave the first field unchecked.
fn add_class(scratch: &Scratch, name: &str, fields: usize, inadequate: usize) {
    let each = |text: &str, from: usize| (from..fields).map(|n| text.replace('#', &n.to_string())).collect::<String>();
    let (members, writes) = (each("private int f#; public int getF#() { return f#; } ", 0), each("f# = n;\n", 0));
    let class = format!("package shop;\npublic class {name} {{ {members}\npublic void set(int n) {{\n{writes}}} }}");
    let test = |number: usize| {
        let assertions = each("assertEquals(7, it.getF#());", usize::from(number < inadequate));
        format!("@Test void sets{number}() {{ {name} it = new {name}(); it.set(7); {assertions} }}\n")
    };
    let imports = "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;";
    let tests = format!("package shop; {imports}\nclass {name}Test {{\n{}{}}}", test(0), test(1));
    scratch.write(format!("src/main/java/shop/{name}.java"), class);
    scratch.write(format!("src/test/java/shop/{name}Test.java"), tests);
}

fn shop() -> Scratch {
    let scratch = Scratch::empty();
    for (name, fields, inadequate) in [("Bag", 2, 0), ("Cart", 3, 1), ("Till", 5, 2)] {
        add_class(&scratch, name, fields, inadequate);
    }
    scratch
}

pub fn column(study: &Value, table: &str, column: &str) -> Value {
    study["tables"][table].as_array().unwrap().iter().map(|row| row[column].clone()).collect()
}

#[test]
fn rates_and_metrics_by_class_and_package() {
    let study = shop().json(&["study"]);
    assert_eq!(column(&study, "classes", "class_under_test"), json!(["shop.Bag", "shop.Cart", "shop.Till"]));
    assert_eq!(column(&study, "classes", "ia_rate"), json!([0.0, 0.5, 1.0]));
    assert_eq!(column(&study, "classes", "nff"), json!([2, 3, 5]));
    assert_eq!(column(&study, "classes", "wmpc"), json!([3, 4, 6]));
    assert_eq!(column(&study, "classes", "test_wmpc"), json!([2, 2, 2]));
    for (name, value) in [("package", json!("shop")), ("tests", json!(6)), ("assertions", json!(17)), ("ia", json!(3))]
    {
        assert_eq!(column(&study, "packages", name), json!([value]));
    }
}

#[test]
fn correlations_have_p_values_or_say_that_data_is_lacking() {
    let scratch = shop();
    let rows = &scratch.json(&["study"])["tables"]["class_correlations"];
    assert_eq!((&rows[0]["x"], &rows[0]["y"]), (&json!("IA rate"), &json!("NFF")));
    assert_eq!(format!("{:.4} {:.4}", rows[0]["r"].as_f64().unwrap(), rows[0]["p"].as_f64().unwrap()), "0.9820 0.1210");
    assert_eq!((&rows[2]["r"], &rows[2]["strength"]), (&Value::Null, &json!("not enough data")));

    let one_class = scratch.run(&["study", "src/test/java/shop/CartTest.java"]);
    assert_eq!(one_class.stdout.matches("not enough data").count(), 6);
    assert!(!one_class.stdout.contains("NaN"));
    assert!(one_class.stderr.contains("`assertgap trace` would sharpen"), "{}", one_class.stderr);
}

#[test]
fn complexity_counts_each_decision_and_no_generated_member() {
    let scratch = shop();
    scratch.write(
        "src/main/java/shop/Bag.java",
        "package shop; @lombok.Getter public class Bag {
            static int made; final int size = made > 0 ? 1 : 2; int f0, f1;
            interface Limits { int MOST = 9; void none(); } enum Kind { A, B } record Pair(int a, int b) {}
            Bag() {}
            void set(int n) {
                if (n > 0 && n < 9 || n == 20) for (int i = 0; i < n; i++) while (f0 > 0) f0--;
                switch (n) { case 1, 2 -> f0++; case 3 -> f1++; default -> {} }
                try { new Thread() { int runs; public void run() {} }.start(); } catch (Error e) {} finally {}
            } }",
    );
    let bag = &scratch.json(&["study"])["tables"]["classes"][0];
    assert_eq!((&bag["nff"], &bag["wmpc"]), (&json!(4), &json!(13)));
}

#[test]
fn pairing_prefers_the_same_package_and_never_guesses() {
    let scratch = shop();
    let test = |package, name| format!("package {package}; class {name} {{ @org.junit.Test public void runs() {{}} }}");
    scratch.write("src/main/java/bank/Cart.java", "package bank; class Cart {}");
    for (package, name) in [("bank", "CartIT"), ("other", "CartTest"), ("other", "FlowTest"), ("other", "TestBag")] {
        scratch.write(format!("src/test/java/{package}/{name}.java"), test(package, name));
    }
    let paired = json!(["bank.Cart", null, null, "shop.Bag", "shop.Bag", "shop.Cart", "shop.Till"]);
    assert_eq!(column(&scratch.json(&["study"]), "classes", "class_under_test"), paired);
}

#[test]
fn live_mutants_trace_back_to_the_test_that_lacks_an_assertion() {
    let (scratch, till, bag) = (shop(), &["shop.TillTest#sets0"][..], &["shop.BagTest#sets0"][..]);
    let mutants = [
        ("shop.Till", 4, &[][..], till),
        ("shop.Till", 2, &[], till),
        ("shop.Till", 5, till, &[]),
        ("shop.Bag", 4, &[], bag),
    ];
    let study = scratch.write("pit.xml", pit_report(&mutants)).json(&["study", "--mutations", "pit.xml"]);
    for (name, count) in [("mutants", 4), ("live", 3), ("run_by_an_ia_test", 2), ("at_an_unchecked_write", 1)] {
        assert_eq!(column(&study, "live_mutants", name), json!([count]), "{name}");
    }
    for (name, value) in [("field", "shop.Till.f0"), ("test", "shop.TillTest#sets0"), ("mutation", "changed <it>")] {
        assert_eq!(column(&study, "traced_mutants", name), json!([value]));
    }
}

#[test]
fn several_projects_pool_their_classes() {
    let (first, second) = (shop(), shop());
    let study = first.json(&["study", ".", second.root().to_str().unwrap()]);
    assert_eq!(column(&study, "projects", "tests"), json!([6, 6]));
    assert_eq!(study["tables"]["class_correlations"][0]["classes"], 6);
}

#[test]
fn files_and_plots_keep_a_name_as_text() {
    let (scratch, original) = (Scratch::empty(), shop());
    let name = "=a&b,'c'";
    std::fs::create_dir(scratch.root().join(name)).unwrap();
    std::fs::rename(original.root().join("src"), scratch.root().join(name).join("src")).unwrap();
    let run = scratch.run(&["study", name, "--out", "out", "--format", "csv"]);
    assert!(run.stdout.starts_with("table,row,column,value\n"), "{run:#?}");
    assert!(run.stdout.contains("\nprojects,1,ia_rate,0.5\n"));
    let heading = "project,tests,assertions,ia,unknown,ia_rate,by_the_letter";
    assert_eq!(scratch.read("out/projects.csv"), format!("{heading}\n\"'{name}\",6,17,3,0,0.5,0.5\n"));
    let plot = scratch.read("out/ia_rate_against_nff.svg");
    assert_eq!(plot.matches("<circle").count(), 3);
    assert!(plot.contains("=a&amp;b,&apos;c&apos;"));
}

#[test]
fn imported_coverage_leaves_out_the_study_of_reduction() {
    let scratch = shop();
    scratch.write("coverage.json", with_coverage(&[("shop.CartTest#sets0", 1.0, "4")]).read("coverage.json"));
    let run = scratch.run(&["study", "--trace", "coverage.json"]);
    assert!(run.stdout.contains("by class") && !run.stdout.contains("Table IV"), "{run:#?}");
    assert!(run.stderr.contains("no checked data") && run.stderr.contains("`assertgap trace`"));
}

#[test]
fn bad_input() {
    let scratch = shop();
    scratch.write("pit.xml", pit_report(&[("bank.Loan", 4, &["bank.LoanTest#pays"], &[])]));
    assert_refused(&scratch.run(&["study", "--mutations", "pit.xml"]), &["from other code", "pitest-maven"]);
    assert_refused(&scratch.run(&["study", ".", ".", "--mutations", "pit.xml"]), &["1 PIT report for 2 projects"]);
    assert_refused(&scratch.run(&["study", ".", ".", "--trace", "x"]), &["one project"]);
    assert_refused(&scratch.run(&["study", "--suites", "0"]), &["--suites"]);
    assert_refused(&Scratch::empty().run(&["study"]), &["no tests found"]);
}
