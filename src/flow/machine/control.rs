//! Branches, jumps and handlers.

use super::dependence::Use;
use super::value::{Data, Value};
use super::{Frame, Jump, Machine, Outcome};
use crate::flow::summary::only_throws;
use crate::syntax::{Case, Catch, Code, NodeId, Try};

impl<'a> Machine<'a> {
    pub fn control(&mut self, frame: &Frame<'a>, id: NodeId) -> Outcome<'a> {
        match frame.decl.node(id).code {
            Code::Switch { value, ref cases } => self.landing(
                |jump| matches!(jump, Jump::Break(None) | Jump::Yield(_)),
                |machine| machine.switch(frame, value, cases),
            ),
            Code::Loop { .. } | Code::ForEach { .. } => self.repeat(frame, id, None),
            Code::Labeled { label, body } => self.landing(
                |jump| matches!(jump, Jump::Break(Some(target)) if *target == label),
                |machine| machine.repeat(frame, body, Some(label)),
            ),
            Code::Break(label) => Err(Jump::Break(label)),
            Code::Continue(label) => Err(Jump::Continue(label)),
            Code::Yield(value) => Err(Jump::Yield(self.eval(frame, value)?)),

            Code::Throw(exception) => Err(Jump::Throw(self.eval(frame, exception)?)),
            Code::Assert(condition) => {
                let value = self.eval(frame, condition)?;
                self.dependences.mark(value.dependence, Use::Asserted, self.place(frame, id));
                Ok(Value::default())
            }
            Code::Try(ref attempt) => self.attempt(frame, id, attempt),
            _ => Ok(Value::default()),
        }
    }

    /// Runs code under a handler that catches everything, and gives what it threw, or null.
    pub fn catching(&mut self, run: impl FnOnce(&mut Self) -> Outcome<'a>) -> Outcome<'a> {
        self.handlers += 1;
        let thrown =
            self.landing(|jump| matches!(jump, Jump::Throw(_)), |machine| run(machine).map(|_| Data::Null.into()));
        self.handlers -= 1;
        thrown
    }

    #[inline(always)]
    pub fn condition(&mut self, frame: &Frame<'a>, condition: NodeId) -> Outcome<'a, Option<bool>> {
        let value = self.eval(frame, condition)?;
        Ok(self.decide(value, self.place(frame, condition)))
    }

    #[inline(never)]
    pub fn branch(
        &mut self,
        frame: &Frame<'a>,
        condition: NodeId,
        then: NodeId,
        otherwise: Option<NodeId>,
    ) -> Outcome<'a> {
        let side = |node: Option<NodeId>| {
            move |machine: &mut Self| node.map_or(Ok(Value::default()), |node| machine.eval(frame, node))
        };
        match self.condition(frame, condition)? {
            Some(true) => self.eval(frame, then),
            Some(false) => side(otherwise)(self),
            // A side that only fails the test goes first, so that the other is known to run.
            None if otherwise.is_some_and(|otherwise| only_throws(frame.decl, otherwise)) => {
                self.either(side(otherwise), side(Some(then)))
            }
            None => self.either(side(Some(then)), side(otherwise)),
        }
    }

    fn switch(&mut self, frame: &Frame<'a>, selector: NodeId, cases: &[Case]) -> Outcome<'a> {
        let value = self.eval(frame, selector)?;
        self.steer(value, self.place(frame, selector));
        let mut start = cases.iter().position(|case| case.is_default);
        for (index, case) in cases.iter().enumerate() {
            match self.selects(frame, selector, value, case)? {
                Some(false) => continue,
                Some(true) => start = Some(index),
                None => return self.any_case(frame, selector, value, cases),
            }
            break;
        }
        for case in &cases[start.unwrap_or(cases.len())..] {
            self.eval(frame, case.body)?;
            if !case.falls_through {
                break;
            }
        }
        Ok(Value::default())
    }

    fn any_case(&mut self, frame: &Frame<'a>, selector: NodeId, value: Value<'a>, cases: &[Case]) -> Outcome<'a> {
        for case in cases {
            self.maybe(|machine| {
                machine.selects(frame, selector, value, case).and_then(|_| machine.eval(frame, case.body))
            })?;
        }
        Ok(Value::default())
    }

    fn selects(
        &mut self,
        frame: &Frame<'a>,
        selector: NodeId,
        value: Value<'a>,
        case: &Case,
    ) -> Outcome<'a, Option<bool>> {
        let constant = value
            .object()
            .and_then(|object| self.instance(object)?.constant)
            .map(|field| self.program[field].decl.name);
        let mut answer = Some(false);
        let mut include =
            |one: Option<bool>| answer = if answer == Some(true) || one == Some(false) { answer } else { one };
        for &label in &case.constants {
            include(match (&frame.decl.node(label).code, constant) {
                (Code::Name(name) | Code::Select { name, .. }, Some(constant)) => Some(*name == constant),
                _ if !value.data.is_known() => None,
                _ => self.eval(frame, label).map(|label| match (value.text(), label.text()) {
                    (Some(own), Some(label)) => Some(own == label),
                    _ => self.is_identical(value, label),
                })?,
            });
        }
        for pattern in &case.patterns {
            include(self.matches_pattern(frame, selector, value, pattern)?.truth());
        }
        match case.guard.filter(|_| answer != Some(false)) {
            Some(guard) => Ok(self.condition(frame, guard)?.filter(|&holds| !holds || answer.is_some())),
            None => Ok(answer),
        }
    }

    fn attempt(&mut self, frame: &Frame<'a>, id: NodeId, attempt: &Try) -> Outcome<'a> {
        if attempt.catches.is_empty() && attempt.finally.is_none() {
            return self.with_resources(frame, id, attempt);
        }
        self.finally(
            |machine| machine.handle(frame, id, attempt),
            |machine| attempt.finally.map_or(Ok(Value::default()), |finally| machine.eval(frame, finally)),
        )
    }

    fn with_resources(&mut self, frame: &Frame<'a>, id: NodeId, attempt: &Try) -> Outcome<'a> {
        let close = |machine: &mut Self, &resource: &NodeId| {
            let value = machine.eval(frame, resource)?;
            if matches!(value.data, Data::Null | Data::Unset) {
                Ok(value)
            } else {
                machine.send(value, "close", &[], machine.place(frame, id))
            }
        };
        self.finally(
            |machine| machine.eval(frame, attempt.body),
            |machine| attempt.resources.iter().rev().try_fold(Value::default(), |_, resource| close(machine, resource)),
        )
    }

    /// `last` runs however `first` ends.
    fn finally(
        &mut self,
        first: impl FnOnce(&mut Self) -> Outcome<'a>,
        last: impl FnOnce(&mut Self) -> Outcome<'a>,
    ) -> Outcome<'a> {
        let (before, mark) = (self.doubt, self.pending.len());
        let ended = first(self);
        if !matches!(ended, Err(Jump::Stop(_))) {
            self.doubt = before;
            let cleaned = last(self);
            self.settle(before, mark);
            cleaned?;
        }
        ended
    }

    fn handle(&mut self, frame: &Frame<'a>, id: NodeId, attempt: &Try) -> Outcome<'a> {
        let (before, mark, handlers) = (self.doubt, self.pending.len(), self.handlers);
        self.handlers += u32::from(!attempt.catches.is_empty());
        let ended = self.with_resources(frame, id, attempt);
        let catcher = |machine: &Self, thrown: Value<'a>| {
            attempt
                .catches
                .iter()
                .map(|catch| (catch, machine.catches(frame, catch, thrown)))
                .find(|(_, known)| *known != Some(false))
        };
        let mut completes = ended.is_ok();
        match ended {
            Err(Jump::Throw(thrown))
                if self.pending.len() == mark && catcher(self, thrown).is_some_and(|(_, known)| known.is_some()) =>
            {
                self.handlers = handlers;
                return catcher(self, thrown).map_or(ended, |(catch, _)| self.run_catch(frame, catch, thrown));
            }
            Err(Jump::Throw(thrown)) if catcher(self, thrown).is_some() => self.defer(Jump::Throw(thrown)),
            _ if self.pending.len() == mark || matches!(ended, Err(Jump::Stop(_))) => {
                self.handlers = handlers;
                return ended;
            }
            _ => ended.err().into_iter().for_each(|jump| self.defer(jump)),
        }
        self.handlers = handlers;
        let mut thrown: Vec<Value<'a>> =
            self.take_pending(mark, |jump| matches!(jump, Jump::Throw(_))).into_iter().map(Jump::value).collect();
        for catch in &attempt.catches {
            let caught: Vec<Value<'a>> =
                thrown.iter().copied().filter(|&one| self.catches(frame, catch, one) != Some(false)).collect();
            if let Some(joined) = caught.into_iter().reduce(|one, other| self.join(one, other)) {
                completes |= self.maybe(|machine| machine.run_catch(frame, catch, joined))?.is_some();
            }
            thrown.retain(|&one| self.catches(frame, catch, one) != Some(true));
        }
        thrown.into_iter().for_each(|one| self.defer(Jump::Throw(one)));
        self.settle(before, mark);
        if completes { Ok(Value::default()) } else { Err(Jump::Gone) }
    }

    fn catches(&self, frame: &Frame<'a>, catch: &Catch, thrown: Value<'a>) -> Option<bool> {
        let answers = || {
            catch.types.iter().map(|&ty| {
                if ty.name == "Throwable" { Some(true) } else { self.is_instance(thrown, self.written(frame, ty)) }
            })
        };
        if answers().any(|known| known == Some(true)) {
            Some(true)
        } else {
            answers().all(|known| known.is_some()).then_some(false)
        }
    }

    fn run_catch(&mut self, frame: &Frame<'a>, catch: &Catch, thrown: Value<'a>) -> Outcome<'a> {
        self.declare(frame, catch.slot, thrown);
        self.eval(frame, catch.body)
    }
}
