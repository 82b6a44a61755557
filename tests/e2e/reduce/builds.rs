//! Real Maven and Gradle run every test but the removed ones, given the filters that `reduce` prints.

use std::collections::BTreeSet;
use std::process::Command;

use super::{Covered, reduce_lines, with_coverage};
use crate::support::{Run, Scratch};

const KEPT: &[&str] = &[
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
    "junit4.ParamsTest#row",
    "junit4.Member#adds",
    "testng.ChildTest#shared",
    "testng.ParentTest#own",
    "testng.HeirTest#own",
    "testng.HeirTest#inherited",
    "testng.PlainTest#adds",
    "testng.PlainTest#each",
];

/// Each has a name that a careless pattern would confuse with a kept test's.
const REMOVED: &[&str] = &[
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
    "junit4.ParamsTest#rowMore",
    "junit4.Member#addsMore",
    "jupiter.ShellTest$Only#grüße",
    "testng.ChildTest#own",
    "testng.ParentTest#shared",
    "testng.PlainTest#addsMore",
    "testng.PlainTest#eachMore",
    "unused.PlainTest#adds",
];

/// These cover nothing, but Surefire would leave out their namesakes with them.
const STAYING: [&str; 2] = ["testng.ChildTest#own", "testng.ParentTest#shared"];

/// The coverage lacks these, as it would a test written later.
const UNTRACED: &[&str] = &[
    "jupiter.LaterTest#addsMore",
    "jupiter.PlainTest#addsMoreLater",
    "jupiter.PlainTest$Later#addsMore",
    "jupiter.HostTest#contract",
    "jupiter.more.jupiter.PlainTest#addsMore",
    "junit4.ParamsTest#later",
    "testng.PlainTest#later",
];

const TESTNG: &str = "import org.testng.annotations.*;";
const JUPITER: &str = "import org.junit.jupiter.api.*; import org.junit.jupiter.params.*;
    import org.junit.jupiter.params.provider.*;";
const JUNIT4: &str = "import org.junit.*; import org.junit.runner.*; import org.junit.runners.*;";
const ROWS: &str = r#"@RunWith(Parameterized.class) public class NAME {
    @Parameterized.Parameters(name = "{index}: n={0}") public static Object[] rows() { return new Object[] {1, 2}; }
    @Parameterized.Parameter public int n;
    @Test public void row() RAN @Test public void rowMore() RAN }"#;
const PLAIN: &str = "public class NAME { @Test public void adds() RAN @Test public void addsMore() RAN }";

/// The class, its imports and its text.
const CLASSES: &[(&str, &str, &str)] = &[
    (
        "jupiter.PlainTest",
        JUPITER,
        "class NAME { @Test void adds() RAN @Test void addsMore() RAN @Test void nested() RAN
            @ParameterizedTest @ValueSource(ints = {1, 2}) void each(int n) RAN
            @ParameterizedTest @ValueSource(ints = {1, 2}) void eachMore(int n) RAN
            @Test void addsMoreLater() RAN @Nested class Later { @Test void addsMore() RAN }
            @Nested class Inner { @Test void adds() RAN @Test void nested() RAN
                @Nested class Deep { @RepeatedTest(2) void deep() RAN } } }",
    ),
    (
        "jupiter.ShellTest",
        JUPITER,
        "class NAME { @Test void outer() RAN @Nested class Only { @Test void größe() RAN @Test void grüße() RAN } }",
    ),
    ("jupiter.Base", JUPITER, "abstract class NAME { @Test void inherited() RAN }"),
    ("jupiter.ChildTest", JUPITER, "class NAME extends Base { @Test void own() RAN }"),
    ("jupiter.OtherChildTest", JUPITER, "class NAME extends Base {}"),
    ("jupiter.LaterTest", JUPITER, "class NAME { @Test void addsMore() RAN }"),
    ("jupiter.more.jupiter.PlainTest", JUPITER, "class NAME { @Test void addsMore() RAN }"),
    (
        "jupiter.Contract",
        JUPITER,
        "abstract class NAME { void contract() RAN @Nested class Terms { @Test void holds() { contract(); } } }",
    ),
    ("jupiter.HostTest", JUPITER, "class NAME extends Contract {}"),
    (
        "junit4.ParamsTest",
        JUNIT4,
        r#"@RunWith(junitparams.JUnitParamsRunner.class) public class NAME { @Test public void later() RAN
            @Test @junitparams.Parameters({"1", "2"}) public void row(int n) RAN
            @Test @junitparams.Parameters({"1", "2"}) public void rowMore(int n) RAN }"#,
    ),
    ("junit4.Member", JUNIT4, PLAIN),
    ("junit4.SuiteTest", JUNIT4, "@RunWith(Suite.class) @Suite.SuiteClasses(Member.class) public class NAME {}"),
    ("testng.ParentTest", TESTNG, "public class NAME { @Test public void shared() RAN @Test public void own() RAN }"),
    ("testng.ChildTest", TESTNG, "public class NAME extends ParentTest {}"),
    ("testng.Base", TESTNG, "public abstract class NAME { @Test public void inherited() RAN }"),
    ("testng.HeirTest", TESTNG, "public class NAME extends Base { @Test public void own() RAN }"),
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
        TESTNG,
        r#"public class NAME { @Test public void adds() RAN @Test public void addsMore() RAN
            @Test public void later() RAN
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
    ("junit4", "useJUnit", &["junit:junit:4.13.2", "pl.pragmatists:JUnitParams:1.1.1"]),
    ("testng", "useTestNG", &["org.testng:testng:7.10.2"]),
    ("unused", "useJUnit", &["junit:junit:4.13.2"]),
];

