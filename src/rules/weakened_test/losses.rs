//! Holds the claims of a method against those of its earlier version.

use super::versions::{Side, Version};
use crate::flow::{Claim, Strength};
use crate::resolve::Type;

/// A margin this small only allows for rounding, so giving one to an exact comparison loosens nothing.
const ROUNDING: f64 = 1e-3;

/// The supertypes that exceptions from libraries share, widest first.
const WIDE_EXCEPTIONS: [&str; 3] = ["Throwable.class", "Exception.class", "RuntimeException.class"];

pub enum Loss<'c> {
    Removed,
    /// With the claim that took its place, and words that follow "this check".
    Loosened(&'c Claim, String),
}

/// The claims that have no twin among `others`. Each of those stands for one.
pub fn unmatched<'c>(claims: &'c [Claim], others: &[Claim]) -> Vec<&'c Claim> {
    let mut others: Vec<&Claim> = others.iter().collect();
    let is_twin =
        |one: &Claim, other: &Claim| one.says_the_same_as(other) && one.is_conditional == other.is_conditional;
    claims.iter().filter(|claim| take(&mut others, |other| is_twin(claim, other)).is_none()).collect()
}

pub fn between<'c>(old: &'c Version, new: &'c Version, side: &Side) -> Vec<(&'c Claim, Loss<'c>)> {
    let (mut lost, mut gained) = (unmatched(&old.claims, &new.claims), unmatched(&new.claims, &old.claims));
    let all_gained = gained.clone();
    let is_as_strong =
        |lost: &Claim, gain: &Claim| gain.is_stub == lost.is_stub && loosening(lost, gain, side, new).is_none();
    let is_about = |lost: &Claim, gain: &Claim| gain.is_stub == lost.is_stub && gain.subject == lost.subject;
    lost.retain(|lost| lost.strength != Strength::Nothing && !is_only_silenced(lost, &gained));
    lost.retain(|lost| {
        take(&mut gained, |gain| is_about(lost, gain) && gain.expected == lost.expected && is_as_strong(lost, gain))
            .is_none()
    });
    lost.retain(|lost| take(&mut gained, |gain| is_about(lost, gain) && is_as_strong(lost, gain)).is_none());
    lost.retain(|lost| !is_implied(lost, &new.claims) && !all_gained.iter().any(|gain| stands_in(gain, lost)));

    let (mut losses, mut rest) = (Vec::new(), Vec::new());
    for lost in lost {
        let heir = take(&mut gained, |gain| is_about(lost, gain))
            .or_else(|| take(&mut gained, |gain| lost.is_inside(gain) && !is_as_strong(lost, gain)));
        match heir.and_then(|heir| Some(Loss::Loosened(heir, loosening(lost, heir, side, new)?))) {
            Some(loss) => losses.push((lost, loss)),
            None => rest.extend(Some(lost).filter(|lost| !lost.is_stub)),
        }
    }
    // What is left was rewritten beyond recognition, if the method has as many new claims, or one that may say anything.
    if !gained.iter().any(|gain| gain.strength == Strength::Opaque || gain.is_composite) {
        rest.retain(|lost| {
            take(&mut gained, |gain| gain.member() == lost.member() && is_as_strong(lost, gain)).is_none()
        });
        rest.retain(|lost| take(&mut gained, |gain| is_as_strong(lost, gain)).is_none());
        losses.extend(rest.into_iter().map(|lost| (lost, Loss::Removed)));
    }
    losses
}

