//! What a running build says of itself. `Description.java`, in the plugins, writes it.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::xml::Element;
use super::{Owner, SourceRoots, folders_up_from};
use crate::error::{Error, Result};
use crate::project::{Role, files_below, is_within, read_text, relative};

/// Names the file.
const VARIABLE: &str = "ASSERTGAP_BUILD";
const VERSION: &str = "1";

/// Empty unless a plugin started this process.
#[derive(Debug, Default)]
pub struct Description {
    pub roots: SourceRoots,
    /// The roots that the build fills itself, each with the role of the code that is compiled beside it.
    pub generated: Vec<(String, Role)>,
    /// The program and the options that start this build again.
    pub launcher: Vec<String>,
    pub agent_jar: Option<PathBuf>,
    pub java: Option<PathBuf>,
    modules: BTreeMap<String, Module>,
}

#[derive(Debug, Hash)]
pub struct Module(pub(super) Element);

impl Description {
    pub fn from_environment(project: &Path) -> Result<Self> {
        let Some(file) = env::var_os(VARIABLE).map(PathBuf::from) else { return Ok(Self::default()) };
        let build = Element::parse(&read_text(&file)?).filter(|build| build.text_at(&["version"]) == Some(VERSION));
        build.map(|build| Self::of(project, build)).ok_or_else(|| {
            Error::new(format!("{} is no description of a build that this release can read", file.display()))
                .with_help("use a plugin and an executable of the same release")
        })
    }

    pub fn modules(&self) -> impl Iterator<Item = (&str, &Module)> {
        self.modules.iter().map(|(folder, module)| (folder.as_str(), module))
    }

    pub fn module(&self, folder: &str) -> Option<&Module> {
        self.modules.get(folder)
    }

    /// The folders of the module and of those on its tests' class path.
    pub fn loaded_by(&self, folder: &str) -> Vec<&str> {
        let used: FxHashSet<&str> = self.module(folder).into_iter().flat_map(Module::uses).collect();
        let is_loaded =
            |(other, module): &(&str, &Module)| *other == folder || module.id().is_some_and(|id| used.contains(id));
        self.modules().filter(is_loaded).map(|(folder, _)| folder).collect()
    }

    /// A root whose files git ignores, so that no walk lists them, is one that the build fills.
    pub fn take_unlisted_for_generated(&mut self, project: &Path, listed: &[String]) {
        if self.roots.by_folder.is_empty() {
            return;
        }
        let mut settled: FxHashSet<&str> = listed.iter().flat_map(|file| folders_up_from(file)).collect();
        settled.extend(self.generated.iter().map(|(folder, _)| folder.as_str()));
        let unlisted = self.roots.by_folder.iter().filter(|(folder, _)| !settled.contains(folder.as_str()));
        let filled = unlisted.filter(|(folder, _)| !files_below(&project.join(folder), ".java").is_empty());
        let filled: Vec<_> = filled.map(|(folder, owners)| (folder.clone(), owners[0].role)).collect();
        self.generated.extend(filled);
    }

    fn of(project: &Path, build: Element) -> Self {
        let mut description = Self {
            launcher: build.texts_at(&["launcher"]).map(str::to_owned).collect(),
            agent_jar: build.text_at(&["agent"]).map(PathBuf::from),
            java: build.text_at(&["java"]).map(PathBuf::from),
            ..Self::default()
        };
        for element in build.children.into_iter().filter(|child| child.name == "module") {
            let Some(module) = element.text_at(&["folder"]).and_then(|path| inside(project, path)) else { continue };
            let output = element.text_at(&["output"]).and_then(|path| inside(project, path));
            let output = output.filter(|output| !is_within(&module, output));
            for (name, role) in [("production", Role::Production), ("tests", Role::Test)] {
                for folder in element.texts_at(&[name]).filter_map(|path| inside(project, path)) {
                    let is_generated = output.as_ref().is_some_and(|output| is_within(&folder, output));
                    description.generated.extend(is_generated.then(|| (folder.clone(), role)));
                    description.roots.by_folder.entry(folder).or_default().push(Owner { module: module.clone(), role });
                }
            }
            description.modules.insert(module, Module(element));
        }
        description
    }
}

impl Module {
    /// Where its production classes are compiled to.
    pub fn class_folders(&self) -> impl Iterator<Item = &Path> {
        self.0.texts_at(&["classes"]).map(Path::new)
    }

    /// For each run of tests that it may have, the folder for the agent and the one for the tests' reports.
    pub fn runs(&self) -> impl Iterator<Item = (&Path, &Path)> {
        let runs = self.0.at(&["run"]).into_iter();
        runs.filter_map(|run| Some((Path::new(run.text_at(&["folder"])?), Path::new(run.text_at(&["reports"])?))))
    }

    pub(super) fn id(&self) -> Option<&str> {
        self.0.text_at(&["id"])
    }

    /// The ids of the modules that it depends on, among others.
    pub(super) fn uses(&self) -> impl Iterator<Item = &str> {
        self.0.texts_at(&["uses"]).chain(self.class_path().into_iter().flatten())
    }

    /// The `group:name` of each library and the id of each module that its tests can load, if the build has told.
    pub(super) fn class_path(&self) -> Option<impl Iterator<Item = &str>> {
        Some(self.0.at(&["class-path"]).pop()?.texts_at(&["entry"]))
    }

    /// As much of it as tells which tests run.
    pub(super) fn effective_pom(&self) -> Option<&Element> {
        self.0.at(&["project"]).pop()
    }
}

/// None for a folder that does not exist, or lies outside the project.
fn inside(project: &Path, folder: &str) -> Option<String> {
    dunce::canonicalize(folder).ok().filter(|folder| folder.starts_with(project)).map(|it| relative(project, &it))
}
