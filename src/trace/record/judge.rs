//! What the agent's facts mean: which uses of a value would notice a fault, and which writes need a verdict.

use super::format::{Fact, Sink, Strength, Write};
use crate::trace::{EventKind, Recipient, SiteKind};

/// Whether a fault in a line would probably fail the test, given one use that depended on it.
pub fn notices_line(sink: Sink, strength: Strength) -> bool {
    match sink {
        Sink::Oracle | Sink::Expected => strength > Strength::Absent,
        Sink::Needed | Sink::Loop | Sink::Guard | Sink::Escaped => strength >= Strength::Steered,
        // A slice cannot see what a branch kept from running, so it is enough that one tested the value.
        Sink::Branch | Sink::Unmodelled => strength == Strength::ByValue,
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
    if is_noticed(write) {
        return None;
    }
    if site == SiteKind::MockCall {
        return Some(EventKind::UnverifiedEffect);
    }
    let is_exempt = [Fact::InConstructor, Fact::FromClock, Fact::Frees].into_iter().any(|fact| write.is(fact));
    if is_exempt || !write.is(Fact::Lasts) {
        return None;
    }
    if write.is(Fact::Fresh) {
        let recipient = recipient(write.recipient.as_ref()?);
        // What the test passes on is arrangement, and is judged by what becomes of it.
        let arranges = recipient == Recipient::Caller && write.is(Fact::PassedIn);
        let counts = site != SiteKind::Contents && write.is(Fact::FromInput) && !arranges;
        return counts.then_some(EventKind::UncheckedOutput(recipient));
    }
    (site.is_state() && write.variable.is_some() && !write.is(Fact::PassedIn)).then_some(EventKind::UncheckedWrite)
}

/// Definition 4 with no exemption but construction.
pub fn breaks_the_letter(write: &Write) -> bool {
    !write.is(Fact::Unchanged) && !write.is(Fact::Fresh) && !is_noticed(write)
}

fn is_noticed(write: &Write) -> bool {
    Sink::ALL.into_iter().any(|sink| notices_write(sink, write.strength(sink)))
}

fn recipient(name: &str) -> Recipient {
    match name {
        "caller" => Recipient::Caller,
        "response" => Recipient::Response,
        "fake" => Recipient::Fake,
        method => Recipient::Mock(method.to_owned()),
    }
}
