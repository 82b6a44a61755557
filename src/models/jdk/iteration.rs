//! Iterating over anything: arrays, containers, their views, and the project's own iterables.

use super::super::things::{Part, Thing, Things, View};
use crate::domain::{ObjectId, Value};
use crate::interp::containers::any_of;
use crate::interp::control::{Start, decide, either, for_alternatives, maybe, repeat, widen};
use crate::interp::{Host, Jump, Outcome, State, send};
use crate::ops::Label;
use crate::resolve::{library_type, name};

pub type Visit<'v, 'a> = &'v mut dyn FnMut(&mut dyn Host<'a>, Value<'a>) -> Outcome<'a>;

/// No code has this label.
const END: Label = Label::MAX;

pub fn for_each<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    source: Value<'a>,
    visit: Visit<'_, 'a>,
) -> Outcome<'a> {
    host.world.steer(source);
    for_alternatives(host, source, |host, source| {
        let (start, Some(view)) = (Start::of(host), things.view(host, source)) else {
            return by_iterator(host, source, visit);
        };
        arrange(host, view.of);
        let state = host.read(view.of).map(|container| container.state).unwrap_or_default();
        host.world.steer(state);
        let Some(items) = listed(host, things, view) else {
            let rounds = widen(host, &mut |host| {
                let item = any_part(host, things, view);
                visit(host, item).map(|_| ())
            });
            return rounds.map(|()| Value::default());
        };
        host.spend(items.len())?;
        for item in items {
            // After a jump that may have happened, each further round is in doubt of its own.
            if start.has_pending(host) {
                maybe(host, |host| visit(host, item)).map(|_| ())?
            } else {
                visit(host, item).map(|_| ())?
            }
        }
        Ok(Value::default())
    })
}

fn by_iterator<'a>(host: &mut dyn Host<'a>, source: Value<'a>, visit: Visit<'_, 'a>) -> Outcome<'a> {
    let (iterator, start) = (send(host, source, name!("iterator"), &[])?, Start::of(host));
    let ended = repeat(host, |host| {
        let has_next = send(host, iterator, name!("hasNext"), &[])?;
        match decide(host, has_next) {
            Some(true) => {}
            Some(false) => return Err(Jump::Exit(END)),
            None => _ = either(host, |_| Err(Jump::Exit(END)), |_| Ok(has_next))?,
        }
        let item = send(host, iterator, name!("next"), &[])?;
        visit(host, item).map(|_| ())
    });
    start.land(host, ended.map(|()| Value::default()), |jump| matches!(jump, Jump::Exit(END)))
}

/// The items, if they are exact.
pub fn listed<'a>(state: &mut State<'a>, things: &Things<'a>, view: View) -> Option<Vec<Value<'a>>> {
    let size = state.read(view.of)?.size()?;
    Some((0..size).map(|position| part_at(state, things, view, position)).collect())
}

pub fn part_at<'a>(state: &mut State<'a>, things: &Things<'a>, view: View, position: usize) -> Value<'a> {
    let Some(container) = state.read(view.of) else { return Value::default() };
    let at = |values: &[Value<'a>]| values.get(position).copied().unwrap_or_default();
    let (key, item) = (at(&container.keys), at(&container.items));
    part_of(state, things, view, key, item)
}

pub fn any_part<'a>(state: &mut State<'a>, things: &Things<'a>, view: View) -> Value<'a> {
    state.read(view.of);
    let key =
        if matches!(view.part, Part::Keys | Part::Entries) { any_of(state, view.of, true) } else { Value::default() };
    let item = if view.part == Part::Keys { Value::default() } else { any_of(state, view.of, false) };
    part_of(state, things, view, key, item)
}

fn part_of<'a>(state: &mut State<'a>, things: &Things<'a>, view: View, key: Value<'a>, value: Value<'a>) -> Value<'a> {
    match view.part {
        Part::Whole | Part::Values => value,
        Part::Keys => key,
        Part::Entries => {
            things.make_as(state, library_type!("java.util.Map.Entry"), Thing::Entry { map: Some(view.of), key, value })
        }
    }
}

/// Puts the items of a hashed container in the order in which the JDK gives them. False if that is not known.
pub fn arrange(state: &mut State<'_>, object: ObjectId) -> bool {
    let Some(container) = state.world[object]
        .container()
        .filter(|container| container.is_exact && container.shape.is_hashed() && container.items.len() > 1)
    else {
        return true;
    };
    let bucket = |hash: &Option<i32>| {
        hash.map(|hash| hash as u32).and_then(|hash| (hash ^ (hash >> 16)).checked_rem(container.buckets))
    };
    let Some(buckets) = container.hashes.iter().map(bucket).collect::<Option<Vec<u32>>>() else { return false };
    if let Some(container) = (!buckets.is_sorted()).then(|| state.world[object].container_mut()).flatten() {
        let mut order: Vec<usize> = (0..buckets.len()).collect();
        order.sort_by_key(|&index| buckets[index]);
        container.hashes = order.iter().map(|&index| container.hashes[index]).collect();
        for part in [&mut container.items, &mut container.keys].into_iter().filter(|part| part.len() == order.len()) {
            *part = order.iter().map(|&index| part[index]).collect();
        }
    }
    true
}
