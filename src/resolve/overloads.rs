//! Chooses among the methods of one name, in the three phases of the language specification (§15.12.2).

use smallvec::SmallVec;

use super::{MethodId, Program, Type};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    None,
    One(MethodId),
    /// It depends on a type that is not known.
    Ambiguous,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Strict,
    Boxing,
    Variadic,
}

impl Program<'_> {
    pub fn choose(&self, candidates: &[MethodId], arguments: &[Type]) -> Choice {
        let mut possible: SmallVec<[MethodId; 4]> = SmallVec::new();
        for phase in [Phase::Strict, Phase::Boxing, Phase::Variadic] {
            let mut certain: SmallVec<[MethodId; 4]> = SmallVec::new();
            for &method in candidates {
                match self.accepts(method, arguments, phase) {
                    Some(true) => certain.push(method),
                    None if !possible.contains(&method) => possible.push(method),
                    _ => {}
                }
            }
            if let Some(best) = self.most_specific(&certain) {
                let is_exact = *self.signature(best).parameters == *arguments;
                let has_rival = possible.iter().any(|&other| !self.is_as_specific(best, other));
                return if is_exact || !has_rival { Choice::One(best) } else { Choice::Ambiguous };
            }
        }
        match possible[..] {
            [] => Choice::None,
            [only] => Choice::One(only),
            _ => Choice::Ambiguous,
        }
    }

    /// Whether the trailing arguments must be gathered into an array. `last` is the type of the last one.
    pub fn spreads(&self, method: MethodId, count: usize, last: Type) -> bool {
        let parameters = &self.signature(method).parameters;
        self[method].decl.is_variadic
            && (count != parameters.len()
                || parameters.last().is_some_and(|&array| self.is_subtype(last, array) == Some(false)))
    }

    fn accepts(&self, method: MethodId, arguments: &[Type], phase: Phase) -> Option<bool> {
        let arity = self[method].decl.arity as usize;
        let fits = if phase == Phase::Variadic {
            self[method].decl.is_variadic && arguments.len() + 1 >= arity
        } else {
            arguments.len() == arity
        };
        if !fits {
            return Some(false);
        }
        let parameters = &self.signature(method).parameters;
        let mut answer = Some(true);
        for (index, &argument) in arguments.iter().enumerate() {
            let is_spread = phase == Phase::Variadic && index + 1 >= arity;
            let parameter = if is_spread { parameters[arity - 1].element() } else { parameters[index] };
            match self
                .is_subtype(if phase == Phase::Strict { argument } else { converted(argument, parameter) }, parameter)
            {
                Some(false) => return Some(false),
                None => answer = None,
                Some(true) => {}
            }
        }
        answer
    }

    fn most_specific(&self, methods: &[MethodId]) -> Option<MethodId> {
        methods.iter().copied().reduce(|best, other| {
            if self.is_as_specific(best, other) || !self.is_as_specific(other, best) { best } else { other }
        })
    }

    fn is_as_specific(&self, method: MethodId, other: MethodId) -> bool {
        let (own, others) = (&self.signature(method).parameters, &self.signature(other).parameters);
        own.iter().zip(others).all(|(&own, &other)| self.is_subtype(own, other) == Some(true))
    }
}

/// The argument's type after the boxing or unboxing that the parameter calls for.
fn converted(argument: Type, parameter: Type) -> Type {
    match (argument.unboxed(), parameter.primitive()) {
        (Some(primitive), Some(_)) => primitive.into(),
        (Some(primitive), None) => primitive.boxed(),
        (None, _) => argument,
    }
}
