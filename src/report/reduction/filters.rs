//! A tier in the forms that a build reads. Each names only what to leave out, so a test that it does not know runs.

use std::collections::BTreeMap;

use crate::reduce::Reduction;
use crate::trace::Outsiders;

/// A class file holds no string over 65,535 bytes, and Groovy compiles a script to one.
const LONGEST_GROOVY_STRING: usize = 20_000;

/// JUnit 4's runners add `[…]` or `(…)` to the name of each run of a parameterized test.
const GRADLE_FILTER: &str = "\
// Isolated projects allow only the first, which older releases lack.
def eachProject = gradle.hasProperty('lifecycle') ? gradle.lifecycle.&beforeProject : gradle.&allprojects
eachProject { project ->
    project.tasks.withType(Test).configureEach { task ->
        // A module may have no kept test.
        task.filter.failOnNoMatchingTests = false
        removed.each { test -> ['', '[*', '(*'].each { task.filter.excludeTestsMatching(test + it) } }
        // Under TestNG a test runs if its suite passes the filter.
        task.filter.excludeTestsMatching('Gradle suite')
    }
}
";

const SUREFIRE_HEADING: &str = "\
# The tests that `assertgap reduce` leaves out. Run all others with: mvn test -Dsurefire.includesFile=<this file>
";

const FAILSAFE_NAMES: &str = r"!%regex[(.*[/\\])?(?!Test)(IT\w*|\w*IT|\w*ITCase)(?<!Test|Tests|TestCase)\.class]";

pub fn list(reduction: &Reduction) -> String {
    reduction.kept.iter().map(|test| format!("{}\n", test.id)).collect()
}

/// For `-Dsurefire.includesFile`. Regular expressions, since a plain pattern would match in any package that ends alike.
pub fn surefire(reduction: &Reduction, outsiders: &Outsiders) -> String {
    let mut methods: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (class, method) in reduction.removed.iter().filter_map(|test| test.id.split_once('#')) {
        methods.entry(class).or_default().push(regex(method));
    }
    let mut text = SUREFIRE_HEADING.to_owned();
    if methods.is_empty() {
        return text;
    }
    for (class, methods) in methods {
        text += &format!("!%regex[{}.class#({})([\\[(].*)?]\n", class_regex(class), methods.join("|"));
    }
    text += "# This file replaces Surefire's default includes, so it also leaves out the classes that those do.\n";
    text.extend(outsiders.by_failsafe_name.then(|| format!("{FAILSAFE_NAMES}\n")));
    text.extend(outsiders.classes.iter().map(|class| format!("!%regex[{}.class]\n", class_regex(class))));
    text
}

/// An init script, which needs no change to the build.
pub fn gradle(reduction: &Reduction) -> String {
    let ids = reduction.removed.iter().map(|test| test.id.as_str());
    let removed = groovy_list(ids.filter(|id| is_exact_in_gradle(id)));
    let heading = "// The tests that `assertgap reduce` leaves out. Run all others with: gradle -I <this file> test";
    format!("{heading}\ndef removed = {removed}\n\n{GRADLE_FILTER}")
}

/// How many removed tests Gradle runs all the same.
pub fn gradle_extras(reduction: &Reduction) -> usize {
    reduction.removed.iter().filter(|test| !is_exact_in_gradle(&test.id)).count()
}

/// Gradle runs `Outer$Inner.m` unless `Outer.m` is left out too, which may be another test.
/// It has no escape for `*`, and takes a pattern that starts with a capital for a class of any package.
fn is_exact_in_gradle(id: &str) -> bool {
    id.contains('#')
        && !id.starts_with(char::is_uppercase)
        && !id.contains(|it: char| it == '*' || it == '$' || it.is_control())
}

fn groovy_list<'a>(ids: impl Iterator<Item = &'a str>) -> String {
    let mut strings: Vec<String> = Vec::new();
    for id in ids {
        let line = id.replacen('#', ".", 1).replace('\\', "\\\\").replace('\'', "\\'") + "\n";
        match strings.last_mut() {
            Some(last) if last.len() < LONGEST_GROOVY_STRING => *last += &line,
            _ => strings.push(line),
        }
    }
    let strings: Vec<String> = strings.iter().map(|lines| format!("'''\\\n{lines}'''")).collect();
    format!("[{}].collectMany {{ it.readLines() }}", strings.join(", "))
}

/// Its dots stand for the separator of any system's paths.
fn class_regex(class: &str) -> String {
    class.split('.').map(regex).collect::<Vec<_>>().join(".")
}

/// In ASCII, since Surefire reads the file in the default charset, and with none of the marks that it splits at.
fn regex(name: &str) -> String {
    let escape = |character: char| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => character.to_string(),
        '$' => r"\$".to_owned(),
        other => format!(r"\x{{{:x}}}", u32::from(other)),
    };
    name.chars().map(escape).collect()
}
