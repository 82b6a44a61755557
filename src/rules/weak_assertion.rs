//! `weak-assertion`: see `docs/rules/weak-assertion.md`.

use super::lapse::{Lapse, Subject};
use super::unverified_effect::{is_logger_or_metric, short_method};
use super::{Detail, Finding, Judge, Rule, Scope};
use crate::evidence::{Content, Glance, Reading, Remark, Wildcard};
use crate::flow::Slack;
use crate::project::Role;
use crate::resolve::Program;

/// The sign of what these return is all that they promise.
const ANSWER_BY_SIGN: [&str; 3] = ["compare", "ndexOf", "hashCode"];

/// A result that the source was seen to make from the test's inputs. It is a gap if no test reads more of it.
pub fn judge(program: &Program<'_>, remark: &Remark) -> Option<Lapse> {
    let Remark::Glance(glance @ Glance { method: Some(method), .. }) = *remark else { return None };
    let is_ours = program[program[method].class].role == Role::Production && !program[method].decl.is_generated;
    let place = program.place_in(method, program[method].decl.name_span);
    (is_ours && may_be_a_gap(program, &glance)).then_some(Lapse {
        call: glance.call,
        place,
        assignment: None,
        subject: Subject::Result(glance),
    })
}

fn may_be_a_gap(program: &Program<'_>, glance: &Glance) -> bool {
    let is_made = matches!(glance.content, Content::Made | Content::Items { are_made: true, .. });
    is_made && !matches!(glance.reading, Reading::Type | Reading::Every) && is_weak(program, glance)
}

fn is_weak(program: &Program<'_>, glance: &Glance) -> bool {
    let name = glance.method.map(|method| program[method].decl.name).unwrap_or_default();
    match (glance.reading, glance.content) {
        (Reading::Nothing, content) => glance.has_arguments && content != Content::Fixed,
        (Reading::Response, _) => glance.is_all,
        (Reading::NewObject, _) => glance.is_all && !glance.follows_a_command,
        _ if !glance.has_arguments && !glance.is_all => false,
        // The test may be about the earlier call, of which an outline is proof enough.
        _ if glance.follows_a_write => false,
        (_, Content::Fixed) => false,
        (reading, Content::Items { count: 0, .. }) => reading == Reading::NotNull && glance.has_arguments,
        (Reading::NotNull | Reading::Status | Reading::Every, Content::Unseen) => {
            glance.has_arguments && glance.is_all && !glance.follows_a_command
        }
        (Reading::NotNull, Content::Old { is_stubbed }) => is_stubbed && glance.is_all,
        (_, Content::Unseen | Content::Old { .. }) => false,
        (Reading::Members, content) => matches!(content, Content::Items { are_sorted: true, .. }),
        (Reading::Every, _) => glance.has_arguments,
        (Reading::Type, _) => glance.is_all,
        (Reading::Sign, _) => !ANSWER_BY_SIGN.iter().any(|word| name.contains(word)),
        // How many items a filter lets through is its result.
        (Reading::Size, Content::Items { are_made, .. }) => are_made,
        (_, Content::Items { are_made, .. }) => are_made || glance.has_arguments,
        (_, Content::Made) => true,
    }
}

pub fn check(judge: Judge<'_>, lapse: &Lapse) -> Option<Finding> {
    if let Subject::Result(glance) = &lapse.subject { of_glance(judge, glance) } else { None }
}

/// What is never a gap: no other test makes it better or worse.
pub fn check_the_rest(judge: Judge<'_>, scope: Scope) -> Vec<Finding> {
    let finding =
        |place, texts: [&str; 3]| judge.finding(Rule::WeakAssertion, place, texts.map(str::to_owned), Detail::None);
    let slack = judge.case.assertions.slack.iter();
    let slack = slack.filter(|(_, slack)| scope == Scope::Strict || *slack == Slack::NegatedWhole);
    let of_remark = |remark: &Remark| match remark {
        Remark::Glance(glance) if is_weak(judge.program, glance) && self::judge(judge.program, remark).is_none() => {
            of_glance(judge, glance)
        }
        Remark::Wildcard(wildcard) => of_wildcard(judge, wildcard),
        _ => None,
    };
    let remarks = judge.case.facts.evidence.remarks().iter().filter(|_| scope == Scope::Strict);
    slack.map(|&(place, slack)| finding(place, slack_texts(slack))).chain(remarks.filter_map(of_remark)).collect()
}

