//! Which modules the tests of each module can load. What they run unseen stays within those.

use std::collections::BTreeMap;
use std::path::Path;

use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Walker};

use crate::project::{Project, read_text};
use crate::resolve::Program;

pub struct Modules<'p> {
    /// From each module's folder to those that it depends on.
    graph: DiGraphMap<&'p str, ()>,
}

impl<'p> Modules<'p> {
    /// A module depends on those that its sources use, and on those that its build file or one above it names.
    pub fn new(project: &'p Project, program: &Program<'p>) -> Self {
        let mut graph = DiGraphMap::new();
        for source in project.sources.iter().chain(&project.foreign_tests) {
            graph.add_node(source.module.as_str());
        }
        if graph.node_count() > 1 {
            for (user, used) in program.used_files() {
                graph.add_edge(program[user].source.module.as_str(), program[used].source.module.as_str(), ());
            }
            let modules: Vec<&str> = graph.nodes().collect();
            let mut by_name: BTreeMap<String, Vec<&str>> = BTreeMap::new();
            for &module in &modules {
                names_of(&project.root.join(module))
                    .into_iter()
                    .for_each(|name| by_name.entry(name).or_default().push(module));
            }
            let mut named_in: BTreeMap<&Path, Vec<String>> = BTreeMap::new();
            for module in modules {
                for folder in Path::new(module).ancestors() {
                    let named = named_in.entry(folder).or_insert_with(|| dependencies(&project.root.join(folder)));
                    for &used in named.iter().filter_map(|name| by_name.get(name)).flatten() {
                        graph.add_edge(module, used, ());
                    }
                }
            }
        }
        Self { graph }
    }

    /// The module itself and all that it depends on, sorted.
    pub fn within_reach(&self, module: &'p str) -> Vec<&'p str> {
        let mut reached: Vec<&str> = Dfs::new(&self.graph, module).iter(&self.graph).collect();
        reached.sort_unstable();
        reached
    }
}

/// What a build file may call the module in this folder.
fn names_of(folder: &Path) -> Vec<String> {
    let pom = without(&build_file(folder, "pom.xml"), "<parent>", "</parent>");
    let artifact = between(&pom, "<artifactId>", "</artifactId>").next().map(str::to_owned);
    let own = folder.file_name().map(|name| name.to_string_lossy().into_owned());
    own.into_iter().chain(artifact).map(|name| normal(&name)).filter(|name| !name.is_empty()).collect()
}

/// The names of the modules that the build files in this folder may depend on.
fn dependencies(folder: &Path) -> Vec<String> {
    let pom = without(&build_file(folder, "pom.xml"), "<dependencyManagement>", "</dependencyManagement>");
    let maven = between(&pom, "<dependency>", "</dependency>")
        .flat_map(|one| between(one, "<artifactId>", "</artifactId>").next());
    let script = build_file(folder, "build.gradle") + &build_file(folder, "build.gradle.kts");
    let accessors = script.split("projects.").skip(1).filter_map(|rest| rest.split([')', '\n', ' ']).next());
    let gradle = between(&script, "project(", ")").chain(accessors).flat_map(|path| path.split([':', '.', ',']));
    maven.chain(gradle).map(normal).collect()
}

fn build_file(folder: &Path, name: &str) -> String {
    read_text(&folder.join(name)).unwrap_or_default()
}

fn between<'t>(text: &'t str, start: &'t str, end: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(start).skip(1).filter_map(move |rest| Some(rest.split_once(end)?.0))
}

fn without(text: &str, start: &str, end: &str) -> String {
    between(text, start, end).next().map_or_else(|| text.to_owned(), |inside| text.replacen(inside, "", 1))
}

/// Gradle spells `order-api` as `orderApi` too.
fn normal(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}
