//! Tests are found wherever a build file says that they are, and when only their base class shows what they are.

use crate::support::Scratch;

const COUNTER: &str = "package a; public class Counter { int n; public void add() { n++; } int n() { return n; } }";

/// Nothing but its place makes it test code. Were it production code, its assertion would be no oracle.
const HELPER: &str = "package a; class Helper { static void isOne(int n) { if (n != 1) throw new Error(); } }";

const TEST: &str = "package a; import org.junit.Test; public class CounterTest {
    @Test public void adds() { Counter counter = new Counter(); counter.add(); Helper.isOne(counter.n()); } }";

fn assertions_found(build_files: &[(&str, &str)], module: &str, start: &str) -> u64 {
    let project = Scratch::empty();
    project.write(format!("{module}code/a/Counter.java"), COUNTER);
    project.write(format!("{module}checks/a/Helper.java"), HELPER);
    project.write(format!("{module}checks/a/CounterTest.java"), TEST);
    for (path, text) in build_files {
        project.write(path, text);
    }
    let report = project.json(&["check", start]);
    assert_eq!(report["tests"][0]["verdict"], "adequate", "{build_files:?}");
    report["summary"]["assertions"].as_u64().unwrap()
}

fn pom(content: &str) -> String {
    format!("<?xml version='1.0'?>\n<project><artifactId>top</artifactId>{content}</project>")
}

#[test]
fn a_pom_names_its_test_root() {
    let added = "<build><plugins><plugin><executions><execution><goals><goal>add-test-source</goal></goals>
        <configuration><sources><source>checks</source></sources></configuration></execution></executions></plugin></plugins></build>";
    for (content, wanted) in [
        ("<build><!-- <testSourceDirectory>checks</testSourceDirectory> --></build>", 0),
        ("<build><testSourceDirectory>\n${project.basedir}/checks/ </testSourceDirectory></build>", 1),
        (
            "<properties><a>${b}</a><b>checks</b></properties><build><testSourceDirectory>${a}</testSourceDirectory></build>",
            1,
        ),
        ("<properties><a>${a}</a></properties><build><testSourceDirectory>${a}</testSourceDirectory></build>", 0),
        ("<build><sources><source><scope>test</scope><directory>checks</directory></source></sources></build>", 1),
        (&format!("<profiles><profile>{added}</profile></profiles>"), 1),
        ("<build><testSourceDirectory>checks</build>", 0),
    ] {
        assert_eq!(assertions_found(&[("pom.xml", &pom(content))], "", "."), wanted, "{content}");
    }
}

#[test]
fn a_module_has_the_roots_that_its_parent_names() {
    let parent = pom("<build><testSourceDirectory>checks</testSourceDirectory></build>");
    let child = "<project><parent><artifactId>top</artifactId></parent></project>";
    assert_eq!(assertions_found(&[("pom.xml", &parent), ("core/pom.xml", child)], "core/", "."), 1);
    assert_eq!(assertions_found(&[("pom.xml", &parent), ("core/pom.xml", "<project/>")], "core/", "."), 0);
    let script = "subprojects {\n  sourceSets.test.java.srcDirs = ['checks']\n}";
    assert_eq!(assertions_found(&[("build.gradle", script)], "libs/core/", "."), 1);
}

#[test]
fn a_test_root_with_a_build_file_of_its_own_belongs_to_the_build_that_names_it() {
    let outer = pom("<build><testSourceDirectory>checks</testSourceDirectory></build>");
    assert_eq!(assertions_found(&[("pom.xml", &outer), ("checks/build.xml", "<project/>")], "", "checks"), 1);
}

#[test]
fn heirs_of_a_test_base_are_tests_though_they_import_no_framework() {
    let project = Scratch::empty();
    project.write(
        "src/a/Base.java",
        "package a; import junit.framework.*; public abstract class Base extends TestCase {}",
    );
    project.write("src/a/Middle.java", "package a; public abstract class Middle extends Base {}");
    project.write(
        "src/b/Heir.java",
        "package b; import a.*; public class Heir extends Middle { public void testIt() {} }",
    );
    project.write("src/c/Base.java", "package c; public class Base {}");
    project.write("src/c/Other.java", "package c; class Other extends Base { @Test public void testIt() {} }");
    let report = project.json(&["check"]);
    assert_eq!((&report["tests"][0]["id"], &report["summary"]["tests"]), (&"b.Heir#testIt".into(), &1.into()));
}

#[test]
fn a_package_with_the_name_of_a_test_root_is_still_production_code() {
    let project = Scratch::empty();
    project.write("build.gradle", "subprojects { sourceSets { main.java.srcDir 'code'; test.java.srcDir 'checks' } }");
    let test = "package a; class T { @org.junit.Test public void adds() { Counter c = new Counter(); c.add(); assert c != null; } }";
    project.write("core/checks/a/T.java", test.replace("package a;", "package a; import a.checks.*;"));
    project.write(
        "core/code/a/checks/Counter.java",
        COUNTER.replace("package a;", "package a.checks;").replace("int n()", "public int n()"),
    );
    assert_eq!(project.json(&["check"])["findings"][0]["field"], "a.checks.Counter.n");
    // A test in another language may check it.
    project.write("core/checks/a/Counting.kt", "val counter = Counter()");
    assert_eq!(project.json(&["check"])["findings"], serde_json::json!([]));
}
