//! The one judge: holds each deed in a test's evidence, from source or from a trace, against its rule.

use super::lapse::{Lapse, Subject};
use super::{unchanged_state, unchecked_output, unchecked_state, unverified_effect, weak_assertion};
use crate::evidence::{Act, Deed, Doubt, Evidence, Reason};
use crate::flow::Flow;
use crate::project::Role;
use crate::resolve::ClassId;

/// Takes the deeds out of the evidence. One that is in doubt gives no lapse, and leaves the test unknown.
pub fn judge(flow: &Flow<'_>, test_class: ClassId, is_ordered: bool, evidence: &mut Evidence) -> Vec<Lapse> {
    let (program, mut lapses, mut doubt) = (&flow.program, Vec::new(), None);
    for deed in std::mem::take(&mut evidence.deeds)
        .into_iter()
        .filter(|deed| program[deed.place.file].source.role == Role::Production)
    {
        // The verdict is about state alone, and one reason is enough.
        if deed.doubt.is_some() && (doubt.is_some() || !matches!(deed.act, Act::Write(_))) {
            continue;
        }
        match (subject(flow, test_class, &deed), deed.doubt) {
            (Some(subject), None) => {
                lapses.push(Lapse { call: deed.call, place: deed.place, assignment: deed.assignment, subject })
            }
            (Some(_), Some(reason)) => doubt = Some(Doubt { reason, place: Some(deed.place) }),
            (None, _) => {}
        }
    }
    if is_ordered && !lapses.is_empty() {
        evidence.noticed.extend(lapses.drain(..).flat_map(|lapse| lapse.sites(program)));
        doubt = Some(Doubt { reason: Reason::Ordered, place: None });
    }
    lapses.extend(evidence.remarks().iter().filter_map(|remark| weak_assertion::judge(program, remark)));
    evidence.unknown = doubt.or(evidence.unknown);
    lapses
}

fn subject(flow: &Flow<'_>, test_class: ClassId, deed: &Deed) -> Option<Subject> {
    match &deed.act {
        Act::Write(write) => unchecked_state::judge(flow, test_class, deed, write).map(Subject::State),
        Act::Rewrite(write) => unchanged_state::judge(flow, test_class, deed, write).map(Subject::Unchanged),
        Act::Output(output) => unchecked_output::judge(flow, test_class, deed, output),
        Act::Property(property) => unchecked_output::judge_property(flow, deed, property),
        Act::Call(call) => unverified_effect::judge(&flow.program, call),
    }
}
