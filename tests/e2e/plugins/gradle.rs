//! The Gradle plugin. The project has isolated projects, both caches, and deprecations as errors.

use std::fs;
use std::process::Command;

use super::{Log, Machine, VERSION, absolute, assert_whole_coverage};
use crate::adopt::shop::edit;
use crate::support::Scratch;

const COUNTER_TEST: &str = "core/src/test/java/shop/CounterTest.java";

/// A project with a daemon of its own, which ends with it.
struct Build {
    machine: Machine,
    project: Scratch,
}

impl Build {
    fn new() -> Self {
        let machine = Machine::new();
        let project = machine.project("settings.gradle");
        let cache = format!("buildCache.local.directory = '{}'\n", machine.path("build-cache").display());
        project.write("settings.gradle", project.read("settings.gradle") + &cache);
        Self { machine, project }
    }

    fn command(&self, words: &str) -> Command {
        let mut command = self.machine.command("gradle", &self.project);
        command.arg(format!("-Dorg.gradle.daemon.registry.base={}", self.machine.path("daemons").display()));
        command.arg("--console=plain").args(words.split(' '));
        command
    }

    #[track_caller]
    fn run(&self, status: i32, words: &str) -> Log {
        Log::of(status, &mut self.command(words))
    }

    /// Trusts the project's own libraries and the plugin's jar, and so leaves what the plugin fetches.
    fn verify_dependencies(&self, further_trust: &str) {
        let groups = ["junit", "org.hamcrest", "org.jacoco", "org.ow2.asm"].map(|it| format!("<trust group='{it}'/>"));
        let text = format!(
            "<verification-metadata><configuration><verify-metadata>false</verify-metadata>\
             <verify-signatures>false</verify-signatures><trusted-artifacts>{}{further_trust}\
             <trust name='assertgap-gradle-plugin'/></trusted-artifacts></configuration></verification-metadata>",
            groups.concat()
        );
        self.project.write("gradle/verification-metadata.xml", text);
    }
}

impl Drop for Build {
    fn drop(&mut self) {
        let _ = self.command("--stop").output();
    }
}

/// One test, since a daemon takes longer to start than all its builds do.
#[test]
fn one_daemon_serves_every_case() {
    let build = Build::new();
    check_fails_on_gaps_in_a_verified_build(&build);
    work_is_avoided_and_the_trace_stays_whole(&build);
    a_new_gap_fails_a_build_that_was_up_to_date(&build);
    fix_mends_the_tests(&build);
    the_tasks_filters_tell_which_classes_never_run(&build);
    the_root_project_may_apply_it(&build);
    build.machine.assert_built_no_agent_and_kept_no_secret(&build.project);
}

fn check_fails_on_gaps_in_a_verified_build(build: &Build) {
    let project = &build.project;
    build.verify_dependencies("<trust name='assertgap-agent'/>");
    build.run(1, "check").has("Dependency verification failed").has(&format!("assertgap-{VERSION}-linux-"));
    build.verify_dependencies("<trust group='assertgap'/>");
    let finding = format!("{}:12: error: this call changes `Counter.largest`", absolute(project, COUNTER_TEST));
    build.run(1, "check --continue").has("Traced tests: 2 passed").has(&finding).lacks("Counter.changes");
    assert!(project.read("build/reports/assertgap/check.sarif").contains("Counter.largest"));
    assert!(project.read("till/build/reports/jacoco/test/jacocoTestReport.csv").contains("shop,Till,0,"));
}

