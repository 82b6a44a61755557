//! What the agent's facts mean: which uses of a value would notice a fault, and which writes need a verdict.

use super::format::{Fact, Sink, Strength, Write};
use crate::trace::{EventKind, SiteKind};

/// Whether a fault in a line would probably fail the test, given one use that depended on it.
pub fn notices_line(sink: Sink, strength: Strength) -> bool {
    match sink {
        Sink::Oracle | Sink::Expected | Sink::Guard | Sink::Escaped => strength >= Strength::Steered,
        Sink::Needed | Sink::Loop => strength == Strength::ByValue,
        Sink::Branch => false,
    }
}

/// Whether the test might fail without a write. A finding needs proof that it would not, so any doubt counts.
pub fn notices_write(_sink: Sink, strength: Strength) -> bool {
    strength > Strength::Absent
}

/// Applies the exemptions of Definition 4 that need no source code.
pub fn event(write: &Write, site: SiteKind) -> Option<EventKind> {
    if write.is(Fact::Unchanged) {
        return (write.strength(Sink::Oracle) == Strength::ByValue).then_some(EventKind::UnchangedWrite);
    }
    if Sink::ALL.into_iter().any(|sink| notices_write(sink, write.strength(sink))) {
        return None;
    }
    if site == SiteKind::MockCall {
        return Some(EventKind::UnverifiedEffect);
    }
    if write.is(Fact::InConstructor) || write.is(Fact::FromClock) || !write.is(Fact::Lasts) {
        return None;
    }
    if write.is(Fact::Fresh) {
        (write.is(Fact::GivenOut) && write.is(Fact::FromInput)).then_some(EventKind::UncheckedOutput)
    } else {
        write.is(Fact::Reachable).then_some(EventKind::UncheckedWrite)
    }
}
