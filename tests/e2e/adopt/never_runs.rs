//! `test-never-runs`: the tests that a framework or a build passes over, and those that only look so.

use super::shop::*;
use crate::support::Scratch;

const BODY: &str = "() { org.junit.Assert.assertEquals(0, new Cart().getCount()); }";
const JUPITER: &str = "@org.junit.jupiter.api.Test";
const JUNIT_4: &str = "@org.junit.Test public";

/// In `code`, `@5` and `@4` mark tests, and `…` is a method's parameters and body.
fn with_class(scratch: &Scratch, name: &str, code: &str) {
    let code = code.replace("@5", JUPITER).replace("@4", JUNIT_4).replace('…', BODY);
    scratch.write(
        format!("src/test/java/shop/{name}.java"),
        format!("package shop; import org.junit.jupiter.api.*;\n{code}"),
    );
}

fn dormant(scratch: &Scratch, options: &[&str]) -> Vec<String> {
    findings(scratch, options)
        .iter()
        .filter_map(|found| Some(found.strip_prefix("test-never-runs ")?.to_owned()))
        .collect()
}

fn pom(parent: &str, dependencies: &[&str], surefire: &str) -> String {
    let dependency = |name: &&str| {
        let (group, artifact) = name.split_once(':').unwrap();
        format!(
            "<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId><scope>test</scope></dependency>"
        )
    };
    format!(
        "<project>{parent}<dependencies>{}</dependencies><build><plugins><plugin>\
        <artifactId>maven-surefire-plugin</artifactId>{surefire}</plugin></plugins></build></project>",
        dependencies.iter().map(dependency).collect::<String>()
    )
}

fn parent(artifact: &str, version: &str) -> String {
    format!("<parent><artifactId>{artifact}</artifactId><version>{version}</version></parent>")
}

#[test]
fn what_the_framework_passes_over_is_named_and_what_is_meant_is_not() {
    let scratch = shop(&[("adds", CHECKS_BOTH)]);
    with_class(
        &scratch,
        "Contract",
        "abstract class Contract { @5 void lost… @5 void kept… @5 void waived… void hook… }",
    );
    let members = "
        @5 void runs() { check(); } void check… @Override void hook… private void testPrivateHelper…
        @Override void lost… @5 @Override void kept… @Override void waived() {}
        @5 private void hidden… @5 static void shared… @5 int valued() { return 1; } @5 @Disabled private void off…
        void testForgotten… void oddlyNamed…
        // @Test
        void testPaused…
        class Inner { @5 void inner… @Nested class Deep { @5 void deep… } }
        class Base { @5 void inherited… } @Nested class Heir extends Base {}
        @Nested private class Shut { @5 void shut… } abstract static class Unused { @5 void orphaned… }
        @com.example.Context class Marked { @5 void marked… }";
    with_class(&scratch, "SlipsTest", &format!("class SlipsTest extends Contract {{ {members} }}"));
    with_class(
        &scratch,
        "OldTest",
        "public class OldTest extends junit.framework.TestCase { @4 void misnamed… @4 void testNamed… }",
    );
    let sure = ["deep", "hidden", "inner", "lost", "misnamed", "shared", "shut", "testForgotten", "valued"];
    assert_eq!(dormant(&scratch, &[]), sure);
    let mut more = dormant(&scratch, &["--strict"]);
    more.retain(|name| !sure.contains(&name.as_str()));
    assert_eq!(more, ["oddlyNamed", "orphaned", "testPaused"]);
}

