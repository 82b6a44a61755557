//! What each assertion of a method says, in a form that two versions of the method can be compared by.

mod forms;
mod reader;
mod strength;

use rustc_hash::FxHashSet;

use super::oracles::{Helper, Scan};
use crate::resolve::{MethodId, Program};
use crate::syntax::Span;
pub use strength::Strength;

#[derive(Debug, Clone, Default)]
pub struct Claim {
    pub span: Span,
    /// The code that gives the checked value, without layout.
    pub subject: String,
    /// The code of what the subject is held against.
    pub expected: String,
    pub strength: Strength,
    pub tolerance: f64,
    /// How closely a call on a mock must match each argument.
    pub arguments: Vec<Strength>,
    /// The fields that a comparison leaves out.
    pub ignored: Vec<String>,
    /// A stub matches arguments, and fails no test by itself.
    pub is_stub: bool,
    /// It reads several properties of its subject at once.
    pub is_composite: bool,
    /// An `if`, a `return` or a `catch` may pass it by.
    pub is_conditional: bool,
    /// The project's members, types and texts that it relies on.
    pub words: Vec<String>,
}

/// In source order. A call of a helper that asserts is one claim, and the helper has its own.
pub fn of_method(program: &Program<'_>, method: MethodId) -> Vec<Claim> {
    let mut claims = reader::Reader::new(program, method).claims();
    claims.sort_by_key(|claim| claim.span.end);
    claims
}

/// Whether a method has an oracle, itself or through the test code that it calls.
pub fn asserts(program: &Program<'_>, method: MethodId) -> bool {
    let (mut seen, mut pending) = (FxHashSet::from_iter([method]), vec![method]);
    while let Some(method) = pending.pop() {
        let found = Scan::of(program, method);
        if !found.sound.is_empty() || !found.soft.is_empty() {
            return true;
        }
        let called = found.helpers.into_iter().flat_map(|helper| match helper {
            Helper::Method(method) => vec![method],
            Helper::Named(class, name) => program.methods_named(class, name).into_vec(),
            Helper::Class(_) => Vec::new(),
        });
        pending.extend(called.filter(|&method| seen.insert(method)));
    }
    false
}

impl Claim {
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        (&self.subject, &self.expected, self.strength, self.tolerance, &self.arguments, &self.ignored)
            == (&other.subject, &other.expected, other.strength, other.tolerance, &other.arguments, &other.ignored)
    }

    /// Whether its subject is a part of the other's, as `cart.getTotal()` is of `cart`.
    pub fn is_inside(&self, other: &Self) -> bool {
        self.subject.strip_prefix(&other.subject).is_some_and(|rest| rest.starts_with(['.', '[']))
    }

    /// The last member that the subject reads, which stays the same when locals are renamed.
    pub fn member(&self) -> &str {
        let mut depth = 0;
        let is_outermost_dot = |letter: char| {
            depth += i32::from(letter == ')') - i32::from(letter == '(');
            depth == 0 && letter == '.'
        };
        let last = self.subject.rsplit(is_outermost_dot).next().unwrap_or_default();
        last.split('(').next().filter(|name| name.len() < self.subject.len()).unwrap_or_default()
    }
}
