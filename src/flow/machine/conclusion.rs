//! Applies the definition of an unchecked write, and its exemptions, to the log of a finished test.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dependence::Use;
use super::heap::ObjectId;
use super::naming::Names;
use super::state::{Change, Write};
use super::value::Value;
use super::{Machine, Phase, reasons};

use crate::flow::{Check, Lapse, Root, Site, Subject, Test, TestClass, TestFacts, is_builder};
use crate::project::Role;

/// Few tests write at more places, so their sets seldom grow.
const USUAL_PLACES: usize = 200;

/// For each object that was passed in, how many entries had been made by the last time.
pub type InputTimes = FxHashMap<ObjectId, usize>;

impl<'a> Machine<'a> {
    pub fn conclude(mut self, class: &TestClass, test: &Test, variables: &[Value<'a>]) -> TestFacts {
        self.give_up_on_statics();
        let mut facts = TestFacts { noticed: self.noticed_sites(), checks: self.checks(), ..TestFacts::default() };
        let open = self.open_writes();
        facts.is_inadequate_by_the_letter = self.writes.iter().any(|write| {
            write.is_certain && self.is_body_write(write) && !self.dependences.node(write.node).is_noticed()
        });
        let effects = self.unverified_calls();
        if !open.is_empty() || !effects.is_empty() || self.may_have_outputs() {
            let (names, inputs) = (self.names(class.class, test.method, variables), self.input_times());
            self.judge_writes(&open, &names, &inputs, &mut facts);
            facts.lapses.extend(self.unchecked_outputs(class.class, &names, &inputs));
            facts.lapses.extend(effects.into_iter().filter_map(|call| self.effect_lapse(call, &names)));
        }
        if class.is_ordered && !facts.lapses.is_empty() {
            facts.noticed.extend(facts.lapses.drain(..).flat_map(|lapse| lapse.sites(self.program)));
            (facts.unknown, facts.obstacle) = (Some(reasons::ORDERED), None);
        }
        self.unknown.into_iter().for_each(|(reason, place)| facts.doubt(reason, place));
        facts.unfollowed = self.unfollowed_code();
        facts
    }

    /// Code that was not followed can get at static fields without being given them.
    fn give_up_on_statics(&mut self) {
        if self.roots.iter().any(|root| !matches!(root, Root::Instance(_))) {
            let user = self.stack[0].call;
            let reached: Vec<Value<'a>> = self.statics.values().copied().collect();
            let roots = std::mem::take(&mut self.roots);
            reached.into_iter().for_each(|value| self.expose(value, Use::Escaped, user));
            self.roots = roots;
        }
    }

    fn unfollowed_code(&self) -> Vec<Root> {
        let mut roots: Vec<Root> = self.roots.iter().copied().collect();
        roots.sort_unstable();
        roots
    }

    fn noticed_sites(&self) -> Vec<Site> {
        let mut places = FxHashSet::with_capacity_and_hasher(self.writes.len().min(USUAL_PLACES), Default::default());
        for write in self.writes.iter().filter(|write| self.dependences.node(write.node).is_noticed()) {
            let field = write.holder.filter(|_| write.change == Change::Assignment).map(|(_, field)| field);
            for place in [write.place, write.supplier].into_iter().flatten() {
                places.insert((place, field));
            }
        }
        places.extend(
            self.mocks
                .invocations
                .iter()
                .filter(|made| made.is_noticed && made.entry.is_some())
                .map(|made| (made.place, None)),
        );
        let mut sites: Vec<Site> =
            places.into_iter().map(|(place, field)| Site::at(self.program, place, field)).collect();
        sites.sort_unstable();
        sites.dedup();
        sites
    }

    fn checks(&self) -> Vec<Check> {
        let mut seen = FxHashSet::with_capacity_and_hasher(self.writes.len().min(USUAL_PLACES), Default::default());
        let check = |write: &Write| {
            let (node, place) = (self.dependences.node(write.node), write.place?);
            let call = self.entries[write.entry?].call;
            let observer = node.reader.map(|entry| self.entries[entry as usize].call).filter(|&reader| reader != call);
            let is_new = node.is_checked() && !self.is_on_new_object(write) && seen.insert((call, place));
            is_new.then_some(Check {
                call,
                write: place,
                observer,
                user: node.user?,
                is_asserted: node.usage != Use::Steered,
            })
        };
        self.writes.iter().filter(|write| self.is_body_write(write)).filter_map(check).collect()
    }

    /// Made by production code for a call in the body, to a field, and outside any constructor.
    fn is_body_write(&self, write: &Write) -> bool {
        write.place.is_some()
            && write.holder.is_some()
            && !write.is_in_constructor
            && write.entry.is_some_and(|entry| self.entries[entry].phase == Phase::Body)
    }

    fn is_on_new_object(&self, write: &Write) -> bool {
        write.holder.and_then(|(object, _)| object).is_some_and(|object| self[object].entry == write.entry)
    }

    /// The writes of the body that nothing checks or overwrites, in order.
    fn open_writes(&self) -> Vec<Write> {
        let (mut replaced, mut open) = (FxHashSet::default(), Vec::new());
        let in_teardown = |write: &Write| write.entry.is_some_and(|entry| self.entries[entry].phase == Phase::Teardown);
        let is_open = |write: &Write| {
            // Clearing a slot that is no longer in use helps the garbage collector, and no observer shows it.
            let frees_a_slot = write.stores_null && matches!(write.change, Change::Element(..));
            !self.dependences.node(write.node).is_checked()
                && self.is_body_write(write)
                && !(frees_a_slot || write.origin.is_volatile || self.is_on_new_object(write))
        };
        let first = self.writes.iter().position(is_open).unwrap_or(self.writes.len());
        for write in self.writes[first..].iter().rev().filter(|write| write.holder.is_some() && !in_teardown(write)) {
            let is_replaced = |change| replaced.contains(&(write.holder, change));
            let is_overwritten = || {
                is_replaced(Change::Assignment)
                    || match write.change {
                        Change::Contents(container) | Change::Reset(container) => is_replaced(Change::Reset(container)),
                        Change::Element(array, _) => {
                            is_replaced(write.change) || is_replaced(Change::Element(array, None))
                        }
                        Change::Assignment => false,
                    }
            };
            if is_open(write) && !is_overwritten() {
                open.push(*write);
            }
            replaced.insert((write.holder, write.change));
        }
        open.reverse();
        open
    }

    fn input_times(&self) -> InputTimes {
        let mut times = InputTimes::default();
        for &(given, time) in self.inputs.iter().rev() {
            let mut open = vec![given];
            while let Some(object) = open.pop() {
                if !times.contains_key(&object) && !self.instances.contains(&object) {
                    times.insert(object, time);
                    self.contents(object, |inner| open.extend(inner.objects()));
                }
            }
        }
        times
    }

    fn judge_writes(&self, open: &[Write], names: &Names, inputs: &InputTimes, facts: &mut TestFacts) {
        let mut judged = FxHashSet::default();
        for write in open {
            let (Some((object, field)), Some(place), Some(index)) = (write.holder, write.place, write.entry) else {
                continue;
            };
            let entry = &self.entries[index];
            let arranges = entry.receiver.and_then(|receiver| inputs.get(&receiver)).is_some_and(|&time| time > index);
            let builds = [object, entry.receiver]
                .into_iter()
                .flatten()
                .filter_map(|object| self.class_of(object))
                .any(|class| is_builder(self.program, class));
            let has_escaped = self.dependences.node(write.node).usage == Use::Escaped;
            if arranges
                || builds
                || entry.fills_in_a_sample
                || self.program[place.file].source.role == Role::Generated
                || !judged.insert((entry.call, place, write.holder, write.is_certain))
            {
                continue;
            }
            match self.observe(names, object, field, entry.call) {
                Some(_) if has_escaped => facts.doubt(reasons::ESCAPED, place),
                Some(_) if !write.is_certain => facts.doubt(reasons::CONDITION, place),
                Some(unchecked) => {
                    facts.lapses.push(Lapse { call: entry.call, place, subject: Subject::State(unchecked) })
                }
                None => {}
            }
        }
    }
}
