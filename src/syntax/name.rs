//! Interned names. `ustr` would do, but its table starts at 8 MiB, and touching that is a fifth of a small project's
//! whole check.

use std::cmp::Ordering;
use std::fmt::{self, Debug, Display, Formatter};
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Enough that threads seldom wait for each other.
const SHARDS: usize = 64;

static NAMES: [Shard; SHARDS] = [const { Shard(Mutex::new(HashTable::new())) }; SHARDS];

#[repr(align(64))]
struct Shard(Mutex<HashTable<Name>>);

/// Compared by address, but hashed and ordered by its text, so that no result depends on which thread met it first.
#[derive(Clone, Copy)]
pub struct Name(&'static Spelling);

struct Spelling {
    hash: u64,
    text: &'static str,
}

impl Name {
    pub fn as_str(&self) -> &'static str {
        self.0.text
    }

    /// None if no name is spelled so.
    pub fn from_existing(text: &str) -> Option<Self> {
        let hash = FxBuildHasher.hash_one(text);
        shard(hash).find(hash, |name| *name == text).copied()
    }
}

fn shard(hash: u64) -> MutexGuard<'static, HashTable<Name>> {
    // The table uses the highest and the lowest bits.
    NAMES[(hash >> 32) as usize % SHARDS].0.lock().unwrap_or_else(PoisonError::into_inner)
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        let hash = FxBuildHasher.hash_one(text);
        let new = || Self(Box::leak(Box::new(Spelling { hash, text: text.to_owned().leak() })));
        *shard(hash).entry(hash, |name| *name == text, |name| name.0.hash).or_insert_with(new).get()
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Default for Name {
    fn default() -> Self {
        static EMPTY: std::sync::LazyLock<Name> = std::sync::LazyLock::new(|| "".into());
        *EMPTY
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.0.text
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.0.text == other
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.0.text == *other
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.text.cmp(other.0.text)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&str>::deserialize(deserializer).map(Self::from)
    }
}

impl Display for Name {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self.0.text, formatter)
    }
}

impl Debug for Name {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        Debug::fmt(self.0.text, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_spelling_is_one_name_on_every_thread() {
        let spell = || (0..2_000).map(|number| Name::from(format!("name{number}"))).collect::<Vec<_>>();
        let (ours, theirs) = rayon::join(spell, spell);
        assert_eq!(ours, theirs);
        assert_ne!(ours[1], ours[2]);
        assert_eq!([Name::from_existing("name7"), Name::from_existing("name2000")], [Some(ours[7]), None]);
    }
}
