//! What an analysis leaves in the cache for the review of the next change.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Analysis;
use super::footprint::Footprint;
use crate::effects::KnownEdges;
use crate::project::Project;
use crate::resolve::Version;

const CACHE: &str = "footprints";

#[derive(Serialize, Deserialize)]
pub struct Memory {
    version: Version,
    /// By the key of their class.
    footprints: FxHashMap<u64, Footprint>,
    edges: KnownEdges,
}

impl Memory {
    pub fn read(project: &Project) -> Option<Self> {
        project.read_cache(CACHE)
    }
}

impl Analysis<'_> {
    /// Best called after a report, which finds out more that is worth keeping.
    pub fn save_cache(&self) {
        let project = self.program().project;
        rayon::join(|| self.units.save(project), || project.write_cache(CACHE, &self.memory()));
    }

    pub(super) fn memory(&self) -> Memory {
        Memory {
            version: self.version.clone(),
            footprints: self.classes.iter().filter_map(|class| Some((class.key, class.footprint.clone()?))).collect(),
            edges: self.flow.effects.edges.known(self.program()),
        }
    }

    /// Takes over all that still holds of an analysis of another version.
    pub(super) fn recall(&mut self, memory: &Memory) {
        let renumbering = self.program().renumbering(&memory.version, &self.version);
        self.flow.effects.edges.recall(&memory.edges, &renumbering);
        self.classes.par_iter_mut().filter(|class| class.footprint.is_none()).for_each(|class| {
            class.footprint = memory.footprints.get(&class.key).and_then(|known| known.renumbered(&renumbering));
        });
    }
}
