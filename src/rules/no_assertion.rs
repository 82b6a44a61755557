//! `no-assertion`: see `docs/rules/no-assertion.md`.

use super::{Detail, Finding, Judge, Rule, Scope};
use crate::flow::{Assertions, Intent};

pub fn applies(assertions: &Assertions) -> bool {
    assertions.sound.is_empty()
        && assertions.faulty.iter().all(|(_, fault)| fault.is_no_oracle())
        && !assertions.may_have_more
}

pub fn check(judge: Judge<'_>, scope: Scope) -> Option<Finding> {
    let assertions = &judge.case.assertions;
    if !applies(assertions) {
        return None;
    }
    let lacks_a_check = match assertions.intent {
        _ if !assertions.faulty.is_empty() => true,
        Intent::Run | Intent::Pass => false,
        Intent::Unclear => !judge.case.facts.lapses.is_empty(),
        Intent::Check => true,
    };
    if scope == Scope::Gaps && !lacks_a_check {
        return None;
    }
    let name = judge.program[judge.case.test.method].decl.name;
    let texts = [
        format!("`{name}` checks nothing"),
        "passes unless something throws".to_owned(),
        "assert on a result or on the state that it changes; if not throwing is the point, say so in its name, as in `doesNotThrowOnNull`".to_owned(),
    ];
    Some(judge.finding(Rule::NoAssertion, judge.name(), texts, Detail::None))
}
