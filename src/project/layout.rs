//! Tells from a file's place and first lines which module holds it, and whether it is test or production code.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::declared::{Declared, Holder};
use super::{Header, Project, Role, Settings, Source, file_name, is_within, lexer, parent};

pub const BUILD_FILES: [&str; 6] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "build.xml"];

const FOREIGN_SUFFIXES: [&str; 4] = [".kt", ".groovy", ".scala", ".feature"];

/// Marks a test in a tree that keeps tests beside production code.
const FRAMEWORKS: [&str; 6] = ["org.junit.", "junit.", "org.testng.", "org.mockito.", "org.assertj.", "net.jqwik."];

/// Marks a shared test helper, which many builds keep in the `src/main` of a module of its own.
const ASSERTION_CLASSES: [&str; 8] = [
    "org.junit.Assert",
    "org.junit.jupiter.api.Assertions",
    "junit.framework.Assert",
    "junit.framework.TestCase",
    "org.testng.Assert",
    "org.assertj.core.api.Assertions",
    "org.hamcrest.MatcherAssert",
    "com.google.common.truth.Truth",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Java,
    ForeignTest,
}

#[derive(Debug, Clone, Default)]
pub struct Layout {
    /// The folders that hold a build file, or that the build describes as modules.
    modules: FxHashSet<String>,
    pub declared: Arc<Declared>,
}

/// What the build, or the conventions of all builds, say of the folder that holds a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Folder {
    Production,
    Tests,
    /// Only the names of the folders and the file's own text can tell.
    Unclear,
}

/// Whether a file is worth reading, by its path alone.
pub fn may_be_source(path: &str, settings: &Settings) -> bool {
    if path.ends_with(".java") {
        let is_descriptor = matches!(file_name(path), "module-info.java" | "package-info.java");
        !is_descriptor && (settings.role_of(path).is_some() || !is_resource(path))
    } else {
        FOREIGN_SUFFIXES.iter().any(|suffix| path.ends_with(suffix))
            && (sounds_like_a_test(path, settings) || !path.contains("src/main/"))
    }
}

/// For a file that is not Java.
fn sounds_like_a_test(path: &str, settings: &Settings) -> bool {
    path.ends_with(".feature") || settings.role_of(path) == Some(Role::Test) || names_tests(path)
}

impl Layout {
    pub fn new(declared: Declared, modules: impl IntoIterator<Item = String>) -> Self {
        let described = declared.description.modules().map(|(folder, _)| folder.to_owned());
        Self { modules: modules.into_iter().chain(described).collect(), declared: Arc::new(declared) }
    }

    pub fn classify(&self, settings: &Settings, path: String, text: String) -> Option<(Kind, Source)> {
        let (module, folder) = self.place(&path);
        let inside = path[module.len()..].trim_start_matches('/');
        let generated_for = self.declared.description.generated.iter().find(|(root, _)| is_within(&path, root));
        let (kind, role) = if let Some((_, purpose)) = generated_for.filter(|_| settings.role_of(&path).is_none()) {
            // Nobody can mend a generated test, so it gets no verdict. It may still close a gap.
            let is_test =
                *purpose == Role::Test && (uses_a_framework(&Header::of(&text)) || has_framework_annotation(&text));
            (if is_test { Kind::ForeignTest } else { Kind::Java }, Role::Generated)
        } else if path.ends_with(".java") {
            (Kind::Java, settings.role_of(&path).unwrap_or_else(|| role_of(inside, folder, &text)))
        } else if source_set(inside) == Some("main") && !path.ends_with(".feature")
            || folder != Folder::Tests && !sounds_like_a_test(&path, settings)
        {
            return None;
        } else {
            (Kind::ForeignTest, Role::Test)
        };
        Some((kind, Source { module: module.to_owned(), path, role, text }))
    }

