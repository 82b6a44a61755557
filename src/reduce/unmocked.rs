//! What tests do with real databases, mappers and validators, which a test with mocks does not.
//!
//! A library reads mappings, queries and constraints that have no lines, so the methods that run with it stand for those.

use std::collections::BTreeMap;

use roaring::RoaringBitmap;

use super::matrix::ascending;
use crate::trace::{TestTrace, Trace};

/// Numbers the requirements.
#[derive(Default)]
pub struct Unmocked<'a> {
    /// Each is one requirement.
    derived_methods: Vec<&'a str>,
    /// For each library, the number of its first requirement, and the methods that ran with it.
    libraries: BTreeMap<&'a str, (u32, RoaringBitmap)>,
}

impl<'a> Unmocked<'a> {
    pub fn of(trace: &'a Trace) -> Self {
        let mut all = Self::default();
        for test in &trace.tests {
            all.derived_methods.extend(test.derived_methods.iter().map(String::as_str));
            for library in &test.libraries {
                all.libraries.entry(library).or_default().1 |= &test.methods;
            }
        }
        all.derived_methods.sort_unstable();
        all.derived_methods.dedup();
        let mut next = all.derived_methods.len() as u32;
        for (first, methods) in all.libraries.values_mut() {
            *first = next;
            next += methods.len() as u32;
        }
        all
    }

    pub fn met_by(&self, test: &TestTrace) -> RoaringBitmap {
        let derived = test.derived_methods.iter().map(|name| self.derived_methods.partition_point(|it| **it < **name));
        let with_libraries = test.libraries.iter().flat_map(|library| {
            let (first, methods) = &self.libraries[library.as_str()];
            test.methods.iter().map(move |method| first + methods.rank(method) as u32 - 1)
        });
        ascending(derived.map(|index| index as u32).chain(with_libraries))
    }
}
