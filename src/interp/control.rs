//! Running code that may or may not run, and landing the jumps that it may have made.

use super::call::{Jump, Outcome};
use super::host::Host;
use super::state::State;
use crate::domain::{Data, Value};
use crate::evidence::Reason;

/// A loop of unknown length that has not settled after this many rounds is given up.
const MAX_ROUNDS: usize = 12;

/// Where a piece of code began: the doubt then, and how many jumps were pending.
#[derive(Clone, Copy)]
pub struct Start {
    doubt: u32,
    pending: usize,
}

impl Start {
    #[inline(always)]
    pub fn of(state: &State<'_>) -> Self {
        Self { doubt: state.world.doubt, pending: state.jumps.pending.len() }
    }

    /// Whether the code since may have jumped.
    #[inline(always)]
    pub fn has_pending(self, state: &State<'_>) -> bool {
        state.jumps.pending.len() > self.pending
    }

    /// What follows is as certain as before, unless a jump may have left it out.
    pub fn settle(self, state: &mut State<'_>) {
        if self.has_pending(state) { state.world.begin_doubt() } else { self.resume(state) }
    }

    /// What follows runs however the code since has ended.
    pub fn resume(self, state: &mut State<'_>) {
        state.world.doubt = self.doubt;
    }

    /// Forgets the jumps of code that was given up.
    pub fn abandon(self, state: &mut State<'_>) {
        state.jumps.pending.truncate(self.pending);
        self.resume(state);
    }

    pub fn take_pending<'a>(
        self,
        state: &mut State<'a>,
        wanted: impl Fn(&Jump<'a>) -> bool,
    ) -> smallvec::SmallVec<[Value<'a>; 4]> {
        state.jumps.pending.extract_if(self.pending.., |jump| wanted(jump)).map(Jump::value).collect()
    }

    /// Ends code that is the target of the jumps that `lands` accepts, and joins the values that they bring.
    #[inline(always)]
    pub fn land<'a>(self, state: &mut State<'a>, ended: Outcome<'a>, lands: impl Fn(&Jump<'a>) -> bool) -> Outcome<'a> {
        match ended {
            _ if self.has_pending(state) => self.land_pending(state, ended, &lands),
            Err(jump) if lands(&jump) => Ok(jump.value()),
            _ => ended,
        }
    }

    #[inline(never)]
    fn land_pending<'a>(
        self,
        state: &mut State<'a>,
        ended: Outcome<'a>,
        lands: &dyn Fn(&Jump<'a>) -> bool,
    ) -> Outcome<'a> {
        let reached = survive(state, ended)?;
        let values = reached.into_iter().chain(self.take_pending(state, lands));
        let joined = values.reduce(|one, other| state.world.join(one, other));
        self.settle(state);
        joined.ok_or(Jump::Gone)
    }
}

/// The result of code that may not have run, or else None, and its jump is pending.
pub fn survive<'a, T>(state: &mut State<'a>, ended: Outcome<'a, T>) -> Outcome<'a, Option<T>> {
    let jump = match ended {
        Ok(result) => return Ok(Some(result)),
        Err(stop @ Jump::Stop(_)) => return Err(stop),
        Err(jump) => jump,
    };
    // The test is taken to pass, so a jump that would fail it has not happened.
    let is_possible = match (jump, state.jumps.expected_prefix) {
        (Jump::Gone, _) => false,
        (Jump::Throw(_), _) => can_catch(state),
        (Jump::Return(result), Some((depth, prefix))) if depth == state.stack.len() => {
            result.text().is_none_or(|text| text.starts_with(prefix))
        }
        _ => true,
    };
    state.jumps.pending.extend(is_possible.then_some(jump));
    Ok(None)
}

/// Notes that the code just run may have thrown something unknown.
pub fn may_throw(state: &mut State<'_>) {
    if can_catch(state) {
        state.jumps.pending.push(Jump::Throw(Data::Present.into()));
        state.world.begin_doubt();
    }
}

fn can_catch(state: &State<'_>) -> bool {
    state.jumps.handlers > 0 || state.jumps.expects_exception
}

/// Notes that a value decides which way the code goes, and gives its truth if that is known.
#[inline(always)]
pub fn decide<'a>(state: &mut State<'a>, condition: Value<'a>) -> Option<bool> {
    state.world.steer(condition);
    if condition.truth().is_none() {
        state.world.let_unseen_code_run();
    }
    condition.truth()
}

