//! Which modules the tests of each module can load. What they run unseen stays within those.

use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Walker};

use crate::project::Project;
use crate::resolve::Program;

pub struct Modules<'p> {
    /// From each module's folder to those that it depends on.
    graph: DiGraphMap<&'p str, ()>,
}

impl<'p> Modules<'p> {
    /// A module depends on those that its sources use, and on those that its build names.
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
            graph.extend(project.layout.declared.dependencies(&project.root, &modules));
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
