//! `assertgap-maven-plugin`.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use super::{BRISK_JVM, Log, Machine, VERSION, absolute, assert_whole_coverage};
use crate::adopt::shop::{edit, succeed};
use crate::support::Scratch;

const MAVEN_4: &str = "4.0.0-rc-5";
const COUNTER_TEST: &str = "core/src/test/java/shop/CounterTest.java";
const FAILSAFE_FOR_SUREFIRE: &str = "
    <plugin><artifactId>maven-surefire-plugin</artifactId><configuration><skip>true</skip></configuration></plugin>
    <plugin>
        <artifactId>maven-failsafe-plugin</artifactId><version>3.5.2</version>
        <configuration><includes><include>**/*Test.java</include></includes></configuration>
        <executions><execution><goals><goal>integration-test</goal></goals></execution></executions>
    </plugin>";

impl Machine {
    pub(super) fn maven(&self, program: impl Into<PathBuf>, project: &Scratch, words: &str) -> Command {
        let mut command = self.command(program.into(), project);
        command.args(["-B", "-ntp"]).arg(format!("-Dmaven.repo.local={}", self.path("m2").display()));
        command.args(words.split(' '));
        command
    }
}

fn maven_4() -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR"));
    let program = folder.join(format!("apache-maven-{MAVEN_4}/bin/mvn"));
    if !program.exists() {
        let artifact = format!("-Dartifact=org.apache.maven:apache-maven:{MAVEN_4}:tar.gz:bin");
        let goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy";
        let output = format!("-DoutputDirectory={}", folder.display());
        succeed(Command::new("mvn").args(["-B", "-q", goal, &artifact, &output]).current_dir(&folder));
        succeed(Command::new("tar").arg("-xzf").arg(format!("apache-maven-{MAVEN_4}-bin.tar.gz")).current_dir(&folder));
    }
    program
}

#[test]
fn verify_traces_a_parallel_reactor_and_fails_on_new_gaps() {
    let machine = Machine::new();
    let project = machine.project("pom.xml");
    let mvn = |status, words| Log::of(status, &mut machine.maven("mvn", &project, words));
    let finding = format!("[ERROR] {}:[12,9] this call changes `Counter.largest`", absolute(&project, COUNTER_TEST));

    mvn(1, "-T2 verify").has("Traced tests: 2 passed").has(&finding).lacks("Counter.changes").has("check.html");
    assert!(project.read("target/assertgap-reports/check.sarif").contains("Counter.largest"));
    assert!(project.read("till/target/site/jacoco/jacoco.csv").contains("shop,Till,0,"));

    let goals = "assertgap:coverage assertgap:reduce assertgap:baseline";
    let lenient = format!("{goals} -Dassertgap.coverage.failUnder=99 -Dassertgap.failOnFindings=false");
    mvn(0, &lenient).has("[WARNING] Too few lines are checked").lacks("Traced tests").has("-Dsurefire.includesFile=");
    assert_whole_coverage(&project.read("target/assertgap-reports/coverage.info"));

    let survivor = format!("[ERROR] {}:[11,", absolute(&project, "core/spec/shop/Counter.java"));
    mvn(1, "assertgap:prove -Dassertgap.arguments=--no-baseline").has(&survivor).lacks("with the agent");
    assert!(project.read("target/assertgap-reports/prove.md").contains("Math.max(largest, amount)"));

    edit(&project, "core/spec/shop/Counter.java", "private int count;", "private int count; int last;");
    edit(&project, "core/spec/shop/Counter.java", "changes++;", "changes++; last = amount;");
    edit(&project, "till/pom.xml", "<plugins>", &format!("<plugins>{FAILSAFE_FOR_SUREFIRE}"));
    let log = Log::of(1, &mut machine.maven(maven_4(), &project, "-T2 verify"));
    log.has("Traced tests: 2 passed").has("`Counter.last`").lacks("`Counter.largest`");
    machine.assert_built_no_agent_and_kept_no_secret(&project);
}

#[test]
fn a_goal_takes_the_tests_of_an_earlier_build_until_a_source_changes() {
    let machine = Machine::new();
    let project = machine.project("pom.xml");
    let mvn = |status, words| Log::of(status, &mut machine.maven("mvn", &project, words));
    let oldest_jdk = env::var_os("JAVA8_HOME").expect("set JAVA8_HOME to that JDK");
    Log::of(0, machine.maven("mvn", &project, "test").env("JAVA_HOME", oldest_jdk));

    let written = project.read(COUNTER_TEST);
    project.write(COUNTER_TEST, format!("\n{written}"));
    mvn(1, "assertgap:coverage").has("there is no trace").has("run `mvn verify` first");
    project.write(COUNTER_TEST, &written);
    // The other modules' tests count, and their findings do not.
    mvn(0, "assertgap:check -pl idle").has("Traced tests: 2 passed");

    mvn(0, "assertgap:fix -Dassertgap.patch").lacks("with the agent");
    assert!(
        project.read("target/assertgap-reports/fix.patch").contains("+        assertEquals(2, counter.largest());")
    );
    assert_eq!(project.read(COUNTER_TEST), written);
}

#[test]
fn the_plugin_stands_aside_when_asked_and_says_when_it_cannot_work() {
    let machine = Machine::new();
    let project = machine.project("pom.xml");
    let mvn = |status, words| Log::of(status, &mut machine.maven("mvn", &project, words));
    let on = |platform: &str, words| {
        let mut command = machine.maven("mvn", &project, words);
        Log::of(1, command.env("MAVEN_OPTS", format!("{BRISK_JVM} {platform}")))
    };
    on("-Dos.arch=sparc", "assertgap:check").has("no executable for Linux on sparc").has("assertgap.executable");
    on("-Dos.arch=sparc", "assertgap:check -Dassertgap.executable=nothing").has("names no file");
    fs::remove_dir_all(machine.path("repository/assertgap/assertgap")).unwrap();
    on("", "assertgap:check").has(&format!("Cannot get assertgap's executable, assertgap:assertgap:{VERSION}:linux-"));
    mvn(0, "verify -Dassertgap.skip -DskipTests");
    assert!(!project.root().join("core/target/assertgap").exists());

    // The last module is skipped, and must still do the work of the others.
    edit(&project, "till/pom.xml", "<build>", "<properties><assertgap.skip>true</assertgap.skip></properties><build>");
    edit(&project, "core/pom.xml", "<argLine>-Dshop.open=true</argLine>", "<forkCount>0</forkCount>");
    let mut local = machine.maven("mvn", &project, "verify -pl core,till -Dshop.open=true");
    let log = Log::of(1, local.arg(format!("-Dassertgap.executable={}", env!("CARGO_BIN_EXE_assertgap"))));
    log.has("ran without the agent").has("`Counter.largest`");

    let mut trace = project.command(&["trace", "--", "mvn", "verify", "-Dshop.open=true"]);
    trace.arg(format!("-Dmaven.repo.local={}", machine.path("m2").display())).env("MAVEN_OPTS", BRISK_JVM);
    Log::of(0, &mut trace).has("2 passed").lacks("the build stopped");
}