    /// A file's module, and what its deepest source root is for.
    fn place<'a>(&self, path: &'a str) -> (&'a str, Folder) {
        let module = self.module_of(path);
        let inside = path[module.len()..].trim_start_matches('/');
        let set = source_set(inside);
        let by_convention = set.filter(|&set| set == "main" || names_tests(set)).and_then(|set| {
            let folder = path.strip_suffix(inside.splitn(4, '/').last()?)?.trim_end_matches('/');
            Some(Holder { folder, module, role: if set == "main" { Role::Production } else { Role::Test } })
        });
        let mut roots = self.declared.description.roots.holding(path);
        if roots.is_empty() {
            roots.extend(by_convention.into_iter().chain(self.declared.roots.holding(path)));
        }
        let Some(&Holder { folder, module, role }) = roots.iter().min_by_key(|root| Reverse(root.folder.len())) else {
            return (module, if set.is_some() { Folder::Production } else { Folder::Unclear });
        };
        match role {
            _ if roots.iter().any(|root| root.folder == folder && root.role != role) => (module, Folder::Unclear),
            Role::Test => (module, Folder::Tests),
            _ => (module, Folder::Production),
        }
    }

    /// The nearest folder with a build file, or with `src/<set>/java`: a Gradle subproject needs no build file.
    fn module_of<'a>(&self, path: &'a str) -> &'a str {
        let mut folder = parent(path);
        while !folder.is_empty() && !self.modules.contains(folder) && source_set(&path[folder.len() + 1..]).is_none() {
            folder = parent(folder);
        }
        folder
    }
}

/// The role of a Java file, from its path inside its module.
fn role_of(path: &str, folder: Folder, text: &str) -> Role {
    let header = Header::of(text);
    let source_root = parent(path).strip_suffix(&header.package.replace('.', "/")).unwrap_or(parent(path));
    let is_test = match folder {
        Folder::Tests => true,
        Folder::Production => names_any(&header, &ASSERTION_CLASSES),
        Folder::Unclear => names_tests(source_root) || uses_a_framework(&header) || has_framework_annotation(text),
    };
    if is_test {
        Role::Test
    } else if words(source_root).any(|word| ["generated", "gen"].contains(&word)) || says_generated(text, &header) {
        Role::Generated
    } else {
        Role::Production
    }
}

pub fn uses_a_framework(header: &Header<'_>) -> bool {
    names_any(header, &FRAMEWORKS) || names_any(header, &ASSERTION_CLASSES)
}

fn names_any(header: &Header<'_>, starts: &[&str]) -> bool {
    let mut names = header.imports.iter().chain(&header.supertypes).chain(&header.annotations);
    names.any(|name| starts.iter().any(|start| name.starts_with(start)))
}

/// As in `@org.junit.Test`, which needs no import.
fn has_framework_annotation(text: &str) -> bool {
    let is_one = |at: usize| FRAMEWORKS.iter().any(|name| text[at + 1..].starts_with(name));
    text.match_indices('@').any(|(at, _)| is_one(at))
        && lexer::code(text).any(|token| token.text == "@" && is_one(token.start))
}

/// The `main` of `src/main/java/…`.
fn source_set(path: &str) -> Option<&str> {
    let mut parts = path.strip_prefix("src/")?.split('/');
    let (set, language) = (parts.next()?, parts.next()?);
    let is_language = ["java", "kotlin", "groovy", "scala"].iter().any(|name| language.starts_with(name));
    (is_language && parts.next().is_some()).then_some(set)
}

/// Java files under `src/<set>/resources` are data: templates, or inputs to tests.
fn is_resource(path: &str) -> bool {
    let parts: Vec<&str> = path.split('/').collect();
    parts.windows(3).any(|window| {
        window[0] == "src" && window[2].starts_with("resources") && (window[1] == "main" || names_tests(window[1]))
    })
}

/// Whether a path has a word such as the `test` of `src/test`, `testFixtures`, `integrationTest` or `javatests`.
pub fn names_tests(path: &str) -> bool {
    const WORDS: [&str; 12] = [
        "test",
        "tests",
        "tst",
        "javatests",
        "unittest",
        "unittests",
        "testsrc",
        "junit",
        "it",
        "itest",
        "e2e",
        "spec",
    ];
    words(path).any(|word| WORDS.iter().any(|name| word.eq_ignore_ascii_case(name)))
}

