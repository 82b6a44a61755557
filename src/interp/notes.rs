//! Logs which production methods ran, and how each call from test code ended.

use super::call::{Jump, Outcome};
use super::log::Phase;
use super::state::State;
use crate::evidence::{Remark, Throw};
use crate::resolve::MethodId;
use crate::syntax::Visibility;

impl<'a> State<'a> {
    #[inline(always)]
    pub(super) fn note_run(&mut self, method: MethodId) {
        let decl = &self.program[method].decl;
        if decl.modifiers.visibility != Visibility::Private && !decl.returns_nothing() {
            *self.log.runs.entry(method).or_default() += 1;
        }
    }

    pub(super) fn end_entry(&mut self, entry: u32, ended: Outcome<'a>) {
        let entry = &mut self.log.entries[entry as usize];
        entry.result = ended.unwrap_or_default();
        if let (Err(Jump::Throw(thrown)), Some(origin), Phase::Body) = (ended, self.jumps.last_throw, entry.phase) {
            let throw = Throw { call: entry.call, origin, ty: self.runtime_type(thrown) };
            self.log.remarks.extend(self.world.is_certain().then_some(Remark::Throw(throw)));
        }
    }
}
