//! The kept tests, in the forms that make a build run just them.

use crate::reduce::Reduction;

/// A class file holds no string over 65,535 bytes, and Groovy compiles a script to one.
const LONGEST_GROOVY_STRING: usize = 20_000;

const GRADLE_HEAD: &str = "\
// The tests that `assertgap reduce` kept. Run them with: gradle -I <this file> test
def kept = [
";

const GRADLE_TAIL: &str = "\
].collectMany { it.readLines() }

allprojects {
    tasks.withType(Test).configureEach { task ->
        // A module may have no kept test.
        task.filter.failOnNoMatchingTests = false
        kept.each { task.filter.includeTestsMatching(it) }
    }
}
";

pub fn list(reduction: &Reduction) -> String {
    reduction.kept.iter().map(|test| format!("{}\n", test.id)).collect()
}

/// For `-Dsurefire.includesFile`. JUnit 4 names each run of a parameterized test `method[…]`.
pub fn surefire(reduction: &Reduction) -> String {
    let pattern = |id: &str| match id.split_once('#') {
        Some((class, method)) => format!("{class}#{0}+{0}[*]\n", wildcard(method, &[',', '+', '#', '!', '%'])),
        None => format!("{id}\n"),
    };
    reduction.kept.iter().map(|test| pattern(&test.id)).collect()
}

/// An init script, which needs no change to the build.
pub fn gradle(reduction: &Reduction) -> String {
    let mut strings = vec![String::new()];
    for test in &reduction.kept {
        let pattern = wildcard(&test.id.replacen('#', ".", 1), &[]).replace('\\', "\\\\").replace('\'', "\\'");
        match strings.last_mut() {
            Some(last) if last.len() < LONGEST_GROOVY_STRING => *last += &format!("{pattern}\n"),
            _ => strings.push(format!("{pattern}\n")),
        }
    }
    let strings: String = strings.iter().map(|patterns| format!("'''\\\n{patterns}''',\n")).collect();
    format!("{GRADLE_HEAD}{strings}{GRADLE_TAIL}")
}

/// Kotlin and Spock names may hold characters that a filter would take for syntax.
fn wildcard(name: &str, special: &[char]) -> String {
    name.replace(|character: char| character.is_control() || special.contains(&character), "*")
}
