//! The source roots of a pom: its own, those that it inherits, and those that plugins add.

use super::SourceRoot;
use super::pom::Poms;
use super::xml::Element;
use crate::project::Role;

pub(super) fn roots(poms: &Poms, modules: &[String]) -> Vec<SourceRoot> {
    let mut roots = Vec::new();
    for module in modules {
        let lineage = poms.lineage(module);
        let mut add = |path: &str, role| {
            let folder = lineage.interpolate(path);
            roots.push(SourceRoot { module: module.clone(), folder, role, is_for_subprojects: false });
        };
        for (name, role) in [("sourceDirectory", Role::Production), ("testSourceDirectory", Role::Test)] {
            let nearest = lineage.0.iter().find_map(|pom| pom.text_at(&["build", name]));
            nearest.into_iter().for_each(|folder| add(folder, role));
        }
        let builds = lineage.all_at(&["build"]);
        builds.into_iter().flat_map(further_roots).for_each(|(folder, role)| add(&folder.text, role));
    }
    roots
}

/// The paths of the modules that a pom lists, in any profile.
pub(super) fn listed_modules(poms: &Poms, module: &str) -> Vec<String> {
    let lineage = poms.lineage(module);
    let listed = lineage.0.iter().take(1).flat_map(|pom| [pom.below("module"), pom.below("subproject")]).flatten();
    listed.filter_map(|path| super::join(module, lineage.interpolate(&path.text).trim_end_matches("pom.xml"))).collect()
}

/// Those of Maven 4's `sources`, of `build-helper-maven-plugin` and of the compiler's own executions.
fn further_roots(build: &Element) -> Vec<(&Element, Role)> {
    let mut found = Vec::new();
    for source in build.at(&["sources", "source"]).into_iter().filter(|it| it.text_at(&["lang"]) != Some("resources")) {
        let role = if source.text_at(&["scope"]) == Some("test") { Role::Test } else { Role::Production };
        found.extend(source.at(&["directory"]).into_iter().map(|folder| (folder, role)));
    }
    let plugins = [build.at(&["plugins", "plugin"]), build.at(&["pluginManagement", "plugins", "plugin"])];
    for execution in plugins.iter().flatten().flat_map(|plugin| plugin.at(&["executions", "execution"])) {
        let goals = [execution.at(&["goals", "goal"]), execution.at(&["id"])];
        let role = goals.iter().flatten().find_map(|goal| match goal.text.as_str() {
            "add-test-source" | "testCompile" | "default-testCompile" => Some(Role::Test),
            "add-source" | "compile" | "default-compile" => Some(Role::Production),
            _ => None,
        });
        let lists = ["sources", "compileSourceRoots"].map(|list| execution.at(&["configuration", list]));
        found.extend(lists.iter().flatten().flat_map(|list| &list.children).filter_map(|folder| Some((folder, role?))));
    }
    found
}
