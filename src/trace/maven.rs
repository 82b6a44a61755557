//! Which test classes Surefire and Failsafe run, as far as names and poms tell.

use crate::project::Project;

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
        project.layout.declared.has_maven_plugin(module, self.artifact())
    }

    /// Whether a pom replaces the default includes.
    pub fn has_own_includes(self, project: &Project, module: &str) -> bool {
        project.layout.declared.has_own_includes(module, self.artifact())
    }

    fn artifact(self) -> &'static str {
        match self {
            Self::Surefire => "maven-surefire-plugin",
            Self::Failsafe => "maven-failsafe-plugin",
        }
    }
}
