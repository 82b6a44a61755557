//! What `fix` did, for a person.

use std::collections::BTreeSet;

use crate::fix::{CAVEAT, Fix, Plan, Problem};
use crate::report::check::count;

pub fn render(plan: &Plan, is_applied: bool) -> String {
    if plan.fixes.is_empty() && plan.unfixed.is_empty() {
        return "Nothing to fix.\n".to_owned();
    }
    let mut text: String = plan.fixes.chunk_by(|a, b| (&a.path, a.line) == (&b.path, b.line)).map(place).collect();
    if !plan.unfixed.is_empty() {
        text += "Not fixed:\n";
        text.extend(
            plan.unfixed
                .iter()
                .map(|it| format!("  {}, in {}\n    {}\n", name(&it.problem), it.problem.test, it.reason)),
        );
        text += "\n";
    }
    let verb = if is_applied { "Fixed" } else { "Would fix" };
    let (total, files) = (count(plan.fixes.len() + plan.unfixed.len(), "finding"), count(plan.rewrites.len(), "file"));
    text += &format!("{verb} {} of {total}, in {files}.\n", plan.fixes.len());
    if plan.fixes.is_empty() { text } else { format!("{text}{CAVEAT}\n") }
}

fn place(fixes: &[Fix]) -> String {
    let mut text = format!("{}:{}: {}\n", fixes[0].path, fixes[0].line, fixes[0].test);
    let mut shown = BTreeSet::new();
    for fix in fixes {
        let word = if fix.problem.fault.is_some() { "with" } else { "without" };
        let proof = (!fix.problem.is_vacuous()).then(|| format!("      fails {word} {}\n", name(&fix.problem)));
        let lines = fix.code.iter().map(|statement| format!("  + {statement}\n")).chain(proof);
        text.extend(lines.filter(|line| shown.insert(line.clone())));
    }
    text + "\n"
}

fn name(problem: &Problem) -> String {
    let place = format!("{}:{}", problem.path.rsplit('/').next().unwrap_or_default(), problem.line);
    let member = problem.member.rsplit('.').next().unwrap_or_default();
    match problem.rule.as_str() {
        "surviving-fault" => format!("the fault at {place} ({})", problem.fault.as_deref().unwrap_or_default()),
        "vacuous-assertion" => format!("the vacuous assertion at {place}"),
        "unverified-effect" => format!("the call of `{member}` at {place}"),
        _ => format!("the write to `{member}` at {place}"),
    }
}
