//! Carries results from one version of a program to another: which still hold, and what their ids are there.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::reads::{Input, Reads};
use super::{ClassId, FieldId, File, FileId, MethodId, Place, Program};
use crate::project::digest;

/// What each input of a program holds, and how it numbers its declarations.
#[derive(Clone, Serialize, Deserialize)]
pub struct Version {
    fingerprints: Vec<u64>,
    /// The hash of each file's path, and how many classes, fields and methods it has.
    files: Vec<(u64, [u32; 3])>,
}

/// From the ids of an earlier version to those of this one. An id in a changed file has none.
pub struct Renumbering {
    is_changed: Vec<bool>,
    files: Vec<Option<u32>>,
    declarations: [Vec<Option<u32>>; 3],
}

impl Program<'_> {
    /// `settings` stands for all else that results depend on.
    pub fn version(&self, settings: u64) -> Version {
        let mut fingerprints = vec![0_u64; Input::COUNT];
        let mut add =
            |input: Input, hash: u64| fingerprints[input.index()] = fingerprints[input.index()].wrapping_add(hash);
        let paths: Vec<u64> = self.files.iter().map(|file| xxh3_64(file.source.path.as_bytes())).collect();
        let of_files: Vec<u64> = self.files.par_iter().map(|file| self.fingerprint(file, &paths)).collect();
        for ((file, &path), fingerprint) in self.files.iter().zip(&paths).zip(of_files) {
            add(file.input, fingerprint);
            add(Input::CLASSES, path);
        }
        for (&name, classes) in &self.top_level {
            classes.iter().for_each(|&class| add(Input::of(name), digest(self.identity(class, &paths))));
        }
        self.assigned_from_outside.iter().for_each(|&name| add(Input::of(name), digest(name)));
        self.unreadable.iter().for_each(|&name| add(Input::SETTINGS, digest(name)));
        add(Input::SETTINGS, settings);
        Version { fingerprints, files: paths.into_iter().zip(self.files.iter().map(|file| file.sizes)).collect() }
    }

    /// A class's links to those above and below it count as a part of its file.
    fn fingerprint(&self, file: &File<'_>, paths: &[u64]) -> u64 {
        let (source, mut links) = (file.source, Vec::new());
        for class in file.classes.iter().map(|&class| &self[class]) {
            links.extend(class.ancestors.iter().chain(&class.descendants).map(|&kin| self.identity(kin, paths)));
            links.extend(class.library_supertypes.iter().map(digest));
        }
        digest((xxh3_64(source.text.as_bytes()), &source.path, &source.module, source.role as u8, links))
    }

    fn identity(&self, class: ClassId, paths: &[u64]) -> u64 {
        let file = self[class].file;
        paths[file.index()].wrapping_add((class.0 - self[file].classes[0].0).into())
    }

    pub fn renumbering(&self, from: &Version, to: &Version) -> Renumbering {
        let is_changed: Vec<bool> =
            from.fingerprints.iter().zip(&to.fingerprints).map(|(old, new)| old != new).collect();
        let (mut unchanged, mut next) = (FxHashMap::default(), [0; 3]);
        for ((index, file), &(path, sizes)) in (0..).zip(&self.files).zip(&to.files) {
            unchanged.extend((!is_changed[file.input.index()]).then_some((path, (index, next))));
            next = std::array::from_fn(|kind| next[kind] + sizes[kind]);
        }
        let declarations = std::array::from_fn(|kind| {
            let of_file = |&(path, sizes): &(u64, [u32; 3])| {
                let first = unchanged.get(&path).map(|(_, firsts)| firsts[kind]);
                (0..sizes[kind]).map(move |offset| Some(first? + offset))
            };
            from.files.iter().flat_map(of_file).collect()
        });
        let files = from.files.iter().map(|(path, _)| Some(unchanged.get(path)?.0)).collect();
        Renumbering { is_changed, files, declarations }
    }
}

impl Renumbering {
    /// Whether a computation that read these would give the same result again.
    pub fn keeps(&self, reads: &Reads) -> bool {
        !reads.inputs().iter().chain([&Input::SETTINGS]).any(|input| self.is_changed[input.index()])
    }

    pub fn file(&self, file: FileId) -> Option<FileId> {
        self.files[file.index()].map(FileId)
    }

    pub fn place(&self, place: Place) -> Option<Place> {
        Some(Place { file: self.file(place.file)?, ..place })
    }

    pub fn class(&self, class: ClassId) -> Option<ClassId> {
        self.declarations[0][class.index()].map(ClassId)
    }

    pub fn field(&self, field: FieldId) -> Option<FieldId> {
        self.declarations[1][field.index()].map(FieldId)
    }

    pub fn method(&self, method: MethodId) -> Option<MethodId> {
        self.declarations[2][method.index()].map(MethodId)
    }
}
