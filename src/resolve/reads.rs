//! Records what a computation reads of the program, so that its result can be kept for as long as that is unchanged.
//!
//! Every way into a [`Program`](super::Program) notes its [`Input`], and a [`Memo`] notes again all that its value was
//! computed from. So the code that reads has nothing to remember.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// A file, or a question about the whole project, by a hash of its name. Two that collide are read and change together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Input(u16);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reads(SmallVec<[Input; 8]>);

/// A value that is computed once, when it is first asked for.
pub struct Memo<T>(OnceLock<Box<Known<T>>>);

struct Known<T> {
    value: T,
    reads: Reads,
    /// The last computation that was told of `reads`.
    reader: AtomicU32,
}

thread_local! {
    /// The number of the computation that is being recorded, or zero.
    static READER: Cell<u32> = const { Cell::new(0) };
    /// The last one that read each input.
    static READERS: [Cell<u32>; Input::COUNT] = const { [const { Cell::new(0) }; Input::COUNT] };
    /// What the computations on this thread's stack have read, the outermost first.
    static NOTED: RefCell<Vec<Input>> = const { RefCell::new(Vec::new()) };
}

static NEXT_READER: AtomicU32 = AtomicU32::new(1);

impl Input {
    pub(super) const COUNT: usize = 1 << u16::BITS;
    /// Which classes there are.
    pub(super) const CLASSES: Self = Self(0);
    /// What every computation depends on.
    pub(super) const SETTINGS: Self = Self(1);

    pub(super) fn of(name: impl Hash) -> Self {
        Self((FxBuildHasher.hash_one(name) % (Self::COUNT as u64 - 2)) as u16 + 2)
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub(super) fn note(self) {
        if READERS.with(|readers| readers[self.index()].get()) != READER.get() {
            self.note_first();
        }
    }

    #[cold]
    fn note_first(self) {
        READERS.with(|readers| readers[self.index()].set(READER.get()));
        if READER.get() != 0 {
            NOTED.with_borrow_mut(|noted| noted.push(self));
        }
    }
}

impl Reads {
    /// Runs a computation, which must stay on this thread. One that encloses it is not told what it reads.
    pub fn record<T>(compute: impl FnOnce() -> T) -> (T, Self) {
        let (outer, start) = (READER.replace(NEXT_READER.fetch_add(1, Relaxed)), NOTED.with_borrow(Vec::len));
        let value = compute();
        READER.set(outer);
        let mut inputs: SmallVec<_> = NOTED.with_borrow_mut(|noted| noted.drain(start..).collect());
        inputs.sort_unstable();
        inputs.dedup();
        (value, Self(inputs))
    }

    /// Tells the computation that is being recorded.
    pub fn note(&self) {
        self.0.iter().for_each(|input| input.note());
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.0.binary_search(&Input::of(path)).is_ok()
    }

    pub(super) fn inputs(&self) -> &[Input] {
        &self.0
    }
}

impl<T> Memo<T> {
    #[inline(always)]
    pub fn get_or_init(&self, compute: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(|| Known::new(Reads::record(compute))).read()
    }

    #[inline(always)]
    pub fn get(&self) -> Option<&T> {
        Some(self.0.get()?.read())
    }

    /// Does nothing if there is a value already.
    pub fn set(&self, value: T, reads: Reads) {
        self.0.get_or_init(|| Known::new((value, reads)));
    }

    pub fn with_reads(&self) -> Option<(&T, &Reads)> {
        self.0.get().map(|known| (&known.value, &known.reads))
    }
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Known<T> {
    fn new((value, reads): (T, Reads)) -> Box<Self> {
        Box::new(Self { value, reads, reader: AtomicU32::new(0) })
    }

    #[inline(always)]
    fn read(&self) -> &T {
        let reader = READER.get();
        if self.reader.load(Relaxed) != reader && reader != 0 {
            self.reader.store(reader, Relaxed);
            self.reads.note();
        }
        &self.value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_user_of_a_memo_reads_what_it_was_computed_from() {
        let (inner, outer) = (Memo::default(), Memo::default());
        let ask = || {
            Input(5).note();
            outer.get_or_init(|| (Input(7).note(), *inner.get_or_init(|| Input(9).note())));
        };
        for _ in 0..2 {
            assert_eq!(Reads::record(ask).1.inputs(), [Input(5), Input(7), Input(9)]);
        }
        assert_eq!(Reads::record(|| inner.get()).1.inputs(), [Input(9)]);
        assert_eq!(Reads::record(|| Reads::record(ask)).1.inputs(), []);
    }
}