/// Runs code that may be skipped. None if it never reaches its end.
pub fn maybe<'a, H: Host<'a> + ?Sized, T>(
    host: &mut H,
    run: impl FnOnce(&mut H) -> Outcome<'a, T>,
) -> Outcome<'a, Option<T>> {
    let start = Start::of(host);
    host.world.begin_doubt();
    let ended = run(host);
    let result = survive(host, ended)?;
    start.settle(host);
    Ok(result)
}

/// Runs two pieces of code of which exactly one runs. If the first only fails the test, the second surely runs.
pub fn either<'a, H: Host<'a> + ?Sized>(
    host: &mut H,
    one: impl FnOnce(&mut H) -> Outcome<'a>,
    other: impl FnOnce(&mut H) -> Outcome<'a>,
) -> Outcome<'a> {
    match maybe(host, one)? {
        None => other(host),
        Some(first) => Ok(maybe(host, other)?.map_or(first, |second| host.world.join(first, second))),
    }
}

/// Runs the code that a condition chooses.
pub fn choose<'a, H: Host<'a> + ?Sized>(
    host: &mut H,
    condition: Option<bool>,
    then: impl FnOnce(&mut H) -> Outcome<'a>,
    otherwise: impl FnOnce(&mut H) -> Outcome<'a>,
) -> Outcome<'a> {
    match condition {
        Some(true) => then(host),
        Some(false) => otherwise(host),
        None => either(host, otherwise, then),
    }
}

/// Runs code for each thing that the value may be. Null is left out, as it would only crash the test.
#[inline(always)]
pub fn for_alternatives<'a, H: Host<'a> + ?Sized>(
    host: &mut H,
    value: Value<'a>,
    mut run: impl FnMut(&mut H, Value<'a>) -> Outcome<'a>,
) -> Outcome<'a> {
    match value.data {
        Data::Either(alternatives) => for_each_of(host, alternatives, value, &mut run),
        _ => run(host, value),
    }
}

#[inline(never)]
fn for_each_of<'a, H: Host<'a> + ?Sized>(
    host: &mut H,
    alternatives: &[Data<'a>],
    value: Value<'a>,
    run: &mut dyn FnMut(&mut H, Value<'a>) -> Outcome<'a>,
) -> Outcome<'a> {
    let present = || alternatives.iter().copied().filter(|&data| data != Data::Null);
    if present().count() < alternatives.len() {
        may_throw(host);
    }
    let mut joined: Option<Value<'a>> = None;
    for data in present() {
        if present().count() == 1 {
            return run(host, value.becoming(data));
        }
        if let Some(result) = maybe(host, |host| run(host, value.becoming(data)))? {
            joined = Some(joined.map_or(result, |earlier| host.world.join(earlier, result)));
        }
    }
    joined.ok_or(Jump::Gone)
}

/// Runs code under a handler that catches everything, and gives what it threw, or null.
pub fn catching<'a, H: Host<'a> + ?Sized>(host: &mut H, run: impl FnOnce(&mut H) -> Outcome<'a>) -> Outcome<'a> {
    let start = Start::of(host);
    host.jumps.handlers += 1;
    let ended = run(host).map(|_| Data::Null.into());
    let thrown = start.land(host, ended, |jump| matches!(jump, Jump::Throw(_)));
    host.jumps.handlers -= 1;
    thrown
}

/// Runs a round again and again until it jumps out: one by one while that is decided, and then to a fixpoint.
#[inline(always)]
pub fn repeat<'a, H: Host<'a> + ?Sized>(
    host: &mut H,
    mut round: impl FnMut(&mut H) -> Outcome<'a, ()>,
) -> Outcome<'a, ()> {
    let start = Start::of(host);
    while !start.has_pending(host) {
        round(host)?;
    }
    widen(host, &mut round).and(Err(Jump::Gone))
}

/// Runs a round any number of times, perhaps none, until another would change nothing.
pub fn widen<'a, H: Host<'a> + ?Sized>(
    host: &mut H,
    round: &mut dyn FnMut(&mut H) -> Outcome<'a, ()>,
) -> Outcome<'a, ()> {
    let is_outermost = host.world.begin_loop();
    let mut ended = Err(Jump::Stop(Reason::TooLong));
    for _ in 0..MAX_ROUNDS {
        let begun = host.world.begin_round();
        let completed = maybe(host, &mut *round);
        if !host.world.end_round(begun) || !matches!(completed, Ok(Some(()))) {
            ended = completed.map(|_| ());
            break;
        }
    }
    if is_outermost {
        host.world.end_loops();
    }
    ended
}
