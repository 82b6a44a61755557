//! The methods through which tests were seen to write each field. Nobody would assert on those.

use std::collections::BTreeSet;

use crate::trace::{Event, EventKind, Trace};

/// A class, a field, and a method: its name, and whether it takes nothing.
pub(super) struct Writers<'a>(BTreeSet<(&'a str, &'a str, &'a str, bool)>);

impl<'a> Writers<'a> {
    pub fn of(trace: &'a Trace) -> Self {
        let events = trace.tests.iter().flat_map(|test| &test.events);
        let writer = |event: &'a Event| {
            let (site, entry) = (&trace.sites[event.site as usize], &trace.methods[event.entry as usize]);
            (event.class.as_str(), site.member.as_str(), entry.name.as_str(), entry.descriptor.starts_with("()"))
        };
        Self(events.filter(|event| event.kind == EventKind::UncheckedWrite).map(writer).collect())
    }

    pub fn of_field(&self, class: &'a str, field: &'a str) -> Vec<(String, bool)> {
        let own = self.0.range((class, field, "", false)..).take_while(|writer| (writer.0, writer.1) == (class, field));
        own.map(|&(_, _, name, takes_nothing)| (name.to_owned(), takes_nothing)).collect()
    }
}
