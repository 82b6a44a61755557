//! Lowers a resolved body to nested blocks of a few operations.
//!
//! Whatever can crash on a value says so with [`Op::Need`], and for-each loops and resources become calls, so that
//! the interpreter has no hidden uses to remember.

mod builder;
mod captures;
mod expressions;
mod op;
mod statements;

pub use captures::outer_reads;
pub use op::*;

use crate::resolve::{Memo, MethodId, Program};

/// The code of each method, lowered when it is first asked for.
pub struct Bodies(Vec<Memo<Code>>);

impl Bodies {
    pub fn new(program: &Program<'_>) -> Self {
        Self(program.method_ids().map(|_| Memo::default()).collect())
    }

    #[inline]
    pub fn of(&self, program: &Program<'_>, method: MethodId) -> &Code {
        self.0[method.index()].get_or_init(|| builder::Builder::new(program, method).method())
    }
}
