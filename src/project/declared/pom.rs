//! A project's poms, each with its parents and its properties.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::join;
use super::xml::Element;
use crate::project::read_text;

/// Parents and properties may form a cycle.
const MAX_STEPS: usize = 16;

#[derive(Debug, Default)]
pub struct Poms {
    by_folder: FxHashMap<String, Element>,
    folder_by_artifact: FxHashMap<String, String>,
}

/// A module's pom, and then its parents as far as the project holds them. Empty for a folder with no pom.
pub struct Lineage<'p>(pub Vec<&'p Element>);

impl Poms {
    pub fn read(project: &Path, modules: &[String]) -> Self {
        let read = |module: &str| Element::parse(&read_text(&project.join(module).join("pom.xml")).ok()?);
        let mut poms: Vec<_> = modules.par_iter().filter_map(|module| Some((module.clone(), read(module)?))).collect();
        poms.sort_unstable_by(|a, b| b.0.cmp(&a.0));
        let artifact = |(folder, pom): &(String, Element)| Some((pom.text_at(&["artifactId"])?.into(), folder.clone()));
        Self { folder_by_artifact: poms.iter().filter_map(artifact).collect(), by_folder: poms.into_iter().collect() }
    }

    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.by_folder.keys().map(String::as_str)
    }

    pub fn lineage(&self, module: &str) -> Lineage<'_> {
        let own = self.by_folder.get_key_value(module);
        let poms = std::iter::successors(own, |&(folder, pom)| self.parent(folder, pom));
        Lineage(poms.take(MAX_STEPS).map(|(_, pom)| pom).collect())
    }

    /// Maven looks at the relative path, and then among the other modules.
    fn parent(&self, folder: &str, pom: &Element) -> Option<(&String, &Element)> {
        let artifact = pom.text_at(&["parent", "artifactId"])?;
        let path = pom.text_at(&["parent", "relativePath"]).unwrap_or("..").trim_end_matches("pom.xml");
        let places = [join(folder, path), self.folder_by_artifact.get(artifact).cloned()];
        let others = places.into_iter().flatten().filter(|place| place != folder);
        let mut candidates = others.filter_map(|place| self.by_folder.get_key_value(&place));
        candidates.find(|(_, parent)| parent.text_at(&["artifactId"]) == Some(artifact))
    }
}

impl<'p> Lineage<'p> {
    /// What each pom and each of its profiles has at this path, the nearest first.
    pub fn all_at(&self, path: &[&str]) -> Vec<&'p Element> {
        let holders = self.0.iter().flat_map(|&pom| [vec![pom], pom.at(&["profiles", "profile"])]).flatten();
        holders.flat_map(|holder| holder.at(path)).collect()
    }

    /// The declarations of a plugin, whether in use or only managed.
    pub fn plugins(&self, artifact: &str) -> Vec<&'p Element> {
        let plugins = self.all_at(&["build"]).into_iter().flat_map(|build| build.below("plugin"));
        plugins.filter(|plugin| plugin.text_at(&["artifactId"]) == Some(artifact)).collect()
    }

    /// Stops at the first property that no pom sets outside its profiles.
    pub fn interpolate(&self, text: &str) -> String {
        self.expand(text, |name| self.property(name))
    }

    /// Stops also at a property that a profile may change.
    pub fn interpolate_for_all_profiles(&self, text: &str) -> String {
        let varies =
            |name: &str| self.0.iter().any(|pom| !pom.at(&["profiles", "profile", "properties", name]).is_empty());
        self.expand(text, |name| self.property(name).filter(|_| !varies(name)))
    }

    fn expand(&self, text: &str, value_of: impl Fn(&str) -> Option<&'p str>) -> String {
        let replace_first = |text: &String| {
            let (before, rest) = text.split_once("${")?;
            let (name, after) = rest.split_once('}')?;
            Some(format!("{before}{}{after}", value_of(name)?))
        };
        std::iter::successors(Some(text.to_owned()), replace_first).take(MAX_STEPS).last().unwrap_or_default()
    }

    fn property(&self, name: &str) -> Option<&'p str> {
        let nearest = |path: &[&str]| self.0.iter().find_map(|pom| pom.text_at(path));
        match name.strip_prefix("project.").or_else(|| name.strip_prefix("pom.")).unwrap_or(name) {
            "basedir" => Some("."),
            "artifactId" => nearest(&["artifactId"]),
            "parent.artifactId" => nearest(&["parent", "artifactId"]),
            _ => nearest(&["properties", name]),
        }
    }
}
