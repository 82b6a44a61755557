//! Loops: round by round while their condition is decided, and else in doubt until their variables settle.

use super::value::Value;
use super::{Frame, Jump, Machine, Outcome, reasons};
use crate::syntax::{Code, MethodDecl, Name, NodeId, Operator};

/// A loop that is still going after this many rounds is finished in doubt.
const MAX_ROUNDS: usize = 80;
/// How often a loop of unknown length is run at most, waiting for its variables to settle.
const MAX_WIDENING_ROUNDS: usize = 3;

/// What the rounds of a loop have cost so far.
pub struct Pace {
    steps_left: u32,
    rounds: usize,
    cheapest: u32,
}

impl<'a> Machine<'a> {
    pub fn repeat(&mut self, frame: &Frame<'a>, id: NodeId, label: Option<Name>) -> Outcome<'a> {
        let round = move |machine: &mut Self, body: NodeId| {
            machine.landing(
                |jump| matches!(jump, Jump::Continue(target) if target.is_none() || *target == label),
                |machine| machine.eval(frame, body),
            )
        };
        let ends = |jump: &Jump<'a>| matches!(jump, Jump::Break(None));
        match frame.decl.node(id).code {
            Code::Loop { condition, body, update, tests_first } => self.landing(ends, |machine| {
                let is_counted = update.is_some_and(|update| counts_up(frame.decl, update));
                let test = |machine: &mut Self| match condition {
                    Some(condition) if is_counted => machine.counted_condition(frame, condition),
                    Some(condition) => Ok((machine.condition(frame, condition)?, 0)),
                    None => Ok((Some(true), 0)),
                };
                let step = |machine: &mut Self| {
                    round(machine, body).and_then(|done| update.map_or(Ok(done), |update| machine.eval(frame, update)))
                };
                if !tests_first {
                    step(machine)?;
                }
                machine.while_loop(test, step)
            }),
            Code::ForEach { slot, source, body } => {
                let (items, place) = (self.eval(frame, source)?, self.place(frame, source));
                self.landing(ends, |machine| {
                    machine.for_each(items, place, &mut |machine, item| {
                        machine.declare(frame, slot, item);
                        round(machine, body)
                    })
                })
            }
            // A counted loop is a block that ends with the loop itself.
            Code::Block(ref steps) => steps.iter().try_fold(Value::default(), |_, &step| {
                if frame.decl.node(step).span == frame.decl.node(id).span {
                    self.repeat(frame, step, label)
                } else {
                    self.eval(frame, step)
                }
            }),
            _ => self.eval(frame, id),
        }
    }

    /// `test` gives the condition, and how many rounds are known to be left.
    pub fn while_loop(
        &mut self,
        test: impl Fn(&mut Self) -> Outcome<'a, (Option<bool>, usize)>,
        mut step: impl FnMut(&mut Self) -> Outcome<'a>,
    ) -> Outcome<'a> {
        let (mark, mut pace) = (self.pending.len(), self.pace());
        for round in 0.. {
            match test(self)? {
                (Some(false), _) => return Ok(Value::default()),
                (Some(true), left) if round < MAX_ROUNDS && self.pending.len() == mark => {
                    step(self)?;
                    self.keep_pace(&mut pace, left.min(MAX_ROUNDS - round).saturating_sub(1))?;
                }
                _ => break,
            }
        }
        self.widen(|machine| step(machine).and_then(|done| test(machine).map(|_| done)))
    }

    /// Runs a body an unknown number of times, perhaps none.
    pub fn widen(&mut self, mut round: impl FnMut(&mut Self) -> Outcome<'a>) -> Outcome<'a> {
        for count in 0..MAX_WIDENING_ROUNDS {
            let before = self.widenings;
            // The second round is where a write of the first one is read.
            if self.maybe(&mut round)?.is_none() || count > 0 && self.widenings == before {
                break;
            }
        }
        Ok(Value::default())
    }

    pub fn pace(&self) -> Pace {
        Pace { steps_left: self.steps_left, rounds: 0, cheapest: u32::MAX }
    }

    /// Ends a round. Gives up now on a loop that would use up all the steps even if each round were its cheapest.
    pub fn keep_pace(&mut self, pace: &mut Pace, rounds_left: usize) -> Outcome<'a, ()> {
        pace.cheapest = pace.cheapest.min(pace.steps_left.saturating_sub(self.steps_left));
        (pace.steps_left, pace.rounds) = (self.steps_left, pace.rounds + 1);
        let is_hopeless = pace.rounds > 1 && rounds_left * pace.cheapest as usize > self.steps_left as usize;
        if is_hopeless { Err(Jump::Stop(reasons::EFFORT)) } else { Ok(()) }
    }

    /// Decides the `i < n` of a loop that counts up by one, and says how many rounds are left.
    fn counted_condition(&mut self, frame: &Frame<'a>, condition: NodeId) -> Outcome<'a, (Option<bool>, usize)> {
        let Code::Binary { operator: operator @ (Operator::Less | Operator::LessOrEqual), left, right } =
            frame.decl.node(condition).code
        else {
            return Ok((self.condition(frame, condition)?, 0));
        };
        self.take_step()?;
        let operands = [self.eval(frame, left)?, self.eval(frame, right)?];
        let left =
            operands[0].integer().zip(operands[1].integer()).map_or(0, |(at, end)| end.saturating_sub(at).max(0));
        let value = self.binary(frame, condition, operator, operands)?;
        Ok((self.decide(value, self.place(frame, condition)), left as usize))
    }
}

fn counts_up(decl: &MethodDecl, update: NodeId) -> bool {
    let Code::Block(updates) = &decl.node(update).code else { return false };
    updates.iter().any(|&statement| match decl.node(statement).code {
        Code::Discard(change) => matches!(decl.node(change).code, Code::Increment { operator: Operator::Add, .. }),
        _ => false,
    })
}
