//! What the data names exists, and has a signature that fits its role.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::api::{API, Method, matches};
use crate::support::repository;

/// No jar of the first two is at hand, and the third is the resolver's name for the type of `System.out`.
const UNCHECKED: [&str; 3] = ["androidx.test.espresso.*", "org.approvej.ApprovalBuilder", "java.lang.System.Console"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Data {
    types: Vec<Entry>,
    annotations: BTreeMap<String, Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    names: Vec<String>,
    extends: Vec<String>,
    returns: Option<String>,
    methods: BTreeMap<String, Vec<String>>,
    results: BTreeMap<String, Vec<String>>,
}

/// All but the agent's own file, whose names may be those of constants.
static DATA: LazyLock<Vec<Data>> = LazyLock::new(|| {
    let paths = std::fs::read_dir(repository().join("src/library/data")).unwrap().map(|entry| entry.unwrap().path());
    let shared = paths.filter(|path| !path.ends_with("agent.toml"));
    shared.map(|path| toml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()).collect()
});

fn entries() -> impl Iterator<Item = &'static Entry> {
    DATA.iter().flat_map(|data| &data.types).filter(|entry| entry.names != ["?"])
}

fn marked(mark: &str) -> impl Iterator<Item = &'static str> {
    DATA.iter().filter_map(move |data| data.annotations.get(mark)).flatten().map(String::as_str)
}

/// A chain's type may be made up, and then stands for all the real types that the chain goes through.
fn is_a_chain(name: &str) -> bool {
    entries().any(|entry| entry.returns.as_deref() == Some(name))
}

impl Entry {
    fn types(&self) -> Vec<&'static str> {
        self.names.iter().flat_map(|name| API.named(name)).collect()
    }

    /// With those of the whole library, for an entry that describes a chain.
    fn real_methods(&self) -> Vec<(&'static str, &'static Method)> {
        let chains = self
            .names
            .iter()
            .filter(|name| entries().any(|it| it.returns.as_ref().is_some_and(|to| matches(name, to))));
        let library = |name: &String| {
            name.split_inclusive('.').take(if name.contains("spring") { 4 } else { 2 }).collect::<String>()
        };
        let others = chains.flat_map(|name| API.named(&(library(name) + "*")));
        API.methods(&self.types().into_iter().chain(others).collect::<Vec<_>>())
    }

    fn patterns(&self) -> impl Iterator<Item = (&str, &str)> {
        self.methods.iter().flat_map(|(role, names)| names.iter().map(move |name| (role.as_str(), name.as_str())))
    }

    fn role_of(&self, method: &str) -> Option<&str> {
        let fitting = self.patterns().filter(|(_, pattern)| matches(pattern, method));
        fitting.max_by_key(|(_, pattern)| (!pattern.contains('*'), pattern.len())).map(|(role, _)| role)
    }
}

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: BTreeSet<String> = faults.into_iter().collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_type_and_annotation_exists() {
    let types = entries().flat_map(|entry| &entry.names);
    let types =
        types.filter(|name| API.named(name).is_empty() && !is_a_chain(name) && !UNCHECKED.contains(&name.as_str()));
    let annotations = DATA.iter().flat_map(|data| data.annotations.values().flatten());
    assert_none(
        types
            .chain(annotations.filter(|name| !API.types.get(name.as_str()).is_some_and(|it| it.is_annotation)))
            .cloned(),
    );
}

#[test]
fn each_method_pattern_names_a_method() {
    assert_none(entries().filter(|entry| !UNCHECKED.iter().any(|name| entry.names == [*name])).flat_map(|entry| {
        let methods: BTreeSet<&str> = entry.real_methods().iter().map(|(_, method)| method.name).collect();
        let patterns = entry.methods.values().chain(entry.results.values()).flatten();
        let idle = patterns.filter(move |pattern| !methods.iter().any(|method| matches(pattern, method)));
        idle.map(|pattern| format!("{}#{pattern}", entry.names[0]))
    }));
}

#[test]
fn supertypes_and_results_are_the_real_ones() {
    let mut faults = Vec::new();
    for (entry, ty) in entries().flat_map(|entry| entry.types().into_iter().map(move |ty| (entry, ty))) {
        let unrelated = entry.extends.iter().filter(|base| !API.with_supertypes(&[ty]).contains(base.as_str()));
        faults.extend(unrelated.map(|base| format!("{ty} does not extend {base}")));
        for (result, pattern) in entry.results.iter().flat_map(|(ty, names)| names.iter().map(move |name| (ty, name))) {
            // A generic result is erased to `Object`.
            let result = match result.as_str() {
                "this" => ty,
                "argument" => "java.lang.Object",
                named => named,
            };
            let is_wrong = |method: &&Method| {
                matches(pattern, method.name)
                    && method.result != "void"
                    && !API.with_supertypes(&[method.result]).contains(result)
            };
            let wrong = API.types[ty].methods.iter().filter(is_wrong);
            faults.extend(wrong.map(|method| format!("{ty}#{} gives {}, not {result}", method.name, method.result)));
        }
    }
    assert_none(faults);
}

/// Such an oracle is taken to read little, and its lambda could read anything.
#[test]
fn no_shallow_oracle_takes_code() {
    let gives_a_message = |method: &Method| method.parameters.last() == Some(&"java.util.function.Supplier");
    assert_none(entries().filter(|entry| entry.methods.contains_key("assert-shallow")).flat_map(|entry| {
        let shallow =
            API.methods(&entry.types()).into_iter().filter(|(_, it)| entry.role_of(it.name) == Some("assert-shallow"));
        shallow
            .filter(|(_, it)| API.takes_code(it) && !gives_a_message(it))
            .map(|(owner, it)| format!("{owner}#{}", it.name))
    }));
}

#[test]
fn each_annotation_that_is_composed_of_a_marked_one_has_its_mark() {
    let bootstraps = ["org.springframework.test.context.BootstrapWith"];
    let mut faults = Vec::new();
    for (mark, also) in [("application", &bootstraps[..]), ("test", &[]), ("route", &[]), ("component", &[])] {
        let known: BTreeSet<&str> = marked(mark).chain(also.iter().copied()).collect();
        let is_composed =
            |name: &'static str| API.closure(&[name], |ty| ty.annotations.clone()).iter().any(|it| known.contains(it));
        let annotations = API.types.iter().filter(|(_, ty)| ty.is_annotation).map(|(&name, _)| name);
        faults.extend(
            annotations.filter(|name| !known.contains(name) && is_composed(name)).map(|name| format!("{mark}: {name}")),
        );
    }
    assert_none(faults);
}
