//! A reduction for a person. The long lists come first, so that the summary is what stays on the screen.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::reduce::mutants::{Losses, ratio};
use crate::reduce::{Bound, Cost, Goal, Reduction, Removed};
use crate::report::study::table::{Cell, Table};

const MOST_STAND_INS: usize = 3;

pub fn terminal(reduction: &Reduction) -> String {
    let summary = [headline(reduction), proof(reduction), reduction.losses.map(losses).unwrap_or_default()];
    let summary: String = summary.iter().filter(|line| !line.is_empty()).map(|line| format!("{line}\n")).collect();
    let sections = [removed(reduction), staying(reduction), criteria(reduction), summary];
    let text = sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n");
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}

/// One sentence on what is kept and saved.
pub fn headline(reduction: &Reduction) -> String {
    let (kept, removed) = (reduction.kept.len() as u64, reduction.removed.len() as u64);
    let tests = format!("Kept {kept} of {} tests ({} fewer)", kept + removed, percent(ratio(removed, kept + removed)));
    let (kept, removed) = (reduction.kept_time(), reduction.removed_time());
    match ratio(removed.as_nanos() as u64, (kept + removed).as_nanos() as u64) {
        None => format!("{tests}."),
        saved => format!("{tests}, which took {} of {} ({} less).", time(kept), time(kept + removed), percent(saved)),
    }
}

fn removed(reduction: &Reduction) -> String {
    let classes = reduction.removed.chunk_by(|one, next| parts(&one.id).0 == parts(&next.id).0);
    let class = |tests: &[Removed]| {
        let lines: String = tests.iter().map(|test| removed_test(reduction, test)).collect();
        format!("  {}\n{lines}", parts(&tests[0].id).0)
    };
    section("Removed tests, and the kept tests that stand in for each", classes.map(class).collect())
}

fn removed_test(reduction: &Reduction, test: &Removed) -> String {
    let (class, method) = parts(&test.id);
    let name = |&other: &usize| match parts(&reduction.kept[other].id) {
        (same, method) if same == class => method.to_owned(),
        (other, method) => format!("{}#{method}", other.rsplit('.').next().unwrap_or(other)),
    };
    let mut names = test.stand_ins.iter().take(MOST_STAND_INS).map(name).collect::<Vec<_>>().join(", ");
    if test.stand_ins.len() > MOST_STAND_INS {
        names += &format!(" and {} more", test.stand_ins.len() - MOST_STAND_INS);
    }
    match (test.unmet, names.is_empty()) {
        (0, true) => format!("    {method}: none needed, as it meets no requirement\n"),
        (0, false) => format!("    {method}: {names}\n"),
        (_, true) => format!("    {method}: none\n"),
        (unmet, false) => format!("    {method}: {names}; none for {unmet} of its requirements\n"),
    }
}

fn staying(reduction: &Reduction) -> String {
    let mut by_reason: BTreeMap<&str, String> = BTreeMap::new();
    for test in &reduction.kept {
        if let Some(reason) = &test.reason {
            *by_reason.entry(reason).or_default() += &format!("    {}\n", test.id);
        }
    }
    let groups = by_reason.iter().map(|(reason, tests)| format!("  {reason}\n{tests}"));
    section("Tests that stay whatever they cover", groups.collect())
}

fn criteria(reduction: &Reduction) -> String {
    let mut table =
        Table::new("criteria", "What the tests meet", &["criterion", "required", "all tests", "kept tests"]);
    for tally in &reduction.criteria {
        let required = Cell::from(if tally.required { "yes" } else { "no" });
        table.add([tally.criterion.name().into(), required, tally.before.into(), tally.after.into()]);
    }
    table.text()
}

/// One sentence on how good the suite is known to be.
pub fn proof(reduction: &Reduction) -> String {
    let algorithm = reduction.algorithm.name();
    let priced = if matches!(reduction.goal, Goal::Balance(..)) { ", counting the price of lost kills" } else { "" };
    let bound = match (reduction.bound, reduction.goal) {
        (Some(Bound::Tests(tests)), _) => format!("no suite has fewer than {} tests{priced}", tests.ceil()),
        (Some(Bound::Seconds(least)), _) => {
            format!("no suite takes under {}{priced}", time(Duration::from_secs_f64(least)))
        }
        (Some(Bound::Requirements(most)), _) => {
            let met: u64 = reduction.criteria.iter().filter(|tally| tally.required).map(|tally| tally.after).sum();
            format!("it meets {met} requirements, and no suite within the budget meets more than {most}")
        }
        (None, _) if !reduction.optimal => return format!("{algorithm} is a heuristic: a smaller suite may exist."),
        (None, Goal::Least(Cost::Tests)) => return "Proved optimal: no smaller suite meets the requirements.".into(),
        (None, Goal::Least(Cost::Time)) => return "Proved optimal: no faster suite meets the requirements.".into(),
        (None, Goal::Balance(_, weight)) => return format!("Proved optimal for the weight {weight}."),
        (None, Goal::Within(_)) => return "Proved optimal: no suite within the budget meets more requirements.".into(),
    };
    format!("Valid, but not proved optimal within the time limit: {bound}.")
}

fn losses(losses: Losses) -> String {
    let density = losses.density().map_or("none".to_owned(), |density| format!("{density:.3}"));
    let (size, loss) = (percent(losses.size_reduction()), percent(losses.loss()));
    let Losses { lost, killed, .. } = losses;
    format!("Lost {lost} of {killed} mutant kills: size reduction {size}, loss {loss}, density {density}.")
}

fn section(title: &str, body: String) -> String {
    if body.is_empty() { body } else { format!("{title}\n{body}") }
}

fn parts(id: &str) -> (&str, &str) {
    id.split_once('#').unwrap_or(("(no class)", id))
}

fn percent(share: Option<f64>) -> String {
    share.map_or("none".to_owned(), |share| format!("{:.1}%", share * 100.0))
}

fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds if seconds < 1.0 => format!("{:.0} ms", seconds * 1e3),
        seconds => format!("{seconds:.1} s"),
    }
}