#[test]
fn maven_leaves_out_only_removed_tests() {
    let scratch = project(&[]);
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
    // `mvn test` runs neither, though a file of includes replaces the patterns that keep them out.
    write_class(&scratch, ("junit4.ByHand", JUNIT4, PLAIN));
    scratch.write("filter", reduce_lines(&scratch, &["--format", "surefire"]).stdout);
    write_class(&scratch, ("junit4.LaterIT", JUNIT4, PLAIN));
    assert!(scratch.read("filter").is_ascii());
    let filter = format!("-Dsurefire.includesFile={}", scratch.root().join("filter").display());
    assert_leaves_out_all_but(&scratch, &["mvn", "-B", "test", &filter], &STAYING);
}

#[test]
fn a_class_that_the_pom_includes_is_not_left_out_for_its_name() {
    let scratch = project(&[]);
    write_class(&scratch, ("junit4.CartSpec", JUNIT4, PLAIN));
    let named = || {
        let run = reduce_lines(&scratch, &["--format", "surefire"]);
        [run.stdout.contains("CartSpec"), run.stdout.contains("ITCase"), run.stderr.contains("junit4.CartSpec")]
    };
    assert_eq!(named(), [true; 3]);
    let includes = "<configuration><includes><include>*Spec</include></includes></configuration>";
    let plugin = format!("<plugin><artifactId>maven-surefire-plugin</artifactId>{includes}</plugin>");
    scratch.write("pom.xml", format!("<project><build><plugins>{plugin}</plugins></build></project>"));
    assert_eq!(named(), [false; 3]);
}

#[test]
fn gradle_leaves_out_only_removed_tests() {
    // So many names that one Groovy string could not hold them.
    let others: Vec<String> = (0..2000).map(|n| format!("elsewhere.SomeLongNameOfATest#it's number {n}")).collect();
    let scratch = project(&others);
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
    scratch.write(
        "gradle.properties",
        "org.gradle.jvmargs=-XX:TieredStopAtLevel=1\norg.gradle.unsafe.isolated-projects=true",
    );
    scratch.write("filter", reduce_lines(&scratch, &["--format", "gradle"]).stdout);
    // Gradle runs a suite whole, and leaves out no nested test alone.
    let unfiltered = ["junit4.Member#addsMore", "jupiter.PlainTest$Inner#adds", "jupiter.ShellTest$Only#grüße"];
    assert_leaves_out_all_but(
        &scratch,
        &["gradle", "--no-daemon", "-I", "filter", "test"],
        &[&unfiltered[..], &STAYING].concat(),
    );
}

/// The tests, each of which prints its id, with coverage in which only the kept cover anything.
fn project(more_removed: &[String]) -> Scratch {
    let kept: Vec<(&str, String)> = KEPT.iter().zip(1..).map(|(id, line)| (*id, format!("{line}"))).collect();
    let covering = kept.iter().map(|(id, line)| (*id, 1.0, line.as_str()));
    let removed = REMOVED.iter().copied().chain(more_removed.iter().map(String::as_str));
    let scratch = with_coverage(&covering.chain(removed.map(|id| (id, 1.0, ""))).collect::<Vec<Covered>>());
    CLASSES.iter().for_each(|&class| write_class(&scratch, class));
    scratch
}

fn write_class(scratch: &Scratch, (class, imports, text): (&str, &str, &str)) {
    let body = r##"{ System.out.println("ran " + getClass().getName() + "#"
        + new Throwable().getStackTrace()[0].getMethodName()); }"##;
    let (module, (package, name)) = (class.split_once('.').unwrap().0, class.rsplit_once('.').unwrap());
    let source = format!("package {package}; {imports}\n{}", text.replace("NAME", name).replace("RAN", body));
    scratch.write(format!("{module}/src/test/java/{}.java", class.replace('.', "/")), source);
}

/// Of the removed tests only `extras` run, and every other test does.
fn assert_leaves_out_all_but(scratch: &Scratch, command: &[&str], extras: &[&str]) {
    let run =
        Run::of(Command::new(command[0]).args(&command[1..]).current_dir(scratch.root()).env("LC_ALL", "C.UTF-8"));
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    let ran: BTreeSet<&str> = run.stdout.lines().filter_map(|line| line.trim().strip_prefix("ran ")).collect();
    let wanted: BTreeSet<&str> = [KEPT, UNTRACED].concat().into_iter().collect();
    let (lost, more): (Vec<&str>, Vec<&str>) =
        ((&wanted - &ran).into_iter().collect(), (&ran - &wanted).into_iter().collect());
    assert_eq!((&lost[..], &more[..]), (&[][..], extras));
}
