//! The test methods that `fix` may add to, each with its places.

use std::collections::BTreeMap;

use super::file::{TestFile, TestFiles};
use super::place::{self, Place};
use crate::rules::TestResult;
use crate::syntax::outline::Method;

pub struct Test<'a> {
    /// Its position among [`Tests`].
    pub number: usize,
    pub file: &'a TestFile<'a>,
    pub method: &'a Method,
    /// One for each class that declares or inherits it.
    pub ids: Vec<&'a str>,
    pub places: Vec<Place>,
}

pub struct Tests<'a> {
    all: Vec<Test<'a>>,
    by_id: BTreeMap<&'a str, usize>,
}

impl<'a> Tests<'a> {
    /// All those that the files declare.
    pub fn of(files: &'a TestFiles, results: &'a [TestResult]) -> Self {
        let (mut all, mut by_id, mut by_method) = (Vec::<Test>::new(), BTreeMap::new(), BTreeMap::new());
        for TestResult { id, location, .. } in results {
            let Some(file) = files.get(&location.path) else { continue };
            let Some(method) = file.outline.method_at(location.span.start) else { continue };
            let number = *by_method.entry((file.path, method.span.start)).or_insert_with(|| {
                all.push(Test { number: all.len(), file, method, ids: Vec::new(), places: place::all(file, method) });
                all.len() - 1
            });
            all[number].ids.push(id);
            by_id.insert(id.as_str(), number);
        }
        Self { all, by_id }
    }

    pub fn named(&self, id: &str) -> Option<&Test<'a>> {
        self.by_id.get(id).map(|&number| &self.all[number])
    }

    /// None if the finding lies outside the test's own method.
    pub fn of_finding(&self, finding: &crate::rules::Finding) -> Option<&Test<'a>> {
        let place = &finding.location;
        self.named(&finding.test)
            .filter(|test| test.file.path == place.path && test.method.span.contains(&place.span.start))
    }
}
