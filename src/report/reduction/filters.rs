//! The kept tests, in the forms that make a build run just them.
//!
//! JUnit 4 names each run of a parameterized test `method[…]`, so every test has a second pattern of that form.

use std::collections::BTreeSet;

use crate::reduce::Reduction;

/// A class file holds no string over 65,535 bytes, and Groovy compiles a script to one.
const LONGEST_GROOVY_STRING: usize = 20_000;

const GRADLE_FILTER: &str = "\
allprojects {
    tasks.withType(Test).configureEach { task ->
        // A module may have no kept test.
        task.filter.failOnNoMatchingTests = false
        kept.each { task.filter.includeTestsMatching(it).includeTestsMatching(it + '[*]') }
    }
}
";

pub fn list(reduction: &Reduction) -> String {
    reduction.kept.iter().map(|test| format!("{}\n", test.id)).collect()
}

/// For `-Dsurefire.includesFile`.
pub fn surefire(reduction: &Reduction) -> String {
    let mut patterns = BTreeSet::new();
    for test in &reduction.kept {
        let Some((class, method)) = test.id.split_once('#') else {
            patterns.insert(format!("{}\n", wildcard(&test.id, &[])));
            continue;
        };
        patterns.insert(format!("{class}#{0}+{0}[*]\n", wildcard(method, &[',', '+', '#', '!', '%'])));
        // Surefire finds a nested class only through its outermost one. No Java method has this name.
        patterns.extend(class.split_once('$').map(|(outermost, _)| format!("{outermost}#nested-classes\n")));
    }
    patterns.into_iter().collect()
}

/// An init script, which needs no change to the build.
pub fn gradle(reduction: &Reduction) -> String {
    let kept = groovy_list(reduction.kept.iter().map(|test| test.id.as_str()));
    let heading = "// The tests that `assertgap reduce` kept. Run them with: gradle -I <this file> test";
    format!("{heading}\ndef kept = {kept}\n\n{GRADLE_FILTER}")
}

/// The removed tests that Gradle runs all the same. It takes `Outer.m` to mean `Outer$Inner.m` as well, and no
/// exclusion undoes that.
pub fn gradle_extras(reduction: &Reduction) -> Vec<&str> {
    let is_kept = |id: String| reduction.kept.binary_search_by(|test| test.id.cmp(&id)).is_ok();
    let has_kept_namesake = |id: &&str| {
        let (class, method) = id.split_once('#').unwrap_or_default();
        class.match_indices('$').any(|(end, _)| is_kept(format!("{}#{method}", &class[..end])))
    };
    reduction.removed.iter().map(|test| test.id.as_str()).filter(has_kept_namesake).collect()
}

fn groovy_list<'a>(ids: impl Iterator<Item = &'a str>) -> String {
    let mut strings: Vec<String> = Vec::new();
    for id in ids {
        let line = wildcard(&id.replacen('#', ".", 1), &[]).replace('\\', "\\\\").replace('\'', "\\'") + "\n";
        match strings.last_mut() {
            Some(last) if last.len() < LONGEST_GROOVY_STRING => *last += &line,
            _ => strings.push(line),
        }
    }
    let strings: Vec<String> = strings.iter().map(|lines| format!("'''\\\n{lines}'''")).collect();
    format!("[{}].collectMany {{ it.readLines() }}", strings.join(", "))
}

/// Kotlin and Spock names may hold characters that a filter would take for syntax.
fn wildcard(name: &str, special: &[char]) -> String {
    name.replace(|character: char| character.is_control() || special.contains(&character), "*")
}
