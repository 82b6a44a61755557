//! Draws from the log of a finished test how its oracles fared.

use rustc_hash::FxHashMap;

use super::naming::Names;
use super::outputs::{is_in_body, mock_call};
use crate::domain::{Body, Data, ObjectId, Origin, Shape, Value};
use crate::evidence::{Content, Glance, Reading, Remark, Site, Unseen, Wildcard};
use crate::flow::{Scan, glances};
use crate::interp::{Entry, Phase, State};
use crate::library::{Kind, Role};
use crate::models::{Invocation, Mocks};
use crate::resolve::MethodId;
use crate::syntax::{Code, NodeId};

/// How far inside a result its inputs are looked for.
const MAX_DEPTH: u32 = 3;

pub fn remarks<'a>(
    state: &State<'a>,
    mocks: &Mocks<'a>,
    test: MethodId,
    locals: &[Value<'a>],
    unseen: &[Unseen],
) -> Vec<Remark> {
    let mut remarks = state.log.remarks.clone();
    remarks
        .extend(glances(state.program, test).into_iter().map(|glance| Remark::Glance(fill_in(state, mocks, glance))));
    remarks.extend(idle_oracles(state, test, unseen));
    remarks.extend(wildcards(state, mocks, test, locals));
    remarks.extend(own_mock_call(state, mocks, unseen));
    remarks.dedup();
    remarks
}

/// The results that the test may read in full: those of the methods that ran more often than it glanced at them.
pub fn results_in_use<'s>(state: &'s State<'_>, remarks: &[Remark]) -> impl Iterator<Item = Site> + 's {
    let mut glanced: FxHashMap<MethodId, u32> = FxHashMap::default();
    for remark in remarks {
        if let Remark::Glance(Glance { method: Some(method), .. }) = remark {
            *glanced.entry(*method).or_default() += 1;
        }
    }
    let in_use = state.log.runs.iter().filter(move |(method, runs)| glanced.get(method) < Some(runs));
    in_use.map(|(&method, _)| Site::result_of(state.program, method))
}

fn idle_oracles(state: &State<'_>, test: MethodId, unseen: &[Unseen]) -> Vec<Remark> {
    let (scan, log) = (Scan::new(state.program, test), &state.log);
    let is_idle = |&node: &NodeId| {
        let place = state.program.place_in(test, scan.span(node));
        scan.role(node).is_some_and(|role| role.is_oracle() && role != Role::Fail)
            && matches!(scan.code(node), Code::Call { .. })
            && !scan.owner(node).is_empty()
            && !log.reached.iter().any(|reached| place.span.contains(*reached))
            && !log.entries.iter().any(|entry| entry.call.file == place.file && place.span.contains(entry.call.span))
            && !scan.around(node).any(|outer| unseen.contains(&Unseen::Lambda(test, outer)))
    };
    let idle = scan.ids().filter(|_| log.unknown.is_none() && log.unseen_write.is_none()).filter(is_idle);
    idle.map(|node| Remark::Idle(state.program.place_in(test, scan.span(node)))).collect()
}

fn wildcards<'a>(state: &State<'a>, mocks: &Mocks<'a>, test: MethodId, locals: &[Value<'a>]) -> Vec<Remark> {
    let of_call = |made: &Invocation<'a>| {
        let verification = made.waved_through.filter(|_| made.is_certain && is_in_body(state, made.entry))?;
        let is_unread = |&(position, &argument): &(usize, &Value<'a>)| {
            let is_data = argument.object().is_none_or(|object| {
                let object = &state.world[object];
                object.mock.is_none() && !matches!(object.body, Body::Closure(_)) && !object.has_escaped()
            });
            !made.has_read(position) && is_data && argument.data != Data::Null && is_from_input(state, argument, 1)
        };
        let (position, _) = made.message.arguments.iter().enumerate().find(is_unread)?;
        let is_watched = state.world[mocks.get(made.message.mock).object].has_escaped();
        (!is_watched && !follows_a_write(state, made.entry?)).then(|| {
            let call = mock_call(state, mocks, made, &Names::of(state, test, locals));
            Remark::Wildcard(Wildcard { verification, call, position })
        })
    };
    mocks.invocations.borrow().iter().filter_map(of_call).collect()
}

/// The test's first call on a mock, if it runs nothing else but constructors and plain accessors.
fn own_mock_call(state: &State<'_>, mocks: &Mocks<'_>, unseen: &[Unseen]) -> Option<Remark> {
    let (invocations, test) = (mocks.invocations.borrow(), state.test?);
    let is_direct = |made: &Invocation<'_>| made.place.file == test.file && test.span.contains(made.place.span);
    let first = invocations.first().filter(|_| invocations.iter().all(is_direct))?.place;
    let only_holds_data = |entry: &Entry<'_>| {
        let (method, code) = (&state.program[entry.method], state.code(entry.method));
        let arranges = method.decl.name == "new" || method.decl.is_generated || code.is_plain_setter;
        code.gets.is_some() || arranges && (entry.phase == Phase::Fixture || entry.call.span.end <= first.span.start)
    };
    let is_whole = unseen.iter().all(|code| matches!(code, Unseen::Instance(_) | Unseen::Callbacks(_)))
        && state.log.unknown.is_none()
        && mocks.all.borrow().iter().all(|mock| !state.world[mock.object].has_escaped());
    (is_whole && state.log.entries.iter().all(only_holds_data)).then_some(Remark::OnlyMocks(first))
}