fn work_is_avoided_and_the_trace_stays_whole(build: &Build) {
    let project = &build.project;
    let survivor = format!("{}:11: error: ", absolute(project, "core/spec/shop/Counter.java"));
    build.run(1, "assertgapProve").has(&survivor).lacks("with the agent");
    build.run(0, "assertgapBaseline assertgapReduce").has(":core:test UP-TO-DATE").has("tier.gradle");
    build.run(0, "check").has("> Task :assertgapCheck\n");
    build.run(0, "check").has("Reusing configuration cache").has(":assertgapCheck UP-TO-DATE").lacks("executed");

    fs::remove_dir_all(project.root().join(".assertgap")).unwrap();
    fs::remove_dir_all(project.root().join("core/build")).unwrap();
    edit(project, "till/src/test/java/shop/TillTest.java", "ring(3)", "ring(4)");
    let log = build.run(1, "assertgapCoverage --fail-under=99");
    log.has(":core:test FROM-CACHE").has("> Task :till:test\n").has("Traced tests: 2 passed").has("Too few lines");
    assert_whole_coverage(&project.read("build/reports/assertgap/coverage.info"));
    build.run(0, ":till:check").lacks(":core:test").has(":assertgapTrace UP-TO-DATE");
}

fn a_new_gap_fails_a_build_that_was_up_to_date(build: &Build) {
    let project = &build.project;
    edit(project, "core/spec/shop/Counter.java", "private int count;", "private int count; int last;");
    edit(project, "core/spec/shop/Counter.java", "changes++;", "changes++; last = amount;");
    build.run(1, "assertgapCheck").lacks(":core:test").has("`Counter.last`").has("`gradle check` renews it");
    build.run(0, "check -Passertgap.skip").lacks("assertgapCheck");
    // Those tests ran without the agent, so they are not up to date with it.
    build.run(1, "check").has("Traced tests: 2 passed").has("`Counter.last`").lacks("`Counter.largest`");
}

fn fix_mends_the_tests(build: &Build) {
    let written = build.project.read(COUNTER_TEST);
    build.run(0, "assertgapFix").lacks("with the agent");
    assert!(build.project.read(COUNTER_TEST).contains("counter.last"));
    build.project.write(COUNTER_TEST, written);
}

fn the_tasks_filters_tell_which_classes_never_run(build: &Build) {
    let (project, script) = (&build.project, build.project.read("till/build.gradle"));
    let classes =
        ["TillChecks", "TillSpec", "TillSlow"].map(|name| (name, format!("till/src/test/java/shop/{name}.java")));
    for (name, path) in &classes {
        project.write(path, project.read("till/src/test/java/shop/TillTest.java").replace("TillTest", name));
    }
    let filters = "test { include '**/*Test.class'; exclude '**/*Slow*' }
        tasks.register('specs', Test) { filter.includeTestsMatching '*Spec' }";
    project.write("till/build.gradle", format!("{script}{filters}"));
    build.run(1, "assertgapCheck").has("`TillChecks` never run").lacks("`TillSpec` never").lacks("`TillSlow` never");
    project.write("till/build.gradle", format!("{script}test.include '**/TillTest.class'"));
    build.run(1, "assertgapCheck").lacks("fits none");

    project.write("till/build.gradle", script);
    classes.iter().for_each(|(_, path)| fs::remove_file(project.root().join(path)).unwrap());
}

fn the_root_project_may_apply_it(build: &Build) {
    let (project, plugin) = (&build.project, format!("id 'assertgap' version '{VERSION}'"));
    edit(project, "settings.gradle", &plugin, "");
    edit(project, "gradle.properties", "isolated-projects=true", "isolated-projects=false");
    project.write("build.gradle", format!("plugins {{ {plugin} }}\nassertgapCheck.failOnFindings = false\n"));
    project.write("till/build.gradle", project.read("till/build.gradle") + "test { assertgap.enabled = false }\n");
    build.run(0, "check").has("Traced tests: 1 passed").has("`Counter.last`");

    fs::remove_dir_all(build.machine.path("repository/assertgap/assertgap")).unwrap();
    build.run(1, "assertgapCheck").has("Cannot get assertgap's executable").has("assertgap.executable");
    let mut local = build.command("assertgapCheck");
    Log::of(0, local.arg(format!("-Passertgap.executable={}", env!("CARGO_BIN_EXE_assertgap"))));
}
