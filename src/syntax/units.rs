//! Lowered files, cached by the hash of their text.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use serde_bytes::Bytes;
use xxhash_rust::xxh3::xxh3_64;

use super::{Unit, lower};
use crate::parallel::map_largest_first;
use crate::project::Project;

const CACHE: &str = "units";

/// Parsing a few files again costs less than writing all of them.
const SHARE_WORTH_SAVING: usize = 50;

pub struct Units {
    stored: FxHashMap<u64, &'static Bytes>,
    fresh: Mutex<FxHashMap<u64, &'static Bytes>>,
}

impl Units {
    pub fn open(project: &Project) -> Self {
        Self { stored: project.read_cache(CACHE).unwrap_or_default(), fresh: Mutex::default() }
    }

    /// For each source of the project, its lowered form or the reason why it has none.
    pub fn of(&self, project: &Project) -> Vec<Result<Unit, String>> {
        map_largest_first(&project.sources, |source| source.text.len(), |source| self.lower(&source.text))
    }

    /// Lowers what the cache lacks, so that two versions of a project do not both have to.
    pub fn fill(&self, project: &Project) {
        let fill = |text: &str| self.encoded(key(text)).is_none().then(|| drop(self.lower(text)));
        map_largest_first(&project.sources, |source| source.text.len(), |source| fill(&source.text));
    }

    pub fn save(&self, project: &Project) {
        if self.fresh().len() * SHARE_WORTH_SAVING >= project.sources.len() {
            let keys = project.sources.iter().map(|source| key(&source.text));
            let units: FxHashMap<u64, &Bytes> = keys.filter_map(|key| Some((key, self.encoded(key)?))).collect();
            project.write_cache(CACHE, &units);
        }
    }

    fn lower(&self, text: &str) -> Result<Unit, String> {
        let key = key(text);
        self.encoded(key).and_then(|bytes| postcard::from_bytes(bytes).ok()).unwrap_or_else(|| {
            let unit = lower(text);
            if let Ok(bytes) = postcard::to_extend(&unit, Vec::with_capacity(text.len())) {
                self.fresh().insert(key, Bytes::new(Box::leak(bytes.into_boxed_slice())));
            }
            unit
        })
    }

    fn encoded(&self, key: u64) -> Option<&'static Bytes> {
        self.stored.get(&key).copied().or_else(|| self.fresh().get(&key).copied())
    }

    fn fresh(&self) -> MutexGuard<'_, FxHashMap<u64, &'static Bytes>> {
        self.fresh.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn key(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}
