//! `weakened-test`: see `docs/rules/weakened-test.md`.

mod losses;
mod production;
mod versions;

use rustc_hash::FxHashSet;

use super::{Analysis, Detail, Evidence, Finding, Location, Rule};
use crate::flow::{Claim, Strength};
use crate::project::Change;
use losses::Loss;
use production::ProductionChange;
use versions::{Side, Version};

/// Longer code is cut short in a message.
const MAX_QUOTED: usize = 100;

/// What a change takes from the tests and helpers in the files that it touches.
pub fn check(before: &Analysis, after: &Analysis, change: &Change) -> Vec<Finding> {
    let (old, new) = (Side::of(before, after, change), Side::of(after, before, change));
    let pairs = versions::pair(&old, &new, change);
    let kept: Vec<(&Version, &Version)> = pairs.iter().filter_map(|&(old, new)| Some((old, new?))).collect();
    let gains = new.versions.iter().flat_map(|version| {
        let earlier = kept.iter().find(|(_, new)| new.method == version.method).map(|(old, _)| &old.claims[..]);
        losses::unmatched(&version.claims, earlier.unwrap_or_default()).into_iter().map(move |claim| (version, claim))
    });
    let review = Comparison {
        old: &old,
        new: &new,
        change,
        gains: gains.collect(),
        production: ProductionChange::of(before, after, change),
    };
    let mut findings: Vec<Finding> = kept.iter().flat_map(|(old, new)| review.edited(old, new)).collect();
    findings.extend(pairs.iter().filter(|(_, new)| new.is_none()).filter_map(|(old, _)| review.deleted(old)));
    findings.extend(review.disabled(&kept));
    findings
}

struct Comparison<'c> {
    old: &'c Side<'c>,
    new: &'c Side<'c>,
    change: &'c Change,
    /// The claims that are new to their method.
    gains: Vec<(&'c Version<'c>, &'c Claim)>,
    production: ProductionChange,
}