fn of_glance(judge: Judge<'_>, glance: &Glance) -> Option<Finding> {
    // `unchecked-output` says which fields go unread.
    if judge
        .case
        .facts
        .lapses
        .iter()
        .any(|lapse| (lapse.call == glance.call || !glance.has_arguments) && lapse.rule() == Rule::UncheckedOutput)
    {
        return None;
    }
    let unread = match glance.content {
        Content::Items { .. } => "its items",
        _ => "its value",
    };
    let compare = "compare it with the value that you expect";
    let (message, label, help) = match glance.reading {
        Reading::Nothing => (
            "this result is stored, and never read".to_owned(),
            "goes unread".to_owned(),
            "assert on it; a later assertion may name another variable by mistake",
        ),
        Reading::NewObject => (
            "the test only checks that a new object is not null, which it never is".to_owned(),
            "nothing of it is read".to_owned(),
            "assert on what the object holds or does",
        ),
        Reading::Every => (
            "the checks on this result also pass if it is empty or missing".to_owned(),
            "nothing asserts that it holds anything".to_owned(),
            "assert its size or presence first, or compare it with the value that you expect",
        ),
        Reading::Status | Reading::Response => (
            "only the status of this response is checked".to_owned(),
            "neither its body nor its effect is read".to_owned(),
            "assert on the body, or on what the request changed",
        ),
        Reading::Members => (
            "this call sorts its result, and the test accepts any order".to_owned(),
            "its order goes unread".to_owned(),
            "compare it with a list in the order that you expect",
        ),
        outline => {
            let aspect = match outline {
                Reading::NotNull => "null",
                Reading::Type => "its type",
                Reading::Sign => "its sign",
                _ => "its size or presence",
            };
            (format!("this result is checked only for {aspect}"), format!("no assertion reads {unread}"), compare)
        }
    };
    Some(judge.finding(Rule::WeakAssertion, glance.call, [message, label, help.to_owned()], Detail::None))
}

fn of_wildcard(judge: Judge<'_>, wildcard: &Wildcard) -> Option<Finding> {
    let is_said = judge.case.facts.lapses.iter().any(|lapse| lapse.goes_to(&wildcard.call));
    let texts = [
        format!(
            "this verification accepts anything as argument {} of `{}`",
            wildcard.position + 1,
            short_method(&wildcard.call)
        ),
        "the argument comes from the test's inputs, and goes unread".to_owned(),
        "name the value that you expect, or capture it and assert on it".to_owned(),
    ];
    (!is_said && !is_logger_or_metric(judge.program, &wildcard.call))
        .then(|| judge.finding(Rule::WeakAssertion, wildcard.verification, texts, Detail::None))
}

fn slack_texts(slack: Slack) -> [&'static str; 3] {
    match slack {
        Slack::LateMessage => [
            "the message of this assertion comes after its check, and is never shown",
            "runs before its message is set",
            "put the message before the check",
        ],
        Slack::NegatedWhole => [
            "this assertion rules out only one whole list",
            "passes with the unwanted item among others",
            "use `not(hasItem(…))` for each item that must be missing",
        ],
        Slack::InCallback => [
            "the test asserts only in a callback, and also passes if that is never called",
            "may not run",
            "keep what the callback is given, and assert on it afterwards",
        ],
        Slack::WideTolerance => [
            "the tolerance of this assertion is as large as the expected value",
            "zero passes too",
            "use a tolerance that allows only for rounding",
        ],
    }
}