fn fill_in<'a>(state: &State<'a>, mocks: &Mocks<'a>, glance: Glance) -> Glance {
    let mut entries = (0..).zip(&state.log.entries).filter(|(_, entry)| entry.call == glance.call);
    let Some((index, entry)) =
        entries.next().filter(|_| !matches!(glance.reading, Reading::Response | Reading::NewObject))
    else {
        // A mock's answer is the test's own.
        let is_of_mock = mocks.invocations.borrow().iter().any(|made| made.place == glance.call);
        return Glance { content: if is_of_mock { Content::Fixed } else { Content::Unseen }, ..glance };
    };
    let (result, declared) = (entry.result, state.program.signature(entry.method).result);
    let is_plain = declared.unboxed().is_some() || declared.is("java.lang.String");
    // A getter only shows a part of what the call that made its object returned.
    let maker =
        entry.receiver.filter(|_| state.code(entry.method).gets.is_some()).and_then(|owner| state.world[owner].entry);
    let is_a_query = |&maker: &u32| {
        is_in_body(state, Some(maker)) && state.log.entries[maker as usize].result.object() == entry.receiver
    };
    let maker = maker.filter(is_a_query).unwrap_or(index);
    let content = match result.object().map(|object| (object, &state.world[object])) {
        _ if result.origin.has(Origin::VOLATILE) || result.data == Data::Null => Content::Fixed,
        Some((id, object)) if object.entry == Some(maker) => made(state, id, maker),
        Some(_) => Content::Old { is_stubbed: is_an_answer(mocks, result) },
        None if result.origin.has(Origin::FOREIGN)
            || !(result.data.is_known() || is_plain && result.origin.has(Origin::INPUT)) =>
        {
            Content::Unseen
        }
        None if result.origin.has(Origin::INPUT) && result.truth().is_none() => Content::Made,
        None => Content::Fixed,
    };
    Glance { method: Some(entry.method), content, follows_a_write: follows_a_write(state, index), ..glance }
}

/// What an object holds that a call made.
fn made(state: &State<'_>, id: ObjectId, entry: u32) -> Content {
    let object = &state.world[id];
    let Some(container) =
        object.container().filter(|own| !matches!(own.shape, Shape::Of(Kind::Builder | Kind::Atomic)))
    else {
        return match () {
            () if is_from_input(state, id.into(), MAX_DEPTH) => Content::Made,
            () if object.has_escaped() || matches!(object.body, Body::Opaque) => Content::Unseen,
            () => Content::Fixed,
        };
    };
    let is_made = |&item: &Value<'_>| {
        is_from_input(state, item, MAX_DEPTH)
            && item.object().map_or_else(
                || !is_held_elsewhere(state, item, entry),
                |own| state.world[own].entry == Some(entry) && !state.world[own].ty.is("java.lang.Object"),
            )
    };
    match container.size() {
        None => Content::Unseen,
        Some(count) => Content::Items {
            count,
            are_made: container.items.iter().any(is_made),
            are_sorted: count > 1 && container.shape == Shape::Of(Kind::List) && state.log.sorts.contains(&entry),
        },
    }
}

fn is_from_input(state: &State<'_>, value: Value<'_>, depth: u32) -> bool {
    let holds_input = |object: ObjectId| {
        let mut contents = Vec::new();
        state.world[object].contents(&mut contents);
        contents.into_iter().any(|inner| is_from_input(state, inner, depth - 1))
    };
    !value.origin.has(Origin::VOLATILE)
        && (value.origin.has(Origin::INPUT) && value.data != Data::Null
            || depth > 0 && value.object().is_some_and(holds_input))
}

/// Whether a text or a number was there before the call, which then only passed it on.
fn is_held_elsewhere(state: &State<'_>, item: Value<'_>, entry: u32) -> bool {
    let mut contents = Vec::new();
    let older = state.world.object_ids().map(|id| &state.world[id]).filter(|object| object.entry != Some(entry));
    older.for_each(|object| object.contents(&mut contents));
    !item.data.is_known() || contents.iter().any(|held| held.data.is_surely(item.data))
}

fn is_an_answer<'a>(mocks: &Mocks<'a>, value: Value<'a>) -> bool {
    !mocks.stubs.borrow().is_empty() && value.origin.has(Origin::INPUT)
}

/// Whether an earlier call in the body changed the object of this one, or a static field.
fn follows_a_write(state: &State<'_>, entry: u32) -> bool {
    let entries = &state.log.entries;
    let receiver = entries[entry as usize].receiver;
    state.log.writes.iter().any(|write| {
        let is_earlier = |index: u32| {
            let earlier = &entries[index as usize];
            let is_static = write.holder.is_some_and(|(object, _)| object.is_none());
            index < entry
                && earlier.phase == Phase::Body
                && (is_static || receiver.is_some() && earlier.receiver == receiver)
        };
        write.holder.is_some() && !write.is_in_constructor && write.entry.is_some_and(is_earlier)
    })
}
