//! What a Gradle build leaves out. A script is a program, so only plain ones are read.

use std::path::Path;

use globset::GlobSet;

use super::{Selection, globs, has_only_jupiter, stem};
use crate::project::declared::description::Module;
use crate::project::declared::folders_up_from;
use crate::project::lexer::{self, Kind};
use crate::project::read_text;

/// Plugins that choose no test framework.
const KNOWN_PLUGINS: [&str; 11] = [
    "java",
    "java-library",
    "application",
    "war",
    "jacoco",
    "maven-publish",
    "idea",
    "eclipse",
    "checkstyle",
    "org.springframework.boot",
    "io.spring.dependency-management",
];

/// Words by which a script hands the choice to code elsewhere, or makes it differently for several tasks.
const OTHER_WAYS: [&str; 9] =
    ["alias", "from", "suites", "useJUnit", "useTestNG", "register", "task", "project", "projects"];

/// The module's own script, and those of the folders above it.
pub fn scripts(project: &Path, module: &str) -> Vec<String> {
    let paths = folders_up_from(module)
        .flat_map(|folder| ["build.gradle", "build.gradle.kts"].map(|name| project.join(folder).join(name)));
    paths.filter_map(|path| read_text(&path).ok()).collect()
}

pub fn as_described(module: &Module) -> Selection {
    let frameworks: Vec<&str> = module.0.texts_at(&["run", "framework"]).collect();
    let all_use = |framework: &str| !frameworks.is_empty() && frameworks.iter().all(|&used| used == framework);
    let only_jupiter = all_use("junit-platform") && has_only_jupiter(module) == Some(true);
    Selection {
        lacks_vintage: only_jupiter,
        lacks_testng: only_jupiter,
        lacks_platform: all_use("junit"),
        names: names(module),
        names_methods: module.0.texts_at(&["run", "include-tests"]).next().is_some(),
        ..Selection::default()
    }
}

/// None unless each task goes by a rule for names. A list of packages or classes may be the share of just this run.
fn names(module: &Module) -> Option<GlobSet> {
    let (runs, mut patterns) = (module.0.at(&["run"]), Vec::new());
    for run in &runs {
        let included: Vec<&str> = run.texts_at(&["include"]).chain(run.texts_at(&["include-tests"])).collect();
        let is_rule = |name: &str| name.contains('*') && !name.contains(['.', '/']);
        if included.is_empty() || !included.iter().map(|pattern| stem(pattern)).all(is_rule) {
            return None;
        }
        patterns.extend(included.into_iter().chain(run.texts_at(&["exclude"])).chain(run.texts_at(&["exclude-tests"])));
    }
    globs(patterns).filter(|_| !runs.is_empty())
}

pub fn selection(project: &Path, scripts: &[String]) -> Selection {
    let catalogue = read_text(&project.join("gradle/libs.versions.toml")).unwrap_or_default();
    let tokens: Vec<_> =
        scripts.iter().flat_map(|script| lexer::code(script)).filter(|it| it.kind != Kind::Mark).collect();
    let words: Vec<&str> = tokens.iter().map(|token| token.text.trim_matches(['"', '\''])).collect();
    let mut plugins = words.windows(2).filter(|pair| ["id", "plugin"].contains(&pair[0])).map(|pair| pair[1]);
    if ["buildSrc", "build-logic"].iter().any(|folder| project.join(folder).exists())
        || ["settings.gradle", "settings.gradle.kts"].iter().any(|name| includes_a_build(&project.join(name)))
        || words.iter().any(|word| OTHER_WAYS.contains(word))
        || plugins.any(|plugin| !KNOWN_PLUGINS.contains(&plugin))
    {
        return Selection::default();
    }
    let mentions = |text: &str| catalogue.contains(text) || words.iter().any(|word| word.contains(text));
    let is_for_tests =
        |word: &&&str| word.split(':').nth(1).is_some_and(|name| name.contains("test") || name.contains("junit"));
    let is_known = |word: &&str| ["junit:", "org.junit.", "org.mockito:"].iter().any(|group| word.starts_with(group));
    let on_platform = scripts.first().is_some_and(|own| lexer::code(own).any(|token| token.text == "useJUnitPlatform"));
    let knows_engines = on_platform && catalogue.is_empty() && words.iter().filter(is_for_tests).all(is_known);
    Selection {
        lacks_vintage: knows_engines && !mentions("vintage"),
        lacks_platform: mentions("jupiter") && !mentions("useJUnit"),
        ..Selection::default()
    }
}

fn includes_a_build(settings: &Path) -> bool {
    read_text(settings).is_ok_and(|script| script.contains("includeBuild"))
}
