//! `unchecked-state`: see `docs/rules/unchecked-state.md`.

use super::lapse::{Lapse, Unchecked};
use super::{Finding, Judge};
use crate::evidence::{Deed, Route, Write};
use crate::flow::{Flow, Scan, View};
use crate::resolve::{ClassId, FieldId, Program};
use crate::syntax::Code;

const CACHE_WORDS: [&str; 3] = ["cache", "memo", "pool"];
const CACHE_TYPES: [&str; 3] = ["ThreadLocal", "SoftReference", "WeakReference"];

/// Definition 4 of Zhi and Garousi, with its exemptions: a lasting write that the test could observe.
pub fn judge(flow: &Flow<'_>, viewer: ClassId, deed: &Deed, write: &Write) -> Option<Unchecked> {
    let (program, facts, route) = (&flow.program, deed.circumstances, write.route.as_ref()?);
    let mut classes = route.steps.iter().map(|&(class, _)| class).chain(deed.entry);
    let is_construction =
        classes.any(|class| flow.effects.class(program, class).is_builder) || fills_in_a_new_object(program, deed);
    // Clearing a slot that is no longer in use helps the garbage collector, and no observer shows it.
    let is_exempt =
        is_construction || facts.is_overwritten || facts.is_arrangement || facts.is_volatile || facts.frees_a_slot;
    let is_plumbing = deed.is_query && is_a_cache(program, write.field) || is_a_handle(program, write.field);
    let has_getter = || {
        flow.accessor(View { class: program[write.field].class, declared: Default::default(), viewer }, write.field)
            .is_some()
    };
    if is_exempt || is_plumbing && !has_getter() { None } else { observe(flow, viewer, route, write) }
}

/// As in `new Spec().setName("a").setOrder(1)`.
fn fills_in_a_new_object(program: &Program<'_>, deed: &Deed) -> bool {
    let call = (deed.is_query && program.text(deed.call).starts_with("new")).then(|| Scan::at(program, deed.call));
    call.flatten().is_some_and(|(scan, call)| {
        scan.chain(call).all(|link| scan.name(link).starts_with("set") || matches!(scan.code(link), Code::New { .. }))
    })
}

/// Follows getters as far as they go, and keeps the last object on the way that shows the field.
fn observe(flow: &Flow<'_>, viewer: ClassId, route: &Route, write: &Write) -> Option<Unchecked> {
    let path: Vec<FieldId> = route.steps.iter().map(|&(_, field)| field).collect();
    let (mut receiver, mut declared, mut found) = (route.start.clone(), route.declared, None);
    for (index, &(class, next)) in route.steps.iter().enumerate().take(route.named) {
        let view = View { class, declared, viewer };
        let mut observers = flow.observers(view, &path[index..]);
        observers.retain(|observer| {
            !write.writers.iter().any(|(name, takes_nothing)| {
                observer.split_once('(').is_some_and(|(own, rest)| own == name && *takes_nothing == (rest == ")"))
            })
        });
        if !observers.is_empty() {
            found = Some(Unchecked { field: write.field, receiver: receiver.clone(), observers });
        }
        let Some((accessor, ty)) = flow.accessor(view, next) else { break };
        (receiver, declared) = (receiver.map(|receiver| format!("{receiver}.{accessor}")), ty);
    }
    found
}

/// A query gives the same answer with its cache or without.
fn is_a_cache(program: &Program<'_>, field: FieldId) -> bool {
    let name = program[field].decl.name.to_lowercase();
    CACHE_WORDS.iter().any(|word| name.contains(word))
        || CACHE_TYPES.iter().any(|cache| program[field].decl.ty.name.ends_with(cache))
}

/// A library's object, such as a connection. A result that came through it says nothing of the field itself.
fn is_a_handle(program: &Program<'_>, field: FieldId) -> bool {
    program
        .field_type(field)
        .library_name()
        .is_some_and(|name| !name.starts_with("java.") || name.starts_with("java.sql."))
}

pub fn check(judge: Judge<'_>, lapses: &[&Lapse]) -> Option<Finding> {
    judge.field_finding(lapses, |_, unchecked| {
        let field = judge.short_name(unchecked.field);
        let getter = unchecked.observers.first().map(String::as_str).unwrap_or_default();
        [
            format!("this call changes `{field}`, and no assertion checks it"),
            format!("changes `{field}`"),
            format!("assert on {}", observer(unchecked.receiver.as_deref(), getter)),
        ]
    })
}

/// The way to read a field, as code.
pub fn observer(receiver: Option<&str>, getter: &str) -> String {
    receiver.map_or_else(|| format!("the object's `{getter}`"), |receiver| format!("`{receiver}.{getter}`"))
}
