//! The source roots that a Gradle script spells out. Groovy and Kotlin split into tokens much as Java does.

use std::path::Path;

use rayon::prelude::*;

use super::{SourceRoot, join};
use crate::project::layout::names_tests;
use crate::project::lexer::{self, Kind, Token};
use crate::project::{Role, read_text};

const LANGUAGES: [&str; 4] = ["java", "groovy", "kotlin", "scala"];

/// The words that may stand between `sourceSets` and the name of a set.
const SELECTORS: [&str; 8] = ["val", "named", "get", "getByName", "create", "register", "maybeCreate", "SourceSet"];

pub(super) fn roots(project: &Path, modules: &[String]) -> Vec<SourceRoot> {
    modules.par_iter().flat_map_iter(|module| roots_in(&script(&project.join(module)), module)).collect()
}

/// Empty for a folder that has none.
pub(super) fn script(folder: &Path) -> String {
    let scripts = ["build.gradle", "build.gradle.kts"].map(|name| read_text(&folder.join(name)).unwrap_or_default());
    scripts.join("\n")
}

fn roots_in(script: &str, module: &str) -> Vec<SourceRoot> {
    let mut roots = Vec::new();
    // The statement that is being read, after those that opened the blocks around it.
    let (mut path, mut starts, mut start) = (Vec::<Token>::new(), Vec::new(), 0);
    for token in lexer::code(script).chain(lexer::code(";")) {
        let starts_a_line = path[start..].last().is_some_and(|last| {
            script.get(last.end()..token.start).is_some_and(|gap| gap.contains('\n'))
                && !matches!(last.text, "," | "=" | "(" | "[" | "." | "+")
                && !matches!(token.text, "." | "{")
        });
        if starts_a_line || matches!(token.text, ";" | "}") {
            roots.extend(roots_of_statement(&path, module).unwrap_or_default());
            start = if token.text == "}" { starts.pop().unwrap_or_default() } else { start };
            path.truncate(start);
        }
        match token.text {
            "{" => starts.push(std::mem::replace(&mut start, path.len())),
            ";" | "}" => {}
            _ => path.push(token),
        }
    }
    roots
}

fn roots_of_statement(path: &[Token<'_>], module: &str) -> Option<Vec<SourceRoot>> {
    let verb = path.iter().position(|token| matches!(token.text, "srcDir" | "srcDirs" | "setSrcDirs"))?;
    let names: Vec<&str> = path[..verb].iter().filter(|token| token.kind != Kind::Mark).map(unquoted).collect();
    let after = |name: &str| names.iter().position(|found| *found == name).map(|at| &names[at + 1..]);
    let set = after("sourceSets").and_then(|rest| rest.iter().find(|name| !SELECTORS.contains(name)));
    let role = match set {
        _ if !names.iter().any(|name| LANGUAGES.contains(name)) || names.contains(&"resources") => return None,
        Some(&"main") => Role::Production,
        _ if set.is_some_and(|set| names_tests(set)) || after("suites").is_some() => Role::Test,
        _ => return None,
    };
    let is_elsewhere = |token: &Token| {
        matches!(token.text, "-" | "buildDir" | "buildDirectory" | "rootDir" | "rootProject" | "tasks")
            || unquoted(token).starts_with(':')
    };
    if path[verb..].iter().any(is_elsewhere) {
        return None;
    }
    let subproject = names.iter().find_map(|name| name.strip_prefix(':'));
    let module = join(module, &subproject.unwrap_or_default().replace(':', "/"))?;
    let scopes: &[bool] = match (after("subprojects"), after("allprojects")) {
        (Some(_), _) => &[true],
        (_, Some(_)) => &[true, false],
        _ => &[false],
    };
    let folders = path[verb..].iter().filter(|token| token.kind == Kind::Quoted).map(unquoted);
    let folders = folders.map(|folder| folder.replace("${projectDir}", ".").replace("$projectDir", "."));
    let root = |folder: &String, is_for_subprojects| SourceRoot {
        module: module.clone(),
        folder: folder.clone(),
        role,
        is_for_subprojects,
    };
    Some(folders.flat_map(|folder| scopes.iter().map(move |&scope| root(&folder, scope))).collect())
}

fn unquoted<'a>(token: &Token<'a>) -> &'a str {
    token.text.trim_matches(['"', '\''])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folders(script: &str) -> Vec<String> {
        let describe = |root: SourceRoot| format!("{:?} {}", root.role, join(&root.module, &root.folder).unwrap());
        roots_in(script, "").into_iter().map(describe).collect()
    }

    #[test]
    fn reads_each_spelling_of_a_test_root() {
        for script in [
            "sourceSets.test.java.srcDir 'checks'",
            "sourceSets {\n  main.resources.srcDir 'no'\n  test {\n    java {\n srcDirs = [\n'checks'\n]\n}\n}\n}",
            "sourceSets { smokeTest { java.srcDirs += file(\"${projectDir}/checks\"); resources { srcDir 'no' } } }",
            "sourceSets[\"test\"].java.srcDir(\"checks\") // sourceSets.test.java.srcDir 'no'",
            "sourceSets { named(\"test\") { java.setSrcDirs(listOf(\"checks\")) } }",
            "sourceSets {\n val integrationTest by creating {\n java\n .srcDir(\"./checks/\") } }",
            "testing { suites { register<JvmTestSuite>(\"smoke\") { sources { java { srcDir(\"checks\") } } } } }",
        ] {
            assert_eq!(folders(script), ["Test checks"], "{script}");
        }
    }

    #[test]
    fn a_root_belongs_to_the_project_that_its_block_names() {
        let script = "project(':a:b') { sourceSets.main.java.srcDirs 'one',\n 'two' }\nsourceSets.test.java.srcDir 'c'";
        assert_eq!(folders(script), ["Production a/b/one", "Production a/b/two", "Test c"]);
    }

    #[test]
    fn leaves_what_is_removed_computed_or_of_no_known_role() {
        let script = "sourceSets { test.java.srcDirs -= 'a'; test.java.srcDir project(':b').file('c') }}}\n\
            sourceSets.jmh.java.srcDir 'd'; sourceSets.test.java.srcDir(layout.buildDirectory.dir('e'))";
        assert_eq!(folders(script), [""; 0]);
    }
}
