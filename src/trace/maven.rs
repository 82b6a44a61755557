//! Which test classes Surefire and Failsafe run, as far as names and the project's own poms tell.

use std::path::Path;

use crate::project::{self, Project};

#[derive(Clone, Copy)]
pub enum Plugin {
    Surefire,
    Failsafe,
}

impl Plugin {
    /// Whether its default includes take a class of this simple name.
    pub fn runs_by_default(self, class: &str) -> bool {
        let (start, ends) = match self {
            Self::Surefire => ("Test", &["Test", "Tests", "TestCase"][..]),
            Self::Failsafe => ("IT", &["IT", "ITCase"][..]),
        };
        class.starts_with(start) || ends.iter().any(|end| class.ends_with(end))
    }

    pub fn is_declared(self, project: &Project, module: &str) -> bool {
        !self.declarations(project, module).is_empty()
    }

    /// Whether a pom replaces the default includes.
    pub fn has_own_includes(self, project: &Project, module: &str) -> bool {
        let chooses = |text: &String| text.contains("<include>") || text.contains("<suiteXmlFile>");
        self.declarations(project, module).iter().any(chooses)
    }

    /// The text of each, in the module's pom and in those of the folders around it.
    fn declarations(self, project: &Project, module: &str) -> Vec<String> {
        let artifact = match self {
            Self::Surefire => "maven-surefire-plugin",
            Self::Failsafe => "maven-failsafe-plugin",
        };
        let pom = |folder: &Path| project::read_text(&project.root.join(folder).join("pom.xml")).ok();
        let poms: Vec<String> = Path::new(module).ancestors().filter_map(pom).collect();
        let plugins = poms.iter().flat_map(|pom| pom.split("<plugin>").skip(1));
        let plugins = plugins.filter_map(|rest| Some(rest.split_once("</plugin>")?.0));
        plugins.filter(|plugin| plugin.contains(artifact)).map(str::to_owned).collect()
    }
}
