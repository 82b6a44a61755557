//! Running code that may or may not run, and joining what the possibilities leave behind.

use smallvec::SmallVec;

use super::dependence::Use;
use super::value::{Data, Value};
use super::{Jump, Machine, Outcome};
use crate::resolve::Place;

pub type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Machine<'a>, Value<'a>) -> Outcome<'a>;

/// A value that may be more objects than this is unknown, and they all escape.
const MAX_ALTERNATIVES: usize = 6;

impl<'a> Machine<'a> {
    pub fn is_certain(&self) -> bool {
        self.doubt == 0
    }

    /// Whether something born at this time surely sees the code that is running, so a store may replace its value.
    pub fn is_within_doubt(&self, born: u32) -> bool {
        born >= self.doubt
    }

    pub fn begin_doubt(&mut self) {
        self.clock += 1;
        self.doubt = self.clock;
    }

    /// Runs code that may be skipped. None if it never reaches its end.
    pub fn maybe(&mut self, run: impl FnOnce(&mut Self) -> Outcome<'a>) -> Outcome<'a, Option<Value<'a>>> {
        let (before, mark) = (self.doubt, self.pending.len());
        self.begin_doubt();
        let result = match run(self) {
            Ok(value) => Some(value),
            Err(stop @ Jump::Stop(_)) => return Err(stop),
            Err(jump) => {
                self.defer(jump);
                None
            }
        };
        self.settle(before, mark);
        Ok(result)
    }

