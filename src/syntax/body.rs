//! The nodes of a method. Those from the cache are decoded when first used, as a hook reads few of them.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Debug)]
pub struct Body<Node> {
    nodes: OnceLock<Vec<Node>>,
    /// How many nodes there are, and their bytes.
    stored: (u32, &'static [u8]),
}

impl<Node> Body<Node> {
    pub fn len(&self) -> usize {
        self.nodes.get().map_or(self.stored.0 as usize, Vec::len)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<Node> Default for Body<Node> {
    fn default() -> Self {
        Self { nodes: Vec::new().into(), stored: (0, &[]) }
    }
}

impl<Node: Deserialize<'static>> Deref for Body<Node> {
    type Target = Vec<Node>;

    #[inline(always)]
    fn deref(&self) -> &Vec<Node> {
        self.nodes.get_or_init(|| postcard::from_bytes(self.stored.1).expect("the cache has a checksum"))
    }
}

impl<Node: Deserialize<'static>> DerefMut for Body<Node> {
    fn deref_mut(&mut self) -> &mut Vec<Node> {
        self.nodes.get_mut().expect("only lowering changes a body")
    }
}

impl<'b, Node: Deserialize<'static>> IntoIterator for &'b Body<Node> {
    type Item = &'b Node;
    type IntoIter = std::slice::Iter<'b, Node>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<Node: Serialize + Deserialize<'static>> Serialize for Body<Node> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = postcard::to_extend(&**self, Vec::with_capacity(16 * self.len()));
        let bytes = bytes.map_err(serde::ser::Error::custom)?;
        (self.len() as u32, serde_bytes::Bytes::new(&bytes)).serialize(serializer)
    }
}

impl<Node> Deserialize<'static> for Body<Node> {
    fn deserialize<D: Deserializer<'static>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { nodes: OnceLock::new(), stored: Deserialize::deserialize(deserializer)? })
    }
}
