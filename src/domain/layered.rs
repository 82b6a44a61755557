//! A list that is cheap to clone: the items so far can be frozen into chunks, which clones share until they change one.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

const CHUNK: usize = 32;

#[derive(Clone)]
pub struct Layered<T> {
    frozen: Vec<Rc<[T; CHUNK]>>,
    rest: Vec<T>,
}

impl<T: Clone> Layered<T> {
    pub fn new() -> Self {
        Self { frozen: Vec::new(), rest: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.frozen.len() * CHUNK + self.rest.len()
    }

    pub fn push(&mut self, item: T) {
        self.rest.push(item);
    }

    pub fn freeze(&mut self) {
        let (chunks, rest) = self.rest.as_chunks();
        self.frozen.extend(chunks.iter().cloned().map(Rc::new));
        self.rest = rest.to_vec();
    }
}

impl<T> Index<usize> for Layered<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        match index.checked_sub(self.frozen.len() * CHUNK) {
            Some(offset) => &self.rest[offset],
            None => &self.frozen[index / CHUNK][index % CHUNK],
        }
    }
}

impl<T: Clone> IndexMut<usize> for Layered<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        match index.checked_sub(self.frozen.len() * CHUNK) {
            Some(offset) => &mut self.rest[offset],
            None => &mut Rc::make_mut(&mut self.frozen[index / CHUNK])[index % CHUNK],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_changes_apart_from_its_original() {
        let mut original = Layered::new();
        (0..100).for_each(|item| original.push(item));
        original.freeze();
        let mut clone = original.clone();
        clone.push(100);
        (clone[40], clone[99]) = (0, 0);
        assert_eq!([original.len(), original[40], original[99]], [100, 40, 99]);
        assert_eq!([clone.len(), clone[40], clone[41], clone[99], clone[100]], [101, 0, 41, 0, 100]);
    }
}
