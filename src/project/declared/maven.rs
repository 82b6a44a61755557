//! The source roots of a pom: its own, those that it inherits, and those that plugins add.

use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::Event;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{SourceRoot, join};
use crate::project::{Role, read_text};

/// Parents, properties and elements may form a cycle, or nest without end.
const MAX_DEPTH: usize = 16;

/// Most of a pom, and no place for a source root.
const UNREAD: [&str; 3] = ["dependencies", "dependencyManagement", "reporting"];

#[derive(Default)]
struct Element {
    name: String,
    text: String,
    children: Vec<Element>,
}

pub(super) fn roots(project: &Path, modules: &[String]) -> Vec<SourceRoot> {
    let read = |module: &str| parse(&read_text(&project.join(module).join("pom.xml")).ok()?);
    let poms: FxHashMap<&str, Element> =
        modules.par_iter().filter_map(|module| Some((module.as_str(), read(module)?))).collect();
    let mut roots = Vec::new();
    for module in modules {
        let lineage = lineage(&poms, module);
        let mut add = |path: &str, role| {
            let folder = interpolate(path, &lineage);
            roots.push(SourceRoot { module: module.clone(), folder, role, is_for_subprojects: false });
        };
        for (name, role) in [("sourceDirectory", Role::Production), ("testSourceDirectory", Role::Test)] {
            let nearest = lineage.iter().find_map(|pom| pom.at(&["build", name]).into_iter().next());
            nearest.into_iter().for_each(|folder| add(&folder.text, role));
        }
        let builds = lineage.iter().flat_map(|pom| [pom.at(&["build"]), pom.at(&["profiles", "profile", "build"])]);
        builds.flatten().flat_map(further_roots).for_each(|(folder, role)| add(&folder.text, role));
    }
    roots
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

/// A module's pom, and then its parents as far as the project holds them.
fn lineage<'p>(poms: &'p FxHashMap<&str, Element>, module: &str) -> Vec<&'p Element> {
    let parent = |(folder, pom): &(String, &'p Element)| {
        let path = pom.text_at(&["parent", "relativePath"]).unwrap_or("..").trim_end_matches("pom.xml");
        let folder = join(folder, path)?;
        let parent = poms.get(folder.as_str())?;
        (parent.text_at(&["artifactId"]) == Some(pom.text_at(&["parent", "artifactId"])?)).then_some((folder, parent))
    };
    let own = poms.get(module).map(|pom| (module.to_owned(), pom));
    std::iter::successors(own, parent).take(MAX_DEPTH).map(|(_, pom)| pom).collect()
}

fn interpolate(path: &str, lineage: &[&Element]) -> String {
    let replace_first = |path: &String| {
        let (before, rest) = path.split_once("${")?;
        let (name, after) = rest.split_once('}')?;
        let value = match name {
            "basedir" | "project.basedir" | "pom.basedir" => ".",
            _ => lineage.iter().find_map(|pom| pom.text_at(&["properties", name]))?,
        };
        Some(format!("{before}{value}{after}"))
    };
    std::iter::successors(Some(path.to_owned()), replace_first).take(MAX_DEPTH).last().unwrap_or_default()
}

/// None for a pom that Maven would refuse too.
fn parse(text: &str) -> Option<Element> {
    let (mut reader, mut open) = (Reader::from_str(text), vec![Element::default()]);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) if UNREAD.contains(&tag.name().0) || open.len() > MAX_DEPTH => {
                reader.read_to_end(tag.name()).ok()?;
            }
            Event::Start(tag) => open.push(Element { name: tag.name().0.to_owned(), ..Element::default() }),
            Event::Text(text) => open.last_mut()?.text += text.trim(),
            Event::End(_) => {
                let closed = open.pop()?;
                open.last_mut()?.children.push(closed);
            }
            Event::Eof => return open.pop()?.children.pop(),
            _ => {}
        }
    }
}

impl Element {
    fn at(&self, path: &[&str]) -> Vec<&Element> {
        let Some((name, rest)) = path.split_first() else { return vec![self] };
        self.children.iter().filter(|child| child.name == *name).flat_map(|child| child.at(rest)).collect()
    }

    fn text_at(&self, path: &[&str]) -> Option<&str> {
        self.at(path).first().map(|element| element.text.as_str())
    }
}
