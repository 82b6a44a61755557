//! The objects that production code built and handed out, and the calls that it made on mocks for their effect.

use rustc_hash::FxHashMap;

use super::naming::Names;
use crate::domain::{Data, ObjectId, Origin, Use};
use crate::evidence::{Act, Circumstances, Deed, MockCall, Output, Property, Reason, Recipient};
use crate::interp::{self, Change, Destination, HandedOut, Phase, State, Write};
use crate::models::{Invocation, Mocks};
use crate::resolve::{Base, Place};
use crate::syntax::MethodKind;

/// For each object that was passed in, how many entries had been made by the last time.
pub type InputTimes = FxHashMap<ObjectId, u32>;

pub fn deed(state: &State<'_>, entry: u32, place: Place, act: Act) -> Deed {
    let entry = &state.log.entries[entry as usize];
    let method = &state.program[entry.method];
    let (circumstances, is_query) = (Circumstances::default(), !method.decl.returns_nothing());
    Deed {
        call: entry.call,
        place,
        assignment: None,
        entry: Some(method.class),
        is_query,
        act,
        circumstances,
        doubt: None,
    }
}

pub fn is_in_body(state: &State<'_>, entry: Option<u32>) -> bool {
    entry.is_some_and(|entry| state.log.entries[entry as usize].phase == Phase::Body)
}

pub fn is_open_output(state: &State<'_>, write: &Write) -> bool {
    write.supplier.is_some()
        && write.is_certain
        && is_in_body(state, write.entry)
        && state.world.trail(write.id).usage == Use::None
}

pub fn is_open_property(state: &State<'_>, set: &interp::Property<'_>) -> bool {
    is_in_body(state, set.entry) && set.written.data != Data::Null && state.world.trail(set.write).usage == Use::None
}

pub fn is_open_call(state: &State<'_>, made: &Invocation<'_>) -> bool {
    made.is_for_effect && is_in_body(state, made.entry) && state.world.trail(made.write).usage <= Use::Escaped
}

pub fn outputs(state: &State<'_>, mocks: &Mocks<'_>, names: &Names, inputs: &InputTimes) -> Vec<Deed> {
    let handed_out = handed_out(state, inputs);
    let mut last_writes = FxHashMap::default();
    let is_to_output = |write: &&Write| {
        write.holder.and_then(|(object, _)| object).is_some_and(|object| handed_out.contains_key(&object))
    };
    let writes = || state.log.writes.iter().filter(|write| write.change == Change::Assignment).filter(is_to_output);
    last_writes.extend(writes().map(|write| (write.holder, write.id)));
    let recipient = |output: HandedOut| {
        Some(match output.to {
            Destination::Caller => Recipient::Caller,
            Destination::Response => Recipient::Response,
            Destination::Fake => Recipient::Fake,
            Destination::Mock(index) => {
                Recipient::Mock(mock_call(state, mocks, mocks.invocations.borrow().get(index)?, names))
            }
        })
    };
    let of_property = |(index, set): (usize, &interp::Property<'_>)| {
        let output = *handed_out.get(&set.object).filter(|_| is_open_property(state, set))?;
        let (owner, mut name) = (state.world[set.object].ty.library_name()?.to_string(), set.name.to_owned());
        if state.world[set.object].container().is_none() {
            name.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
        }
        let act = Act::Property(Property {
            owner,
            name,
            variable: names.variable_of(set.object),
            recipient: recipient(output)?,
        });
        let mut later = state.log.properties[index + 1..].iter();
        let is_overwritten = later.any(|other| (other.object, other.name) == (set.object, set.name));
        Some(Deed {
            circumstances: circumstances(is_overwritten, set.written.origin),
            ..deed(state, output.entry, set.place, act)
        })
    };
    let of_write = |write: &Write| {
        let (object, field) = write.holder.and_then(|(object, field)| Some((object?, field)))?;
        let output = handed_out[&object];
        let act = Act::Output(Output {
            class: state.world[object].class()?,
            field,
            variable: names.variable_of(object),
            recipient: recipient(output)?,
        });
        let circumstances = circumstances(last_writes[&write.holder] != write.id, write.origin);
        Some(Deed { circumstances, ..deed(state, output.entry, write.supplier?, act) })
    };
    let properties = state.log.properties.iter().enumerate().filter_map(of_property);
    writes().filter(|write| is_open_output(state, write)).filter_map(of_write).chain(properties).collect()
}

fn circumstances(is_overwritten: bool, origin: Origin) -> Circumstances {
    let (is_volatile, is_constant) = (origin.has(Origin::VOLATILE), !origin.has(Origin::INPUT));
    Circumstances { is_overwritten, is_volatile, is_constant, ..Circumstances::default() }
}

pub fn calls(state: &State<'_>, mocks: &Mocks<'_>, names: &Names) -> Vec<Deed> {
    let of_call = |made: &Invocation<'_>| {
        let doubt = if state.world.trail(made.write).usage == Use::Escaped {
            Some(Reason::Escaped)
        } else {
            (!made.is_certain).then_some(Reason::Undecided)
        };
        Some(Deed { doubt, ..deed(state, made.entry?, made.place, Act::Call(mock_call(state, mocks, made, names))) })
    };
    mocks.invocations.borrow().iter().filter(|made| is_open_call(state, made)).filter_map(of_call).collect()
}

/// Each object that was built for a call and left it, by itself or inside another.
fn handed_out(state: &State<'_>, inputs: &InputTimes) -> FxHashMap<ObjectId, HandedOut> {
    let made = (0..)
        .zip(&state.log.entries)
        .filter(|(_, made)| made.phase == Phase::Body && state.program[made.method].decl.kind == MethodKind::Method);
    let returned = made
        .filter_map(|(entry, made)| Some(HandedOut { object: made.result.object()?, entry, to: Destination::Caller }));
    // What the test passes on is arrangement, and is judged by what becomes of it.
    let is_kept = |output: &HandedOut| inputs.get(&output.object).is_none_or(|&time| time <= output.entry);
    let mut open: Vec<HandedOut> = state.log.handed_out.iter().copied().chain(returned.filter(is_kept)).collect();
    open.reverse();
    let (mut found, mut contents) = (FxHashMap::default(), Vec::new());
    while let Some(output) = open.pop() {
        let object = &state.world[output.object];
        // A collection or an iterator of the project's shows what it holds only through its methods.
        let is_plain =
            object.class().is_none_or(|class| !state.facts(class).has_callbacks && !state.facts(class).is_builder);
        if object.entry == Some(output.entry)
            && is_plain
            && !object.has_escaped()
            && !found.contains_key(&output.object)
        {
            found.insert(output.object, output);
            object.contents(&mut contents);
            open.extend(contents.drain(..).filter_map(|inner| Some(HandedOut { object: inner.object()?, ..output })));
        }
    }
    found
}

pub fn mock_call(state: &State<'_>, mocks: &Mocks<'_>, made: &Invocation<'_>, names: &Names) -> MockCall {
    let object = mocks.get(made.message.mock).object;
    let ty = match state.world[object].ty.base {
        Base::Class(class) => state.program.binary_name(class),
        Base::Library(name) => name.to_string(),
        _ => String::new(),
    };
    MockCall { method: format!("{ty}.{}", made.message.name), mock: names.variable_of(object) }
}
