//! Draws the evidence from the log of a finished test.

use rustc_hash::FxHashSet;

use super::naming::Names;
use super::outputs::{self, InputTimes, deed, is_in_body};
use super::remarks::{remarks, results_in_use};
use crate::domain::{Body, Exposure, Object, Origin, Use, Value};
use crate::evidence::{self, Act, Check, Circumstances, Deed, Doubt, Evidence, Reason, Site, Unseen};
use crate::interp::{Change, Phase, State, Write, unseen};
use crate::models::Mocks;
use crate::resolve::MethodId;

pub fn conclude<'a>(mut state: State<'a>, mocks: &Mocks<'a>, test: MethodId, locals: &[Value<'a>]) -> Evidence {
    let unseen = unseen_code(&mut state);
    let state = &state;
    let open = open_writes(state);
    let mut deeds = Vec::new();
    let has_calls = mocks.invocations.borrow().iter().any(|made| outputs::is_open_call(state, made));
    let mut unseen_write = state.log.unseen_write.or_else(|| blind_write(state, &unseen));
    if !open.is_empty()
        || has_calls
        || state.log.properties.iter().any(|set| outputs::is_open_property(state, set))
        || unseen_write.is_some()
        || state.log.writes.iter().rev().any(|write| outputs::is_open_output(state, write))
    {
        let (names, inputs) = (Names::of(state, test, locals), input_times(state));
        unseen_write = unseen_write.filter(|_| names.may_hold_shared_state(state));
        deeds.extend(
            open.iter().filter_map(|&(write, is_overwritten)| of_write(state, write, is_overwritten, &names, &inputs)),
        );
        deeds.extend(outputs::outputs(state, mocks, &names, &inputs));
        deeds.extend(outputs::calls(state, mocks, &names));
    }
    let breaks_the_letter = |write: &Write| {
        write.is_certain && is_body_write(state, write) && state.world.trail(write.id).usage == Use::None
    };
    let (remarks, mut noticed) = (remarks(state, mocks, test, locals, &unseen), noticed_sites(state, mocks));
    noticed.extend(results_in_use(state, &remarks));
    Evidence {
        deeds,
        noticed,
        remarks: Some(remarks),
        checks: checks(state),
        unknown: state.log.unknown.or(unseen_write),
        unseen,
        is_inadequate_by_the_letter: state.log.writes.iter().rev().any(breaks_the_letter),
        is_traced: false,
    }
}

/// What code that was not followed may run, from all that it was given.
fn unseen_code(state: &mut State<'_>) -> Vec<Unseen> {
    let mut found = std::mem::take(&mut state.log.unseen);
    let has_code =
        |object: &Object| object.has_escaped() && matches!(object.body, Body::Instance(_) | Body::Closure(_));
    if found.iter().any(|unseen| !matches!(unseen, Unseen::Instance(_))) || state.world.exposed().any(has_code) {
        // It can get at static fields without being given them.
        unseen::release_statics(state, false);
        let of_tests =
            state.statics.loose.iter().filter(|&&field| state.program.is_test_class(state.program[field].class));
        of_tests
            .map(|field| state.statics.values[field])
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|value| state.expose(value, Use::Escaped));
    }
    found.extend(state.world.foreign_classes.iter().filter_map(|ty| ty.class()).map(Unseen::Bean));
    for object in state.world.exposed() {
        match (&object.body, object.class()) {
            (Body::Closure(closure), _) => {
                let method = closure.surroundings.method;
                found.insert(Unseen::Lambda(method, state.code(method).lambdas[closure.lambda as usize].node));
            }
            (_, Some(class)) if object.exposure == Exposure::Foreign && !state.program.is_test_class(class) => {
                _ = found.insert(Unseen::Bean(class))
            }
            (_, Some(class)) => _ = found.insert(Unseen::Callbacks(class)),
            _ => {}
        }
    }
    let mut found: Vec<Unseen> = found.into_iter().collect();
    found.sort_unstable();
    found
}

/// A call on an object of no known type may have been on one of the project's that has escaped, and have written to it.
fn blind_write(state: &State<'_>, unseen: &[Unseen]) -> Option<Doubt> {
    let program = state.program;
    let classes = || {
        unseen.iter().filter_map(|unseen| {
            if let Unseen::Callbacks(class) | Unseen::Bean(class) = *unseen { Some(class) } else { None }
        })
    };
    let mut seen = FxHashSet::default();
    let writes = |name| {
        classes()
            .flat_map(|class| program.methods_named(class, name))
            .any(|method| state.effects.writes(program, method).receiver)
    };
    let (_, place) = state.log.blind_calls.iter().find(|(name, _)| seen.insert(*name) && writes(*name))?;
    Some(Doubt { reason: Reason::Unfollowed, place: Some(*place) })
}

