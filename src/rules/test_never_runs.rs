//! `test-never-runs`: see `docs/rules/test-never-runs.md`.

use super::{Detail, Finding, Judge, Rule, Scope};
use crate::flow::Dormancy;
use crate::resolve::{ClassId, Place};

/// A class is kept out of the build by such a name on purpose.
const RUN_BY_HAND: [&str; 11] =
    ["bench", "perf", "stress", "load", "manual", "example", "sample", "demo", "integration", "abstract", "base"];

pub fn check(judge: Judge<'_>, scope: Scope) -> Option<Finding> {
    let (program, case) = (judge.program, judge.case);
    let cause = case.test.never_runs.filter(|_| !case.facts.evidence.is_traced)?;
    if scope == Scope::Gaps && may_be_meant(judge, cause) {
        return None;
    }
    let outermost = || program.enclosing(case.class).find(|&class| !program[class].is_inner()).unwrap_or(case.class);
    let class = match cause {
        Dormancy::NotNested(class) | Dormancy::PrivateClass(class) => Some(class),
        Dormancy::NoHeir => Some(case.class),
        Dormancy::StaticNested | Dormancy::ClassName | Dormancy::NotPublic => Some(outermost()),
        Dormancy::NoVintage | Dormancy::NoTestNgEngine | Dormancy::NoPlatform => Some(outermost()),
        _ => None,
    };
    let name_of = |class: ClassId| Place { file: program[class].file, span: program[class].decl.name_span };
    let place = class.map_or(judge.name(), name_of);
    let [why, help] = texts(cause);
    let message = match class {
        Some(_) => format!("tests in `{}` never run: {why}", program.text(place)),
        None => format!("`{}` never runs: {why}", program.text(place)),
    };
    Some(judge.finding(Rule::TestNeverRuns, place, [message, "never runs".to_owned(), help.to_owned()], Detail::None))
}

fn may_be_meant(judge: Judge<'_>, cause: Dormancy) -> bool {
    let (program, case) = (judge.program, judge.case);
    let method = &program[case.test.method].decl;
    match cause {
        Dormancy::ClassName | Dormancy::StaticNested => {
            let name = program.binary_name(case.class).rsplit('.').next().unwrap_or_default().to_lowercase();
            case.assertions.sound.is_empty() || RUN_BY_HAND.iter().any(|word| name.contains(word))
        }
        Dormancy::NoAnnotation => {
            let file = program[program[program[case.test.method].class].file].source;
            let before = file.text[..method.name_span.start as usize].rsplit(['}', ';']).next().unwrap_or_default();
            let has_display_name = method.modifiers.annotations.iter().any(|it| it.name == "DisplayName");
            let is_named_so = has_display_name || ["test", "should"].iter().any(|start| method.name.starts_with(start));
            before.contains("@Test") || !is_named_so
        }
        // Another project may extend it.
        Dormancy::NoHeir => true,
        _ => false,
    }
}

/// The cause and the help.
fn texts(cause: Dormancy) -> [&'static str; 2] {
    match cause {
        Dormancy::NotNested(_) => {
            ["it is an inner class without `@Nested`", "add JUnit Jupiter's `@Nested` to the class"]
        }
        Dormancy::PrivateClass(_) => ["JUnit passes over a private class", "remove `private`"],
        Dormancy::NotPublic => [
            "the engine for JUnit 3 and 4 passes over a class that is not public",
            "make the class and its tests public, or use `org.junit.jupiter.api.Test`",
        ],
        Dormancy::NoHeir => {
            ["it is abstract, and no class that runs inherits from it", "extend it, or remove `abstract`"]
        }
        Dormancy::StaticNested => [
            "Surefire looks for tests in top-level classes only",
            "make it an inner class with `@Nested`, or move it to a file of its own",
        ],
        Dormancy::ClassName => [
            "its name fits none of the patterns by which the build finds tests",
            "rename the class as the other tests are named, or add it to the build's includes",
        ],
        Dormancy::NoVintage => [
            "the build runs the JUnit Platform, and has no engine for JUnit 3 and 4",
            "add the test dependency `org.junit.vintage:junit-vintage-engine`, or use `org.junit.jupiter.api.Test`",
        ],
        Dormancy::NoTestNgEngine => [
            "the build runs the JUnit Platform, and has no engine for TestNG",
            "add the test dependency `org.junit.support:testng-engine`, or use `org.junit.jupiter.api.Test`",
        ],
        Dormancy::NoPlatform => [
            "the build does not run the JUnit Platform, which Jupiter needs",
            "use Surefire 2.22 or later, or add `useJUnitPlatform()` to Gradle's test task",
        ],
        Dormancy::Private => ["its framework passes over a private method", "remove `private`"],
        Dormancy::Static => ["JUnit passes over a static method", "remove `static`"],
        Dormancy::ReturnsValue => ["its framework passes over a method that returns a value", "make it `void`"],
        Dormancy::LostAnnotation => {
            ["it overrides a test without its annotation, so neither version runs", "repeat `@Test` on the override"]
        }
        Dormancy::NoAnnotation => {
            ["it asserts, but it is no test and nothing calls it", "mark it as a test, or delete it"]
        }
        Dormancy::InTestCase => [
            "in a `TestCase`, JUnit ignores `@Test` and goes by the name",
            "start its name with `test`, or stop extending `TestCase`",
        ],
    }
}