impl Comparison<'_> {
    fn edited(&self, old: &Version, new: &Version) -> Vec<Finding> {
        let elsewhere =
            || self.gains.iter().filter(|(version, _)| version.method != new.method).map(|(_, claim)| claim);
        let has_moved = |lost: &Claim| {
            elsewhere().any(|gain| {
                (gain.subject == lost.subject || gain.member() == lost.member())
                    && gain.expected == lost.expected
                    && losses::loosening(lost, gain, self.new, new).is_none()
            })
        };
        let is_excused = |(lost, loss): &(&Claim, Loss)| match loss {
            _ if has_moved(lost) => true,
            Loss::Removed if new.calls_an_emptied_helper(lost) => true,
            Loss::Removed => {
                let object = lost.subject.split(['.', '[', '(']).next().filter(|object| !new.code.contains(object));
                self.production.has_lost(&lost.words)
                    || object.is_some_and(|it| self.production.has_lost(&[it.to_owned()]))
            }
            Loss::Loosened(now, _) => {
                let mut ignored = now.ignored.iter().filter(|field| !lost.ignored.contains(field)).peekable();
                ignored.peek().is_some() && ignored.all(|field| self.production.has_gained(field))
            }
        };
        let mut losses = losses::between(old, new, self.new);
        losses.retain(|loss| !is_excused(loss));
        // One new guard may stand before many assertions.
        let is_guarded =
            |(lost, loss): &(&Claim, Loss)| matches!(loss, Loss::Loosened(now, _) if now.says_the_same_as(lost));
        losses.dedup_by(|later, earlier| is_guarded(later) && is_guarded(earlier));
        let mut findings = Vec::new();
        for (lost, loss) in losses {
            let (was, name) = (quote(self.old.code(old, lost)), new.name);
            let restore = "restore it and mend the code, unless the behaviour is meant to change";
            findings.push(match loss {
                Loss::Removed => {
                    let texts = [format!("`{name}` no longer checks `{was}`"), "lost an assertion".to_owned()];
                    finding(new.test, self.new.name(new), texts, restore)
                }
                Loss::Loosened(now, how) => {
                    let texts = [format!("this check {how}; it was `{was}`"), "is looser than before".to_owned()];
                    finding(new.test, self.new.location(new, now.span), texts, restore)
                }
            });
        }
        let dropped = losses::dropped_rows(old, new)
            .into_iter()
            .filter(|row| !self.production.has_lost(&[row.trim_matches('"').to_owned()]));
        findings.extend(dropped.map(|row| {
            let texts = [format!("`{}` no longer runs with `{}`", new.name, quote(row)), "lost a case".to_owned()];
            finding(
                new.test,
                self.new.name(new),
                texts,
                "restore the case and mend the code, unless it no longer applies",
            )
        }));
        findings
    }

    /// A helper that is deleted shows in its callers.
    fn deleted(&self, old: &Version) -> Option<Finding> {
        let mut claims = old.claims.iter().filter(|claim| !claim.is_stub && claim.strength != Strength::Nothing);
        let path = versions::new_path(self.old.path(old), self.change);
        let lives_on = |lost: &Claim| {
            let is_like = |claim: &Claim| claim.member() == lost.member() && !claim.strength.is_below(lost.strength);
            let mut beside = self.new.versions.iter().filter(|version| self.new.path(version) == path);
            self.gains.iter().any(|(_, gain)| is_like(gain))
                || beside
                    .any(|version| version.has_rows && version.claims.iter().any(is_like) || version.code == old.code)
        };
        let is_excused = !old.runs || self.new.changes_foreign_tests || self.production.has_lost(&self.old.words(old));
        if is_excused || claims.all(lives_on) {
            return None;
        }
        let place = self.new.class_like(self.old, old, path).unwrap_or_else(|| Location {
            path: path.to_owned(),
            line: 1,
            span: 0..0,
        });
        let message = format!("this change deletes `{}`, and keeps the code under test", old.name);
        let help = "restore the test, or move its assertions to another";
        Some(finding(old.test, place, [message, "lost a test".to_owned()], help))
    }

    /// A test that `test-never-runs` reports is left to that rule.
    fn disabled(&self, kept: &[(&Version, &Version)]) -> Vec<Finding> {
        let help = "mend the test or the code; a disabled test protects nothing";
        let texts = |name: &str| [format!("`{name}` no longer runs"), "switched off".to_owned()];
        let ran: FxHashSet<&str> =
            self.old.cases().filter(|case| !case.test.is_disabled).map(|case| &*case.test.id).collect();
        let stopped = self.new.cases().filter(|case| case.test.is_disabled && case.test.never_runs.is_none());
        let by_mark = stopped.filter(|case| ran.contains(&*case.test.id)).map(|case| {
            let (name, place) = self.new.switch_of(case);
            finding(&case.test.id, place, texts(&name), help)
        });
        let by_edit = kept.iter().filter(|(old, new)| {
            old.runs && (new.test.is_empty() && !self.new.is_called(new) || new.runs && new.aborts && !old.aborts)
        });
        by_mark.chain(by_edit.map(|(old, new)| finding(old.test, self.new.name(new), texts(new.name), help))).collect()
    }
}

fn finding(test: &str, location: Location, [message, label]: [String; 2], help: &str) -> Finding {
    Finding {
        rule: Rule::WeakenedTest,
        test: test.to_owned(),
        location,
        message,
        label,
        help: help.to_owned(),
        evidence: Evidence::Static,
        detail: Detail::None,
        is_advice: false,
    }
}

/// On one line, and cut in the middle, as a chain's last check is the one that matters.
fn quote(code: &str) -> String {
    let words = code.split_whitespace().collect::<Vec<_>>().join(" ");
    let letters: Vec<char> = words.replace(" .", ".").replace("( ", "(").replace('`', "'").chars().collect();
    match letters.len().checked_sub(MAX_QUOTED / 2).filter(|_| letters.len() > MAX_QUOTED) {
        Some(tail) => letters[..MAX_QUOTED / 2].iter().chain(&['…']).chain(&letters[tail..]).collect(),
        None => letters.into_iter().collect(),
    }
}