#[test]
fn an_engine_is_called_missing_only_where_the_build_files_settle_it() {
    let scratch = Scratch::empty();
    scratch.write(CART_PATH, CART);
    with_class(&scratch, "NewTest", "class NewTest { @5 void five… }");
    with_class(&scratch, "OldTest", "public class OldTest { @4 void four… }");
    let (both, modern) = (["org.junit.jupiter:junit-jupiter", "junit:junit"], "<version>3.5.2</version>");
    let (starter, boot) = (["org.springframework.boot:spring-boot-starter-test"], "spring-boot-starter-parent");
    let poms: [(String, &[&str]); 10] = [
        (pom("", &both, modern), &["four"]),
        (pom(&parent(boot, "3.3.0"), &starter, ""), &["four"]),
        (pom("", &both, "<version>2.20</version>"), &["five"]),
        (pom(&parent(boot, "2.3.0"), &starter, ""), &[]),
        (pom(&parent("corporate", "1"), &both, modern), &[]),
        (pom("", &both, ""), &[]),
        (pom("", &both, "<version>3.6.0</version>"), &[]),
        (pom("", &["org.junit.jupiter:junit-jupiter-api", both[1]], modern), &[]),
        (pom("", &[both[0], "org.junit.vintage:junit-vintage-engine"], modern), &[]),
        (pom("", &[both[0], "com.example:test-kit"], modern), &[]),
    ];
    for (text, expected) in poms {
        assert_eq!(dormant(scratch.write("pom.xml", &text), &[]), expected, "{text}");
    }
    with_class(&scratch, "OldTest", "class OldTest { @4 void four… }");
    scratch.write("pom.xml", pom("", &[both[0], "org.junit.vintage:junit-vintage-engine"], modern));
    assert_eq!(dormant(&scratch, &[]), ["four"]);
    std::fs::remove_file(scratch.root().join("pom.xml")).unwrap();
    let plain = "plugins { id 'java' }\ndependencies { testImplementation 'org.junit.jupiter:junit-jupiter:5.11.4' }\n";
    let scripts: [(&str, &[&str]); 5] = [
        ("", &["five"]),
        ("test { useJUnitPlatform() }", &["four"]),
        ("test { useJUnitPlatform() }\ndependencies { testRuntimeOnly 'org.junit.vintage:junit-vintage-engine' }", &[]),
        ("apply from: 'testing.gradle'", &[]),
        ("apply plugin: 'com.example.conventions'", &[]),
    ];
    for (more, expected) in scripts {
        assert_eq!(dormant(scratch.write("build.gradle", format!("{plain}{more}")), &[]), expected, "{more}");
    }
}

#[test]
fn a_class_that_surefire_does_not_find_is_named_unless_something_else_runs_it() {
    let scratch = shop(&[("adds", CHECKS_BOTH)]);
    for (class, test) in
        [("CartSpec", "spec"), ("CartTests", "plural"), ("CartIT", "later"), ("CartBenchmark", "timed")]
    {
        with_class(&scratch, class, &format!("class {class} {{ @5 void {test}… }}"));
    }
    with_class(&scratch, "OuterTest", "class OuterTest { static class Part { @5 void part… } }");
    assert_eq!(dormant(&scratch, &[]), ["part", "spec"]);
    let with = |configuration: &str| {
        dormant(scratch.write("pom.xml", pom("", &[], &format!("<configuration>{configuration}</configuration>"))), &[])
    };
    assert_eq!(
        with("<includes><include>**/*Test.java</include><include>*Spec</include></includes>"),
        ["part", "plural"]
    );
    assert_eq!(with("<excludes><exclude>**/*Spec.java</exclude></excludes>"), [""; 0]);
    assert_eq!(with("<suiteXmlFiles><suiteXmlFile>all.xml</suiteXmlFile></suiteXmlFiles>"), [""; 0]);
    with_class(&scratch, "AllTest", "@Suite @SelectClasses({CartSpec.class, OuterTest.Part.class}) class AllTest {}");
    assert_eq!(with(""), [""; 0]);
}

#[test]
fn a_test_that_never_runs_closes_no_gap() {
    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    scratch.write("src/test/java/shop/Totals.java", tests("Totals", &[("totals", CHECKS_BOTH)]));
    assert_eq!(findings(&scratch, &[]), ["test-never-runs totals", "unchecked-state adds total"]);
}