fn noticed_sites(state: &State<'_>, mocks: &Mocks<'_>) -> Vec<Site> {
    let mut places = FxHashSet::with_capacity_and_hasher(state.log.writes.len().min(200), Default::default());
    for write in
        state.log.writes.iter().filter(|write| write.place.is_some() && state.world.trail(write.id).usage != Use::None)
    {
        let field = write.holder.filter(|_| write.change == Change::Assignment).map(|(_, field)| field);
        places.extend([write.place, write.caller, write.supplier].into_iter().flatten().map(|place| (place, field)));
    }
    let properties = state.log.properties.iter().filter(|set| state.world.trail(set.write).usage != Use::None);
    places.extend(properties.map(|set| &set.place).chain(&state.log.unfollowed_setters).map(|&place| (place, None)));
    let invocations = mocks.invocations.borrow();
    places.extend(
        invocations
            .iter()
            .filter(|made| made.entry.is_some() && state.world.trail(made.write).usage != Use::None)
            .map(|made| (made.place, None)),
    );
    let sites = places.into_iter().map(|(place, field)| Site::at(state.program, place, field));
    sites.chain(state.statics.set_up_by.values().copied()).collect()
}

fn checks(state: &State<'_>) -> Vec<Check> {
    let mut seen = FxHashSet::default();
    let check = |write: &Write| {
        let (trail, place, entries) = (state.world.trail(write.id), write.place?, &state.log.entries);
        let call = entries[write.entry? as usize].call;
        let observer = trail.reader.map(|entry| entries[entry as usize].call).filter(|&reader| reader != call);
        let is_new = trail.usage > Use::Escaped && !is_on_new_object(state, write) && seen.insert((call, place));
        is_new.then_some(Check {
            call,
            write: place,
            observer,
            user: trail.user?,
            is_asserted: trail.usage == Use::Asserted,
        })
    };
    state.log.writes.iter().filter(|write| is_body_write(state, write)).filter_map(check).collect()
}

/// Made by production code for a call in the body, to a field, and outside any constructor.
fn is_body_write(state: &State<'_>, write: &Write) -> bool {
    write.place.is_some() && write.holder.is_some() && !write.is_in_constructor && is_in_body(state, write.entry)
}

fn is_on_new_object(state: &State<'_>, write: &Write) -> bool {
    write.holder.and_then(|(object, _)| object).is_some_and(|object| state.world[object].entry == write.entry)
}

/// The writes of the body that nothing checks, in order, each with whether it is overwritten. Repeats are left out.
fn open_writes<'s>(state: &'s State<'_>) -> Vec<(&'s Write, bool)> {
    let (mut replaced, mut seen, mut open) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    let is_open = |write: &Write| {
        is_body_write(state, write)
            && state.world.trail(write.id).usage <= Use::Escaped
            && !is_on_new_object(state, write)
    };
    let in_teardown =
        |write: &Write| write.entry.is_some_and(|entry| state.log.entries[entry as usize].phase == Phase::Teardown);
    let first = state.log.writes.iter().position(is_open).unwrap_or(state.log.writes.len());
    for write in state.log.writes[first..].iter().rev().filter(|write| write.holder.is_some() && !in_teardown(write)) {
        let is_replaced = |change| replaced.contains(&(write.holder, change));
        if is_open(write) {
            let is_overwritten = is_replaced(Change::Assignment)
                || match write.change {
                    Change::Contents(container) | Change::Reset(container) => is_replaced(Change::Reset(container)),
                    Change::Element(array, _) => is_replaced(write.change) || is_replaced(Change::Element(array, None)),
                    Change::Assignment => false,
                };
            let call = write.entry.map(|entry| state.log.entries[entry as usize].call);
            if seen.insert((call, write.caller.or(write.place), write.holder, write.is_certain, is_overwritten)) {
                open.push((write, is_overwritten));
            }
        }
        replaced.insert((write.holder, write.change));
    }
    open.reverse();
    open
}

fn of_write(
    state: &State<'_>,
    write: &Write,
    is_overwritten: bool,
    names: &Names,
    inputs: &InputTimes,
) -> Option<Deed> {
    let ((object, field), index) = (write.holder?, write.entry?);
    let entry = &state.log.entries[index as usize];
    let is_passed_in_later =
        entry.receiver.and_then(|receiver| inputs.get(&receiver)).is_some_and(|&time| time > index);
    let circumstances = Circumstances {
        is_overwritten,
        is_volatile: write.origin.has(Origin::VOLATILE),
        is_constant: !write.origin.has(Origin::INPUT),
        frees_a_slot: write.stores_null && matches!(write.change, Change::Element(..)),
        is_arrangement: is_passed_in_later || entry.fills_in_a_sample,
    };
    let has_escaped = state.world.trail(write.id).usage == Use::Escaped;
    let act = Act::Write(evidence::Write {
        field,
        route: names.route(state, object, field, entry.call),
        writers: Vec::new(),
    });
    let mut deed = deed(state, index, write.caller.or(write.place)?, act);
    deed.entry = entry.receiver.and_then(|receiver| state.world[receiver].class()).or(deed.entry);
    let doubt = if has_escaped { Some(Reason::Escaped) } else { (!write.is_certain).then_some(Reason::Undecided) };
    Some(Deed { assignment: write.caller.and(write.place), circumstances, doubt, ..deed })
}

fn input_times(state: &State<'_>) -> InputTimes {
    let (mut times, mut open) = (InputTimes::default(), Vec::new());
    for &(given, time) in state.log.inputs.iter().rev() {
        open.push(Value::from(given));
        while let Some(value) = open.pop() {
            for object in value.objects().filter(|object| !state.instances.contains(object)) {
                if let std::collections::hash_map::Entry::Vacant(unknown) = times.entry(object) {
                    unknown.insert(time);
                    state.world[object].mock.is_none().then(|| state.world[object].contents(&mut open));
                }
            }
        }
    }
    times
}