/// Splits at punctuation and before each capital.
fn words(path: &str) -> impl Iterator<Item = &str> {
    path.split(|letter: char| !letter.is_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let first = rest.chars().next()?.len_utf8();
            let length = rest[first..].find(char::is_uppercase).map_or(rest.len(), |length| first + length);
            let word;
            (word, rest) = rest.split_at(length);
            Some(word)
        })
    })
}

/// Looks for a generator's mark in the opening comments and on the first type.
fn says_generated(text: &str, header: &Header<'_>) -> bool {
    let marks = ["DO NOT EDIT", "Generated By:", "Generated from ", "@generated"];
    marks.iter().any(|mark| text[..header.end].contains(mark))
        || header.annotations.iter().any(|name| name.rsplit('.').next() == Some("Generated"))
}

impl Project {
    /// Where the build puts production classes.
    pub fn class_folders(&self) -> Vec<PathBuf> {
        let modules: BTreeSet<&str> = self.sources.iter().map(|source| source.module.as_str()).collect();
        let description = &self.layout.declared.description;
        let usual = modules.into_iter().filter(|module| description.module(module).is_none()).map(|module| {
            let module = self.root.join(module);
            module.join(if module.join("pom.xml").exists() { "target/classes" } else { "build/classes/java/main" })
        });
        usual.chain(description.modules().flat_map(|(_, module)| module.class_folders()).map(PathBuf::from)).collect()
    }
}

impl Settings {
    /// The role of the deepest listed source root that holds the file.
    fn role_of(&self, path: &str) -> Option<Role> {
        let holders = self.roots.iter().filter(|(root, _)| is_within(path, root));
        holders.max_by_key(|(root, _)| root.len()).map(|&(_, role)| role)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(path: &str, text: &str) -> Option<(String, Role)> {
        let settings = Settings::default();
        let layout = Layout::new(Declared::default(), ["ant".to_owned(), "integration-tests".to_owned()]);
        let (_, source) =
            may_be_source(path, &settings).then(|| layout.classify(&settings, path.into(), text.into()))??;
        Some((source.module, source.role))
    }

    #[test]
    fn follows_the_conventions_of_each_build_tool() {
        for (path, text, module, role) in [
            ("src/main/java/a/test/A.java", "package a.test;", "", Role::Production),
            ("lib/core/src/test/java/a/A.java", "package a;", "lib/core", Role::Test),
            ("core/src/testFixtures/java/A.java", "", "core", Role::Test),
            ("src/integrationTest/java/A.java", "", "", Role::Test),
            ("src/latest/java/A.java", "", "", Role::Production),
            ("integration-tests/src/main/java/A.java", "", "integration-tests", Role::Production),
            ("kit/src/main/java/A.java", "import static org.junit.Assert.fail;", "kit", Role::Test),
            ("ant/src/it/shop/A.java", "package it.shop;", "ant", Role::Production),
            ("ant/test/a/A.java", "package a;", "ant", Role::Test),
            ("src/a/ATest.java", "package a; import junit.framework.*;", "", Role::Test),
            ("src/a/ATest.java", "class ATest { @org.junit.Test public void a() {} }", "", Role::Test),
            ("src/a/ATest.java", "class ATest extends junit.framework.TestCase {}", "", Role::Test),
            ("src/a/A.java", "class A { /** Not a {@org.junit.Test}. */ }", "", Role::Production),
            ("src/main/java/A.java", "@com.google.protobuf.Generated class A {}", "", Role::Generated),
            ("target/generated-sources/x/a/A.java", "package a;", "", Role::Generated),
            ("src/main/java/A.java", "@Generated(\"x\") class A {}", "", Role::Generated),
            ("src/main/java/A.java", "class A { @GeneratedValue long id; }", "", Role::Production),
            ("src/test/kotlin/A.kt", "", "", Role::Test),
        ] {
            assert_eq!(place(path, text), Some((module.to_owned(), role)), "{path}");
        }
    }

    #[test]
    fn leaves_out_what_is_not_compiled_with_the_tests() {
        for path in ["src/test/resources/Broken.java", "src/main/kotlin/a/test/A.kt", "src/main/java/module-info.java"]
        {
            assert_eq!(place(path, ""), None, "{path}");
        }
    }
}
