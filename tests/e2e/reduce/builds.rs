//! Real Maven and Gradle run exactly the kept tests, given the filters that `reduce` prints.

use std::collections::BTreeSet;
use std::process::Command;

use super::{Covered, reduce_lines, with_coverage};
use crate::support::{Run, Scratch};

const KEPT: [&str; 12] = [
    "jupiter.ChildTest#inherited",
    "jupiter.PlainTest#adds",
    "jupiter.PlainTest#each",
    "jupiter.PlainTest$Inner#nested",
    "jupiter.PlainTest$Inner$Deep#deep",
    "jupiter.ShellTest$Only#größe",
    "jupiter.VintageTest#row",
    "junit4.OldTest#testOne",
    "junit4.PlainTest#adds",
    "junit4.RowsTest#row",
    "testng.PlainTest#adds",
    "testng.PlainTest#each",
];

/// Each has a name that a careless pattern would confuse with a kept test's.
const REMOVED: [&str; 14] = [
    "jupiter.ChildTest#own",
    "jupiter.OtherChildTest#inherited",
    "jupiter.PlainTest#addsMore",
    "jupiter.PlainTest#eachMore",
    "jupiter.PlainTest#nested",
    "jupiter.PlainTest$Inner#adds",
    "jupiter.ShellTest#outer",
    "jupiter.VintageTest#rowMore",
    "junit4.OldTest#testOneMore",
    "junit4.PlainTest#addsMore",
    "junit4.RowsTest#rowMore",
    "testng.PlainTest#addsMore",
    "testng.PlainTest#eachMore",
    "unused.PlainTest#adds",
];

const JUPITER: &str = "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*;
    import org.junit.jupiter.params.provider.*;";
const JUNIT4: &str = "import org.junit.*; import org.junit.runner.*; import org.junit.runners.*;";
const ROWS: &str = r#"@RunWith(Parameterized.class) public class NAME {
    @Parameterized.Parameters(name = "{index}: n={0}") public static Object[] rows() { return new Object[] {1, 2}; }
    @Parameterized.Parameter public int n;
    @Test public void row() RAN @Test public void rowMore() RAN }"#;
const PLAIN: &str = "public class NAME { @Test public void adds() RAN @Test public void addsMore() RAN }";

/// The class, its imports and its text.
const CLASSES: [(&str, &str, &str); 11] = [
    (
        "jupiter.PlainTest",
        JUPITER,
        "class NAME { @Test void adds() RAN @Test void addsMore() RAN @Test void nested() RAN
            @ParameterizedTest @ValueSource(ints = {1, 2}) void each(int n) RAN
            @ParameterizedTest @ValueSource(ints = {1, 2}) void eachMore(int n) RAN
            @Nested class Inner { @Test void adds() RAN @Test void nested() RAN
                @Nested class Deep { @RepeatedTest(2) void deep() RAN } } }",
    ),
    (
        "jupiter.ShellTest",
        JUPITER,
        "class NAME { @Test void outer() RAN @Nested class Only { @Test void größe() RAN } }",
    ),
    ("jupiter.Base", JUPITER, "abstract class NAME { @Test void inherited() RAN }"),
    ("jupiter.ChildTest", JUPITER, "class NAME extends Base { @Test void own() RAN }"),
    ("jupiter.OtherChildTest", JUPITER, "class NAME extends Base {}"),
    ("jupiter.VintageTest", JUNIT4, ROWS),
    ("junit4.RowsTest", JUNIT4, ROWS),
    ("junit4.PlainTest", JUNIT4, PLAIN),
    (
        "junit4.OldTest",
        "import junit.framework.TestCase;",
        "public class NAME extends TestCase { public void testOne() RAN public void testOneMore() RAN }",
    ),
    (
        "testng.PlainTest",
        "import org.testng.annotations.*;",
        r#"public class NAME { @Test public void adds() RAN @Test public void addsMore() RAN
            @DataProvider public Object[][] rows() { return new Object[][] {{1}, {2}}; }
            @Test(dataProvider = "rows") public void each(int n) RAN
            @Test(dataProvider = "rows") public void eachMore(int n) RAN }"#,
    ),
    ("unused.PlainTest", JUNIT4, "public class NAME { @Test public void adds() RAN }"),
];

/// The module, how Gradle runs its tests, and its libraries.
const MODULES: [(&str, &str, &[&str]); 4] = [
    (
        "jupiter",
        "useJUnitPlatform",
        &[
            "org.junit.jupiter:junit-jupiter:5.11.4",
            "org.junit.vintage:junit-vintage-engine:5.11.4",
            "org.junit.platform:junit-platform-launcher:1.11.4",
        ],
    ),
    ("junit4", "useJUnit", &["junit:junit:4.13.2"]),
    ("testng", "useTestNG", &["org.testng:testng:7.10.2"]),
    ("unused", "useJUnit", &["junit:junit:4.13.2"]),
];

