//! The source tree matches `docs/architecture.md`, imports run one way, and every test is run.

use std::fs;
use std::path::Path;

use crate::support::repository;

fn documented_layers() -> Vec<String> {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    page.lines().filter_map(|line| Some(line.strip_prefix("| `src/")?.split('`').next()?.to_owned())).collect()
}

#[test]
fn the_architecture_page_lists_every_layer() {
    let folders =
        fs::read_dir(repository().join("src")).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir());
    let mut actual: Vec<String> = folders.map(|entry| entry.file_name().into_string().unwrap()).collect();
    let mut documented = documented_layers();
    actual.sort();
    documented.sort();
    assert_eq!(actual, documented);
}

#[test]
fn a_layer_imports_only_from_those_above_it() {
    let layers = documented_layers();
    for (index, layer) in layers.iter().enumerate() {
        for file in walkdir::WalkDir::new(repository().join("src").join(layer)).into_iter().map(Result::unwrap) {
            let text = fs::read_to_string(file.path()).unwrap_or_default();
            let lower = layers[index + 1..].iter().find(|lower| text.contains(&format!("crate::{lower}::")));
            assert_eq!(lower, None, "{} imports from below", file.path().display());
            assert!(
                layer == "syntax" || !text.contains("tree_sitter::"),
                "{} knows tree-sitter",
                file.path().display()
            );
        }
    }
}

/// A file that no target names would not even be compiled.
#[test]
fn each_test_file_belongs_to_a_target() {
    let (folder, targets) = (repository().join("tests/e2e"), ["main", "source", "cases", "packaging"]);
    let read = |folder: &Path, name: &str| fs::read_to_string(folder.join(name).with_extension("rs"));
    let in_targets: String = targets.iter().map(|target| read(&folder, target).unwrap()).collect();
    for path in walkdir::WalkDir::new(&folder).into_iter().map(|entry| entry.unwrap().into_path()) {
        let (parent, name) = (path.parent().unwrap(), path.file_stem().unwrap().to_str().unwrap());
        if path.extension() == Some("rs".as_ref()) && name != "mod" && !targets.contains(&name) {
            let list = read(parent, "mod").unwrap_or_else(|_| in_targets.clone());
            assert!(list.contains(&format!("mod {name};")), "no target names {}", path.display());
        }
    }
}

#[test]
fn no_files_of_the_analysis_core_import_each_other_in_a_circle() {
    for folder in ["ops", "domain", "effects", "interp", "models", "models/jdk", "harness"] {
        let paths = fs::read_dir(repository().join("src").join(folder)).unwrap().map(|entry| entry.unwrap().path());
        let files: Vec<(String, String)> = paths
            .filter_map(|path| Some((path.file_stem()?.to_str()?.to_owned(), fs::read_to_string(&path).ok()?)))
            .collect();
        let mut graph = petgraph::graphmap::DiGraphMap::<&str, ()>::new();
        for ((name, text), (other, _)) in files.iter().flat_map(|file| files.iter().map(move |other| (file, other))) {
            let mut lists = text.split("use super::{").skip(1).filter_map(|rest| rest.split_once('}'));
            let is_listed = lists.any(|(list, _)| list.split(',').any(|item| item.trim() == other));
            if name != other && (is_listed || text.contains(&format!("super::{other}::"))) {
                graph.add_edge(name, other, ());
            }
        }
        let circles: Vec<_> = petgraph::algo::kosaraju_scc(&graph).into_iter().filter(|part| part.len() > 1).collect();
        assert!(graph.edge_count() > 0 && circles.is_empty(), "{folder}: {circles:?}");
    }
}
