//! Reads what the drafts of tests recorded through `Probe.java`.

use rustc_hash::FxHashMap;

/// For each label, what was recorded at each visit.
#[derive(Default)]
pub struct Records(FxHashMap<String, Vec<Vec<String>>>);

impl Records {
    pub fn parse(text: &str) -> Self {
        let mut records = Self::default();
        for (label, entries) in text.lines().filter_map(|line| line.split_once('\t')) {
            let visit = entries.split('\t').filter(|entry| !entry.is_empty()).map(str::to_owned).collect();
            records.0.entry(label.to_owned()).or_default().push(visit);
        }
        records
    }

    /// Removes the visits to the places of one copy of a test.
    pub fn take(&mut self, copy: &str, places: usize) -> Vec<Vec<Vec<String>>> {
        (0..places).map(|place| self.0.remove(&format!("{copy}/{place}")).unwrap_or_default()).collect()
    }
}
