//! Hamcrest's and Mockito's matchers, and captors.

use super::calls::Call;
use super::dependence::Use;
use super::heap::Body;
use super::value::{Data, Value};
use super::{Machine, Outcome};
use crate::library::Role;
use crate::resolve::Place;

#[derive(Debug, Clone)]
pub enum Matcher<'a> {
    Any,
    /// Accepts some values, by identity or type.
    Shallow,
    Equal(Value<'a>),
    /// `not`, and any matcher that wraps one other.
    Around(Value<'a>),
    Predicate(Value<'a>),
    Property(&'a str),
    Deep,
    /// With what it has captured, and whether that list is exact.
    Captor(Vec<Value<'a>>, bool),
}

impl<'a> Matcher<'a> {
    pub fn operand(&self) -> Value<'a> {
        match *self {
            Matcher::Equal(operand) | Matcher::Around(operand) | Matcher::Predicate(operand) => operand,
            _ => Value::default(),
        }
    }
}

impl<'a> Machine<'a> {
    pub fn make_matcher(&mut self, role: Role, call: &Call<'a>) -> Value<'a> {
        let operand = call.argument(0);
        let matcher = match (role, operand.text()) {
            (Role::Captor, _) => Matcher::Captor(Vec::new(), true),
            (Role::MatchAny, _) => Matcher::Any,
            (Role::MatchShallow, _) => Matcher::Shallow,
            (Role::MatchEqual, _) if call.name == "not" => Matcher::Around(operand),
            (Role::MatchEqual, _) => Matcher::Equal(operand),
            (Role::MatchPredicate, _) if self.matcher(operand).is_some() => Matcher::Around(operand),
            (Role::MatchPredicate, _) => Matcher::Predicate(operand),
            (Role::MatchProperty, Some(name)) => Matcher::Property(name),
            _ => Matcher::Deep,
        };
        if matches!(matcher, Matcher::Deep | Matcher::Shallow | Matcher::Property(_)) {
            call.arguments
                .iter()
                .filter(|argument| !matches!(argument.data, Data::Class(_)))
                .for_each(|&argument| self.expose(argument, Use::Asserted, call.place));
        }
        self.make(Body::Matcher(matcher))
    }

    pub fn matcher(&self, value: Value<'a>) -> Option<&Matcher<'a>> {
        if let Body::Matcher(matcher) = &self[value.object()?].body { Some(matcher) } else { None }
    }

    /// Whether a value fits a matcher, or equals a plain pattern. The answer depends on what was read.
    pub fn matches(&mut self, pattern: Value<'a>, value: Value<'a>, place: Place) -> Outcome<'a> {
        let undecided = value.becoming(Data::Present);
        match self.matcher(pattern).cloned() {
            Some(Matcher::Any | Matcher::Captor(..)) => Ok(Data::Bool(true).into()),
            Some(Matcher::Shallow) => Ok(undecided),
            Some(Matcher::Equal(inner)) => self.matches(inner, value, place),
            Some(Matcher::Around(inner)) => Ok(self.matches(inner, value, place)?.becoming(Data::Present)),
            // Mockito tries the predicate on calls that it was not written for, and may hide what it throws.
            Some(Matcher::Predicate(test)) => {
                let result = self.maybe(|machine| machine.apply(test, &[value], place))?.unwrap_or_default();
                Ok(if result.truth().is_some() { result } else { result.becoming(Data::Present) })
            }
            Some(Matcher::Property(name)) => {
                let read = value.object().map_or(Ok(value), |object| self.property(object, name, place))?;
                self.expose(read, Use::Asserted, place);
                Ok(undecided)
            }
            Some(Matcher::Deep) => {
                self.expose(value, Use::Asserted, place);
                Ok(undecided)
            }
            None if self.is_own_matcher(pattern) => {
                self.escape(pattern);
                self.expose(value, Use::Asserted, place);
                Ok(undecided)
            }
            None => self.deep_equals(pattern, value, place),
        }
    }

    pub fn capture(&mut self, pattern: Value<'a>, value: Value<'a>, is_certain: bool) {
        if let Some(Body::Matcher(Matcher::Captor(values, is_exact))) =
            pattern.object().map(|object| &mut self[object].body)
        {
            values.push(value);
            *is_exact &= is_certain;
        }
    }

    pub fn call_captor(&mut self, role: Role, call: &Call<'a>) -> Outcome<'a> {
        let captor = call.receiver.unwrap_or_default();
        match (role, self.matcher(captor).cloned()) {
            (Role::Capture, Some(_)) => Ok(captor),
            (Role::Captured, Some(Matcher::Captor(values, true))) => Ok(values.last().copied().unwrap_or_default()),
            (Role::AllCaptured, Some(Matcher::Captor(values, true))) if !values.is_empty() => {
                Ok(self.make_list(values))
            }
            (_, Some(Matcher::Captor(values, _))) => {
                values.into_iter().for_each(|value| self.escape(value));
                Ok(Value::default())
            }
            _ => Ok(Value::default()),
        }
    }

    /// A matcher that the project or an unknown library implements.
    fn is_own_matcher(&self, pattern: Value<'a>) -> bool {
        pattern.object().is_some_and(|object| match self.class_of(object) {
            Some(class) => self.program[class].library_supertypes.iter().any(|name| name.contains("Matcher")),
            None => self[object].ty.library_name().is_some_and(|name| !name.starts_with("java")),
        })
    }
}