    /// Runs two pieces of code of which exactly one runs.
    pub fn either(
        &mut self,
        one: impl FnOnce(&mut Self) -> Outcome<'a>,
        other: impl FnOnce(&mut Self) -> Outcome<'a>,
    ) -> Outcome<'a> {
        match self.maybe(one)? {
            None => other(self),
            Some(first) => Ok(self.maybe(other)?.map_or(first, |second| self.join(first, second))),
        }
    }

    /// Runs code for each thing that the value may be. Null is left out, as it would only crash the test.
    #[inline(always)]
    pub fn for_alternatives(
        &mut self,
        value: Value<'a>,
        mut run: impl FnMut(&mut Self, Value<'a>) -> Outcome<'a>,
    ) -> Outcome<'a> {
        match value.data {
            Data::Either(alternatives) => self.for_each_of(alternatives, value, &mut run),
            _ => run(self, value),
        }
    }

    #[inline(never)]
    pub fn for_each_of(&mut self, alternatives: &[Data<'a>], value: Value<'a>, run: Visit<'_, 'a>) -> Outcome<'a> {
        let alternatives: SmallVec<[Data<'a>; 4]> =
            alternatives.iter().copied().filter(|&data| data != Data::Null).collect();
        if let [only] = alternatives[..] {
            return run(self, value.becoming(only));
        }
        let mut joined: Option<Value<'a>> = None;
        for data in alternatives {
            if let Some(result) = self.maybe(|machine| run(machine, value.becoming(data)))? {
                joined = Some(joined.map_or(result, |earlier| self.join(earlier, result)));
            }
        }
        joined.ok_or(Jump::Gone)
    }

    /// Runs code that is the target of the jumps that `lands` accepts, and joins the values that they bring.
    #[inline(always)]
    pub fn landing(
        &mut self,
        lands: impl Fn(&Jump<'a>) -> bool,
        run: impl FnOnce(&mut Self) -> Outcome<'a>,
    ) -> Outcome<'a> {
        let (before, mark) = (self.doubt, self.pending.len());
        let mut ended = run(self);
        if self.pending.len() != mark {
            ended = self.land_pending(before, mark, ended, &lands);
        } else if let Err(jump) = &ended
            && lands(jump)
        {
            ended = Ok(jump.value());
        }
        ended
    }

    fn land_pending(
        &mut self,
        before: u32,
        mark: usize,
        ended: Outcome<'a>,
        lands: &dyn Fn(&Jump<'a>) -> bool,
    ) -> Outcome<'a> {
        let mut joined = None;
        match ended {
            Ok(value) => joined = Some(value),
            Err(stop @ Jump::Stop(_)) => return Err(stop),
            Err(jump) => self.defer(jump),
        }
        for jump in self.take_pending(mark, lands) {
            joined = Some(joined.map_or(jump.value(), |earlier| self.join(earlier, jump.value())));
        }
        self.settle(before, mark);
        joined.ok_or(Jump::Gone)
    }

    pub fn take_pending(&mut self, mark: usize, wanted: impl Fn(&Jump<'a>) -> bool) -> SmallVec<[Jump<'a>; 4]> {
        self.pending.extract_if(mark.., |jump| wanted(jump)).collect()
    }

    /// What follows is as certain as before, unless a jump may have left it out.
    pub fn settle(&mut self, before: u32, mark: usize) {
        if self.pending.len() > mark { self.begin_doubt() } else { self.doubt = before }
    }

    /// Notes a jump that may have happened. The test is taken to pass, so one that would fail it has not.
    pub fn defer(&mut self, jump: Jump<'a>) {
        let is_possible = match jump {
            Jump::Gone | Jump::Stop(_) => false,
            Jump::Throw(_) => self.handlers > 0 || self.expects_exception,
            Jump::Return(view) if self.redirects_at == Some(self.stack.len()) => {
                view.text().is_none_or(|name| name.starts_with("redirect:"))
            }
            _ => true,
        };
        if is_possible {
            self.pending.push(jump);
        }
    }

    /// Notes that the code just run may have thrown something unknown.
    pub fn may_throw(&mut self) {
        if self.handlers > 0 || self.expects_exception {
            self.pending.push(Jump::Throw(Data::Present.into()));
            self.begin_doubt();
        }
    }

    /// Notes that a value decides which way the code goes, and gives its truth if that is known.
    #[inline(always)]
    pub fn decide(&mut self, condition: Value<'a>, place: Place) -> Option<bool> {
        self.steer(condition, place);
        if condition.truth().is_none() {
            self.release_within_reach();
        }
        condition.truth()
    }

    #[inline(always)]
    pub fn steer(&mut self, value: Value<'a>, place: Place) {
        self.dependences.mark(value.dependence, Use::Steered, place);
    }

    /// What a variable that was born at this time holds after a store.
    #[inline(always)]
    pub fn stored(&mut self, born: u32, old: Value<'a>, new: Value<'a>) -> Value<'a> {
        if self.is_within_doubt(born) { new } else { self.widened(old, new) }
    }

    fn widened(&mut self, old: Value<'a>, new: Value<'a>) -> Value<'a> {
        let joined = self.join(old, new);
        self.widenings += u32::from(joined.data != old.data);
        joined
    }

    pub fn join(&mut self, one: Value<'a>, other: Value<'a>) -> Value<'a> {
        let data = match (one.data, other.data) {
            (Data::Unset, only) | (only, Data::Unset) => only,
            (one, other) if one == other => one,
            _ if one.objects().chain(other.objects()).next().is_some() => self.join_objects(one, other),
            (one, other) if one.is_null() == Some(false) && other.is_null() == Some(false) => Data::Present,
            _ => Data::Unknown,
        };
        self.dependences.mix(one, other).becoming(data)
    }

    fn join_objects(&mut self, one: Value<'a>, other: Value<'a>) -> Data<'a> {
        let mut all: SmallVec<[Data<'a>; 8]> = SmallVec::new();
        for side in [&one.data, &other.data] {
            for &data in if let Data::Either(several) = side { several } else { std::slice::from_ref(side) } {
                let data =
                    if matches!(data, Data::Object(_) | Data::Null | Data::Unknown) { data } else { Data::Present };
                if !all.contains(&data) {
                    all.push(data);
                }
            }
        }
        if all.len() <= MAX_ALTERNATIVES {
            return Data::Either(self.arena.alloc_slice_copy(&all));
        }
        self.escape(one);
        self.escape(other);
        Data::Unknown
    }
}

impl<'a> Jump<'a> {
    pub fn value(self) -> Value<'a> {
        match self {
            Jump::Return(value) | Jump::Yield(value) | Jump::Throw(value) => value,
            _ => Value::default(),
        }
    }
}
