//! Drops the observers that source analysis offers for a field, but on which nobody would assert.

use rustc_hash::FxHashSet;

use super::Traced;
use crate::flow::View;
use crate::resolve::FieldId;
use crate::trace::{Event, EventKind, Trace};

const CACHE_WORDS: [&str; 3] = ["cache", "memo", "pool"];
const CACHE_TYPES: [&str; 3] = ["ThreadLocal", "SoftReference", "WeakReference"];

/// A class, a field, and a method through which a test was seen to write it: its name, and whether it takes nothing.
pub(super) struct Writers<'a>(FxHashSet<(&'a str, &'a str, &'a str, bool)>);

impl<'a> Writers<'a> {
    pub fn of(trace: &'a Trace) -> Self {
        let events = trace.tests.iter().flat_map(|test| &test.events);
        let writer = |event: &'a Event| {
            let (site, entry) = (&trace.sites[event.site as usize], &trace.methods[event.entry as usize]);
            (event.class.as_str(), site.member.as_str(), entry.name.as_str(), entry.descriptor.starts_with("()"))
        };
        Self(events.filter(|event| event.kind == EventKind::UncheckedWrite).map(writer).collect())
    }

    fn include(&self, class: &str, field: &str, observer: &str) -> bool {
        observer.split_once('(').is_some_and(|(name, rest)| self.0.contains(&(class, field, name, rest == ")")))
    }
}

impl Traced<'_> {
    /// Of the last field of the path, which the event wrote.
    pub(super) fn observers(&self, event: &Event, view: View, path: &[FieldId], field: FieldId) -> Vec<String> {
        let has_getter = || self.flow.accessor(View { class: self.flow.program[field].class, ..view }, field).is_some();
        if (self.fills_a_cache(event, field) || self.is_a_handle(field)) && !has_getter() {
            return Vec::new();
        }
        let member = &self.trace.sites[event.site as usize].member;
        let mut observers = self.flow.observers(view, path);
        observers.retain(|observer| !self.writers.include(&event.class, member, observer));
        observers
    }

    /// A query gives the same answer with its cache or without.
    fn fills_a_cache(&self, event: &Event, field: FieldId) -> bool {
        let program = &self.flow.program;
        let name = program[field].decl.name.to_lowercase();
        let is_cache = CACHE_WORDS.iter().any(|word| name.contains(word))
            || CACHE_TYPES.iter().any(|cache| program[field].decl.ty.name.ends_with(cache));
        is_cache && !self.trace.methods[event.entry as usize].descriptor.ends_with(")V")
    }

    /// A library's object, such as a connection. A result that came through it says nothing of the field itself.
    fn is_a_handle(&self, field: FieldId) -> bool {
        let program = &self.flow.program;
        let is_foreign = |name: &str| !name.starts_with("java.") || name.starts_with("java.sql.");
        program.field_type(field).library_name().is_some_and(|name| is_foreign(&name))
    }
}
