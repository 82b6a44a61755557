//! `check` calls a fluent assertion unfinished when its library says that its last call checks nothing, and only then.

use std::collections::{BTreeMap, BTreeSet};

use super::api::{API, Method};
use crate::support::Scratch;

/// The methods for which `check` and the library disagree, when each ends a chain. The library may not say.
fn disagreements(start: &str, types: &[&str], only_prepares: impl Fn(&Method) -> Option<bool>) -> Vec<&'static str> {
    let types: Vec<&str> = types.iter().flat_map(|pattern| API.named(pattern)).collect();
    let of_objects: BTreeSet<&str> = API.methods(&["java.lang.Object"]).iter().map(|(_, method)| method.name).collect();
    let is_a_link = |method: &&Method| {
        matches!(method.modifiers, "public" | "public abstract")
            && method.name != "new"
            && !of_objects.contains(method.name)
    };
    let links = API.methods(&types).into_iter().map(|(_, method)| method).filter(is_a_link);
    // The data knows no overloads, so one that checks is enough.
    let mut is_unfinished: BTreeMap<&str, bool> = BTreeMap::new();
    for (name, prepares) in links.filter_map(|method| Some((method.name, only_prepares(method)?))) {
        *is_unfinished.entry(name).or_insert(true) &= prepares;
    }
    assert!(is_unfinished.len() > 50, "{is_unfinished:?}");
    let test = |name| format!("@org.junit.Test public void {name}() {{ {start}(new Object()).{name}(); }}\n");
    let tests: String = is_unfinished.keys().map(test).collect();
    let report =
        Scratch::empty().write("src/test/java/T.java", format!("class T {{ {tests} }}")).json(&["check", "--strict"]);
    let is_reported =
        |name: &str| report["findings"].as_array().unwrap().iter().any(|it| it["test"] == format!("T#{name}"));
    is_unfinished.into_iter().filter(|&(name, wanted)| is_reported(name) != wanted).map(|(name, _)| name).collect()
}

fn has(method: &Method, annotation: &str) -> bool {
    method.annotations.iter().any(|name| name.ends_with(annotation))
}

#[test]
fn assertj_marks_the_calls_whose_result_must_be_used() {
    let is_a_claim =
        |name: &str| ["is", "has", "contains", "does", "all", "any"].iter().any(|verb| name.starts_with(verb));
    let prepares = |method: &Method| match has(method, ".CheckReturnValue") {
        true => Some(true),
        false => is_a_claim(method.name).then_some(false),
    };
    // These lead elsewhere, and fail where there is nothing to lead to.
    let navigations = [
        "asBase64Decoded",
        "asInstanceOf",
        "asList",
        "decodedAsBase64",
        "element",
        "elements",
        "first",
        "get",
        "last",
        "singleElement",
    ];
    let types = ["org.assertj.core.api.*Assert"];
    assert_eq!(disagreements("org.assertj.core.api.Assertions.assertThat", &types, prepares), navigations);
}

#[test]
fn a_check_of_truth_returns_nothing_or_what_may_be_ignored() {
    let prepares = |method: &Method| Some(method.result != "void" && !has(method, ".CanIgnoreReturnValue"));
    let types = ["Subject", "Subject.Using*", "Subject.Tolerant*"].map(|end| format!("com.google.common.truth.*{end}"));
    let found =
        disagreements("com.google.common.truth.Truth.assertThat", &types.each_ref().map(String::as_str), prepares);
    assert_eq!(found, [""; 0]);
}