/// How the new claim says less than the old one, if it does.
pub fn loosening(old: &Claim, new: &Claim, side: &Side, version: &Version) -> Option<String> {
    let mut arguments = old.arguments.iter().zip(&new.arguments).filter(|_| old.arguments.len() == new.arguments.len());
    let is_wider =
        |(&old, &new): (&Strength, &Strength)| new.is_below(old) || (old, new) == (Strength::Opaque, Strength::NotNull);
    let how = if new.strength.is_below(old.strength) && !old.expected.starts_with("Optional.") {
        match new.strength {
            Strength::Nothing => "can no longer fail",
            Strength::NotNull => "now accepts anything but null",
            Strength::Size => "now looks only at the size",
            Strength::Unordered => "now accepts any order",
            _ if !old.arguments.is_empty() || old.expected.starts_with("times(") => {
                "now accepts other numbers of calls"
            }
            _ => "now accepts more values",
        }
    } else if new.tolerance > old.tolerance && (old.tolerance > 0.0 || new.tolerance > ROUNDING) {
        return Some(format!("now allows an error of {}, up from {}", new.tolerance, old.tolerance));
    } else if let Some(field) = new.ignored.iter().find(|field| !old.ignored.contains(field)) {
        return Some(format!("now ignores `{field}`"));
    } else if let Some(index) = arguments.position(is_wider) {
        return Some(format!("now accepts other values as argument {}", index + 1));
    } else if [old.strength, new.strength] == [Strength::Throws; 2] && catches_more(old, new, side, version) {
        return Some(format!("now accepts any `{}`", new.expected.trim_end_matches(".class")));
    } else if new.is_conditional && !old.is_conditional && new.subject == old.subject && !new.is_stub {
        "can now be passed by"
    } else {
        return None;
    };
    Some(how.to_owned())
}

/// The rows that a parameterized test's annotations lose, unless they gain others.
pub fn dropped_rows<'v>(old: &'v Version, new: &Version) -> Vec<&'v str> {
    let is_shortened = !new.rows.is_empty() && new.rows.iter().all(|row| old.rows.contains(row));
    old.rows.iter().copied().filter(|row| is_shortened && !new.rows.contains(row)).collect()
}

fn catches_more(old: &Claim, new: &Claim, side: &Side, version: &Version) -> bool {
    let width = |claim: &Claim| WIDE_EXCEPTIONS.iter().position(|&wide| wide == claim.expected).unwrap_or(usize::MAX);
    let program = side.program();
    let ty = |claim: &Claim| program.class_literal(program[version.method].class, &claim.expected).map(Type::from);
    width(new) < width(old)
        || ty(old).zip(ty(new)).is_some_and(|(old, new)| old != new && program.is_subtype(old, new) == Some(true))
}

/// The same assertion is still there, and `vacuous-assertion` tells why it cannot fail.
fn is_only_silenced(lost: &Claim, gained: &[&Claim]) -> bool {
    gained.iter().any(|gain| {
        gain.strength == Strength::Nothing && (&gain.subject, &gain.expected) == (&lost.subject, &lost.expected)
    })
}

/// It said no more than the remaining claims do.
fn is_implied(lost: &Claim, remaining: &[Claim]) -> bool {
    remaining.iter().filter(|claim| !claim.is_stub && claim.strength != Strength::Nothing).any(|claim| {
        claim.subject == lost.subject && lost.strength.is_below(claim.strength)
            || claim.is_inside(lost) && matches!(lost.strength, Strength::NotNull | Strength::Something)
    })
}

/// A check of the whole stands in for those of its parts, and checks of the parts for one of the whole.
fn stands_in(gain: &Claim, lost: &Claim) -> bool {
    let is_thorough =
        matches!(gain.strength, Strength::Exact | Strength::Unordered | Strength::Absent | Strength::Opaque);
    // `assertTrue(list.contains(x))` and its like may be spelt as any check of the list.
    let keeps_the_value = match lost.expected.as_str() {
        "" | "true" | "false" => !gain.strength.is_below(Strength::Something),
        expected => gain.expected.contains(expected),
    };
    !gain.is_stub && (lost.is_inside(gain) && (is_thorough || keeps_the_value) || gain.is_inside(lost) && is_thorough)
}

fn take<'c>(claims: &mut Vec<&'c Claim>, is_wanted: impl Fn(&Claim) -> bool) -> Option<&'c Claim> {
    claims.iter().position(|claim| is_wanted(claim)).map(|index| claims.remove(index))
}