#[test]
fn maven_runs_exactly_the_kept_tests() {
    let scratch = project(&[], "surefire");
    let modules: String = MODULES.iter().map(|module| format!("<module>{}</module>", module.0)).collect();
    let plugin =
        |name, version| format!("<plugin><artifactId>{name}</artifactId><version>{version}</version></plugin>");
    let plugins = plugin("maven-compiler-plugin", "3.13.0") + &plugin("maven-surefire-plugin", "3.5.2");
    let pom = |name: &str, rest: String| {
        format!(
            "<project><modelVersion>4.0.0</modelVersion><groupId>tiers</groupId><artifactId>{name}</artifactId>
             <version>1</version><properties><project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
             </properties><build><plugins>{plugins}</plugins></build>{rest}</project>"
        )
    };
    scratch.write("pom.xml", pom("all", format!("<packaging>pom</packaging><modules>{modules}</modules>")));
    for (module, _, libraries) in MODULES {
        let dependency = |library: &&str| {
            let [group, artifact, version] = library.split(':').collect::<Vec<_>>()[..] else { panic!("{library}") };
            let name = format!("<groupId>{group}</groupId><artifactId>{artifact}</artifactId>");
            format!("<dependency>{name}<version>{version}</version></dependency>")
        };
        let dependencies: String = libraries.iter().map(dependency).collect();
        scratch.write(format!("{module}/pom.xml"), pom(module, format!("<dependencies>{dependencies}</dependencies>")));
    }
    let filter = format!("-Dsurefire.includesFile={}", scratch.root().join("filter").display());
    assert_eq!(tests_run_by(&scratch, "mvn", &["-B", "test", &filter]), KEPT.map(String::from).into());
}

#[test]
fn gradle_runs_exactly_the_kept_tests() {
    // So many names that one Groovy string could not hold them.
    let others: Vec<String> = (0..2000).map(|n| format!("elsewhere.SomeLongNameOfATest#it's number {n}")).collect();
    let scratch = project(&others, "gradle");
    scratch.write("settings.gradle", MODULES.map(|module| format!("include '{}'\n", module.0)).concat());
    for (module, framework, libraries) in MODULES {
        let build = format!(
            "plugins {{ id 'java' }}\nrepositories {{ mavenCentral() }}\ndependencies {{ testImplementation '{}' }}
             compileTestJava.options.encoding = 'UTF-8'
             test {{ {framework}(); testLogging.showStandardStreams = true }}",
            libraries.join("', '")
        );
        scratch.write(format!("{module}/build.gradle"), build);
    }
    let ran = tests_run_by(&scratch, "gradle", &["--no-daemon", "-I", "filter", "test"]);
    // No filter of Gradle's can include `PlainTest.adds` without this one, so `reduce` says that it will run.
    let namesake = "jupiter.PlainTest$Inner#adds";
    assert!(reduce_lines(&scratch, &["--format", "gradle"]).stderr.ends_with(&format!("runs them too: {namesake}\n")));
    assert_eq!(ran, KEPT.into_iter().chain([namesake]).map(String::from).collect());
}

/// The tests, each of which prints its id, and the `filter` that `reduce` makes when only the kept cover anything.
fn project(others: &[String], format: &str) -> Scratch {
    let kept = KEPT.into_iter().chain(others.iter().map(String::as_str));
    let kept: Vec<(&str, String)> = kept.zip(1..).map(|(id, line)| (id, format!("{line}"))).collect();
    let covering = kept.iter().map(|(id, line)| (*id, 1.0, line.as_str()));
    let scratch = with_coverage(&covering.chain(REMOVED.map(|id| (id, 1.0, ""))).collect::<Vec<Covered>>());
    scratch.write("filter", reduce_lines(&scratch, &["--format", format]).stdout);
    let body = r##"{ System.out.println("ran " + getClass().getName() + "#"
        + new Throwable().getStackTrace()[0].getMethodName()); }"##;
    for (class, imports, text) in CLASSES {
        let (module, name) = class.split_once('.').unwrap();
        let source = format!("package {module}; {imports}\n{}", text.replace("NAME", name).replace("RAN", body));
        scratch.write(format!("{module}/src/test/java/{module}/{name}.java"), source);
    }
    scratch
}

fn tests_run_by(scratch: &Scratch, program: &str, arguments: &[&str]) -> BTreeSet<String> {
    let run = Run::of(Command::new(program).args(arguments).current_dir(scratch.root()).env("LC_ALL", "C.UTF-8"));
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    run.stdout.lines().filter_map(|line| line.trim().strip_prefix("ran ")).map(String::from).collect()
}
