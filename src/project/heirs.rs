//! Finds the test classes that only their supertype shows to be such: they import no framework themselves.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::layout::uses_a_framework;
use super::{Header, Role, Source, file_name};

pub fn mark_heirs_of_test_bases(sources: &mut [Source]) {
    for index in heirs(sources) {
        sources[index].role = Role::Test;
    }
}

fn heirs(sources: &[Source]) -> Vec<usize> {
    let headers: Vec<Header> = sources.par_iter().map(|source| Header::of(&source.text)).collect();
    let stem = |index: usize| file_name(&sources[index].path).trim_end_matches(".java");
    let full_name = |index: usize| format!("{}.{}", headers[index].package, stem(index));
    // A test's stand-in for a library class uses no framework, and production code may well extend that name.
    let is_base = |&index: &usize| sources[index].role == Role::Test && uses_a_framework(&headers[index]);
    let (mut newest, mut others): (Vec<usize>, Vec<usize>) = (0..sources.len()).partition(is_base);
    let mut heirs = Vec::new();
    while !newest.is_empty() {
        let stems: FxHashSet<&str> = newest.iter().map(|&base| stem(base)).collect();
        let bases: FxHashSet<String> = newest.into_iter().map(full_name).collect();
        let inherits = |&index: &usize| {
            let named = headers[index].supertypes.iter().filter(|name| name.split('.').any(|it| stems.contains(it)));
            named.flat_map(|name| headers[index].meanings(name)).any(|name| bases.contains(&name))
        };
        (newest, others) = others.into_iter().partition(inherits);
        heirs.extend(&newest);
    }
    heirs
}
