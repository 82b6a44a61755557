//! The forms in which the libraries spell a claim.

use super::reader::Reader;
use super::{Claim, Strength};
use crate::flow::oracles::Scan;
use crate::library::{Message, Role};
use crate::syntax::{Code, Literal, NodeId, Operator, Unary};

impl Reader<'_> {
    pub fn claims(&self) -> Vec<Claim> {
        let faulty = Scan::of(self.scan.program, self.method).faulty;
        let mut claims: Vec<Claim> = self.declared_exceptions().collect();
        for (id, node) in self.scan.decl.numbered_nodes() {
            for claim in self.claims_of(id) {
                let is_faulty = faulty.iter().any(|&(span, _)| span == node.span);
                claims.push(Claim {
                    span: node.span,
                    strength: if is_faulty { Strength::Nothing } else { claim.strength },
                    is_conditional: self.is_conditional(node.span),
                    words: self.words(id),
                    ..claim
                });
            }
        }
        claims
    }

    fn declared_exceptions(&self) -> impl Iterator<Item = Claim> {
        let annotations = self.scan.decl.modifiers.annotations.iter();
        let expected = annotations.flat_map(|it| it.values("expected").chain(it.values("expectedExceptions")));
        expected.map(|class| Claim {
            span: self.scan.decl.name_span,
            expected: class.to_owned(),
            strength: Strength::Throws,
            words: vec![class.trim_end_matches(".class").to_owned()],
            ..Claim::default()
        })
    }

    fn claims_of(&self, node: NodeId) -> Vec<Claim> {
        let (target, name, arguments) = match self.scan.code(node) {
            &Code::Assert(condition) => return self.conditions(condition, true),
            Code::Call { target, name, arguments } => (*target, name.as_str(), &arguments[..]),
            _ => return Vec::new(),
        };
        let facts = self.scan.resolved.callee(node).and_then(|callee| callee.facts);
        match (facts.map(|facts| facts.role), target.and_then(|target| self.scan.role(target))) {
            (_, Some(Role::Verify)) => self.verification(node).into_iter().collect(),
            (Some(Role::Stub), _) => arguments.iter().filter_map(|&call| self.stub(call)).collect(),
            (Some(Role::Expect), _) => arguments.iter().map(|&matcher| self.response_matcher(matcher)).collect(),
            (Some(Role::Fail), _) if self.is_in_handler(node) => Vec::new(),
            (Some(Role::AssertResult), _) if name == "assertDoesNotThrow" => Vec::new(),
            (None, _) if self.calls_an_asserting_helper(node) => vec![self.opaque(name, arguments)],
            _ if !self.scan.is_oracle(node) || name == "doesNotThrowAnyException" => Vec::new(),
            (Some(role), _) if facts.is_some_and(|facts| facts.message != Message::None) => {
                self.assertion(node, role, name, arguments)
            }
            (Some(Role::AssertThrows | Role::ExpectException), _) => vec![self.exception(node)],
            _ => vec![self.fluent_check(node, name, arguments)],
        }
    }

    /// One that takes its subject as an argument, as JUnit's do.
    fn assertion(&self, node: NodeId, role: Role, name: &str, arguments: &[NodeId]) -> Vec<Claim> {
        let claim = match (role, self.operands(node, name, arguments)) {
            (Role::AssertTrue | Role::AssertMatches, &[condition]) => return self.conditions(condition, true),
            (Role::AssertFalse, &[condition]) => return self.conditions(condition, false),
            (Role::AssertEqual | Role::AssertSame | Role::AssertUnequal, &[first, second, ref rest @ ..]) => {
                let owner = self.scan.resolved.callee(node).and_then(|callee| callee.owner);
                let actual_is_first = owner.is_some_and(|it| it.starts_with("org.testng.") && !it.ends_with("JUnit"));
                let (actual, expected) = if actual_is_first { (first, second) } else { (second, first) };
                let tolerance = rest.first().and_then(|&delta| self.number(delta)).unwrap_or(0.0);
                Claim { tolerance, ..self.comparison(actual, expected, role != Role::AssertUnequal) }
            }
            (Role::AssertMatches, &[actual, matcher]) => self.matched(self.text(actual), matcher),
            (Role::AssertNotNull, &[actual]) => self.about(actual, Strength::NotNull, &[]),
            (_, &[actual]) if name == "assertNull" => self.about(actual, Strength::Absent, &[]),
            (_, &[class, actual]) if name == "assertInstanceOf" => self.about(actual, Strength::Partial, &[class]),
            (Role::AssertThrows, _) => self.exception(node),
            (Role::Fail, _) => self.opaque("fail", &[]),
            (_, operands) => self.opaque(name, operands),
        };
        vec![claim]
    }

    /// The arguments without the failure message.
    fn operands<'a>(&self, node: NodeId, name: &str, arguments: &'a [NodeId]) -> &'a [NodeId] {
        let Some(facts) = self.scan.resolved.callee(node).and_then(|callee| callee.facts) else { return arguments };
        let is_unary = matches!(facts.role, Role::AssertTrue | Role::AssertFalse) || name.ends_with("Null");
        let is_message = |&node: &NodeId| is_unary || self.number(node).is_none();
        let is_text = |&node: &NodeId| is_unary || self.scan.resolved.ty(node).is("java.lang.String");
        match (facts.message, arguments) {
            _ if arguments.len() <= if is_unary { 1 } else { 2 } => arguments,
            (Message::First, [message, rest @ ..]) if is_text(message) => rest,
            (Message::Last, [rest @ .., message]) if is_message(message) => rest,
            _ => arguments,
        }
    }

    fn comparison(&self, actual: NodeId, expected: NodeId, is_equal: bool) -> Claim {
        let is_constant = |node| matches!(self.scan.code(node), Code::Literal(_));
        let (actual, expected) = if is_constant(actual) { (expected, actual) } else { (actual, expected) };
        let strength = match (self.scan.code(expected), is_equal) {
            (Code::Literal(Literal::Null | Literal::Bool(false)), true) => Strength::Absent,
            (Code::Literal(Literal::Null), false) => Strength::NotNull,
            (_, true) => Strength::Exact,
            (_, false) => Strength::Something,
        };
        self.about(actual, strength, &[expected])
    }

    /// What it takes for a condition to have this value.
    fn conditions(&self, condition: NodeId, wanted: bool) -> Vec<Claim> {
        use Operator::*;
        let claim = match *self.scan.code(condition) {
            Code::Unary { operator: Unary::Not, operand } => return self.conditions(operand, !wanted),
            Code::Binary { operator: operator @ (And | Or), left, right } => {
                let parts = [left, right].into_iter().flat_map(|part| self.conditions(part, wanted));
                let either = |part: Claim| Claim { strength: Strength::Something, ..part };
                return if (operator == And) == wanted { parts.collect() } else { parts.take(1).map(either).collect() };
            }
            Code::Binary { operator: operator @ (Equal | NotEqual), left, right } => {
                self.comparison(left, right, (operator == Equal) == wanted)
            }
            Code::Binary { left, right, .. } => self.about(left, Strength::Partial, &[right]),
            Code::Is { value, .. } if wanted => self.about(value, Strength::Partial, &[]),
            Code::Call { target: Some(target), name, ref arguments } => match (name.as_str(), &arguments[..], wanted) {
                ("equals", &[other], _) => self.comparison(target, other, wanted),
                ("isEmpty" | "isBlank", [], true) | ("isPresent", [], false) => {
                    self.about(target, Strength::Absent, &[])
                }
                ("isEmpty" | "isBlank" | "isPresent", [], _) => self.about(target, Strength::Something, &[]),
                (name, [_], true) if Strength::of_check(name) == Strength::Partial => {
                    self.about(target, Strength::Partial, arguments)
                }
                _ => self.truth(condition, wanted),
            },
            _ => self.truth(condition, wanted),
        };
        vec![claim]
    }

    fn truth(&self, condition: NodeId, wanted: bool) -> Claim {
        self.about(condition, if wanted { Strength::Exact } else { Strength::Absent }, &[])
    }

    /// A claim about a size is one about its collection.
    fn about(&self, actual: NodeId, strength: Strength, expected: &[NodeId]) -> Claim {
        let whole = match *self.scan.code(actual) {
            Code::Call { target, name, ref arguments }
                if arguments.is_empty() && ["size", "length"].contains(&&*name) =>
            {
                target
            }
            Code::Select { target, name } if name == "length" => Some(target),
            _ => None,
        };
        let expected = self.texts(expected);
        let strength = match strength {
            Strength::Exact if whole.is_some() && expected == "0" => Strength::Absent,
            Strength::Exact if whole.is_some() => Strength::Size,
            Strength::Partial if whole.is_some() => Strength::Something,
            strength => strength,
        };
        Claim { subject: self.text(whole.unwrap_or(actual)), expected, strength, ..Claim::default() }
    }

    /// One link of a chain such as AssertJ's. Its subject is what the chain began with, and each step since.
    fn fluent_check(&self, check: NodeId, name: &str, arguments: &[NodeId]) -> Claim {
        let links: Vec<NodeId> = self.scan.chain(check).skip(1).collect();
        let Some(begin) = links.iter().position(|&link| self.is_beginning(link)) else {
            return self.opaque(name, arguments);
        };
        let is_step = |&&link: &&NodeId| {
            !self.scan.is_oracle(link) && !matches!(self.scan.role(link), Some(Role::Describe | Role::IgnoreFields))
        };
        let steps: String = links[..begin].iter().rev().filter(is_step).map(|&link| self.link(link)).collect();
        let strength = match self.scan.role(check) {
            Some(Role::StatusSuccess | Role::StatusRedirect) if !name.contains("xx") => Strength::Exact,
            _ => Strength::of_check(name),
        };
        let mut claim = match self.arguments(links[begin]) {
            _ if self.scan.role(links[begin]) == Some(Role::AssertThrows) && name.ends_with("InstanceOf") => {
                return Claim { subject: steps, ..self.exception(check) };
            }
            &[actual] if self.scan.role(links[begin]) == Some(Role::Begin) => {
                self.about(actual, strength, &arguments[..arguments.len().min(compared(name))])
            }
            _ => Claim { strength, ..self.opaque(self.name(links[begin]), arguments) },
        };
        claim.subject += &steps;
        let ignoring = links[..begin].iter().filter(|&&link| self.scan.role(link) == Some(Role::IgnoreFields));
        claim.ignored = ignoring.flat_map(|&link| self.arguments(link)).map(|&field| self.text(field)).collect();
        claim.is_composite = links[..begin].iter().any(|&link| self.scan.role(link) == Some(Role::Extract));
        if name.contains("Message") {
            claim.subject += ".getMessage()";
        }
        let margins = links[..begin].iter().flat_map(|&link| self.arguments(link)).filter(|_| name == "of");
        let mut margins = arguments.iter().skip(compared(name)).chain(margins);
        Claim { tolerance: margins.find_map(|&margin| self.number(margin)).unwrap_or(0.0), ..claim }
    }

    fn is_beginning(&self, link: NodeId) -> bool {
        matches!(self.scan.role(link), Some(Role::Begin | Role::AssertThrows))
    }

    /// A subject under one of Hamcrest's matchers.
    fn matched(&self, subject: String, matcher: NodeId) -> Claim {
        let (name, arguments) = (self.name(matcher), self.arguments(matcher));
        let strength = match (name, arguments) {
            ("is", &[inner]) if self.is_matcher(inner) => return self.matched(subject, inner),
            ("not", &[inner]) if self.name(inner) == "nullValue" => Strength::NotNull,
            ("contains", _) => Strength::Exact,
            _ => Strength::of_check(name),
        };
        let (expected, margin) = arguments.split_at(arguments.len().min(compared(name)));
        let tolerance = margin.first().and_then(|&margin| self.number(margin)).unwrap_or(0.0);
        Claim { subject, expected: self.texts(expected), strength, tolerance, ..Claim::default() }
    }

    fn is_matcher(&self, node: NodeId) -> bool {
        use Role::*;
        matches!(self.scan.role(node), Some(MatchAny | MatchShallow | MatchEqual | MatchProperty | MatchDeep))
            || matches!(self.scan.code(node), Code::Call { target: None, .. })
                && Strength::of_check(self.name(node)) != Strength::Opaque
    }

    /// As `jsonPath("$.total").value(5)`, `jsonPath("$.total", is(5))` or `status().isOk()`.
    fn response_matcher(&self, matcher: NodeId) -> Claim {
        let (name, arguments) = (self.name(matcher), self.arguments(matcher));
        match (self.scan.chain(matcher).nth(1).filter(|&start| !self.name(start).is_empty()), arguments) {
            (Some(start), &[inner]) if self.is_matcher(inner) => self.matched(self.link(start), inner),
            (Some(start), _) => {
                let is_status = self.name(start) == "status" && !name.contains("xx");
                let strength = if is_status { Strength::Exact } else { Strength::of_check(name) };
                let expected = if is_status { self.link(matcher) } else { self.texts(arguments) };
                Claim { subject: self.link(start), expected, strength, ..Claim::default() }
            }
            (None, &[path, inner]) => self.matched(format!(".{name}({})", self.text(path)), inner),
            (None, _) => self.opaque(name, arguments),
        }
    }

    fn exception(&self, call: NodeId) -> Claim {
        let arguments = self.scan.chain(call).flat_map(|link| self.arguments(link));
        let class = arguments.copied().find(|&argument| matches!(self.scan.code(argument), Code::ClassLiteral(_)));
        match class {
            Some(class) => Claim { expected: self.text(class), strength: Strength::Throws, ..Claim::default() },
            None => self.opaque(self.name(call), &[]),
        }
    }

    fn verification(&self, call: NodeId) -> Option<Claim> {
        let verify = self.scan.chain(call).nth(1)?;
        let mut operands = self.scan.chain(verify).flat_map(|link| self.arguments(link)).copied();
        let is_mode = |&operand: &NodeId| self.scan.role(operand) == Some(Role::Pure);
        let (mode, mock) = (self.arguments(verify).iter().copied().find(is_mode), operands.find(|it| !is_mode(it))?);
        let times = mode.map_or("times(1)".to_owned(), |mode| self.link(mode)[1..].to_owned());
        let strength = match times.as_str() {
            "never()" | "times(0)" => Strength::Absent,
            "atLeast(0)" => Strength::Nothing,
            _ if times.starts_with("at") => Strength::Partial,
            _ => Strength::Exact,
        };
        let claim = self.mock_call(mock, call);
        // Of a call that must not happen, a wider matcher forbids more.
        let arguments = if strength == Strength::Absent { Vec::new() } else { claim.arguments };
        Some(Claim { strength, expected: times + &claim.expected, arguments, ..claim })
    }

    fn stub(&self, call: NodeId) -> Option<Claim> {
        let mock = self.scan.chain(call).nth(1)?;
        Some(Claim { is_stub: true, strength: Strength::Exact, ..self.mock_call(mock, call) })
    }

    fn mock_call(&self, mock: NodeId, call: NodeId) -> Claim {
        let strength = |&argument: &NodeId| match self.scan.role(argument) {
            Some(Role::MatchAny) => Strength::NotNull,
            Some(Role::MatchShallow) if matches!(self.name(argument), "isNull" | "same") => Strength::Exact,
            Some(Role::MatchShallow) => Strength::NotNull,
            Some(Role::MatchDeep) if Strength::of_check(self.name(argument)) == Strength::Partial => Strength::Partial,
            Some(Role::MatchDeep | Role::MatchPredicate | Role::Capture) => Strength::Opaque,
            _ => Strength::Exact,
        };
        Claim {
            subject: format!("{}.{}()", self.text(mock), self.name(call)),
            expected: self.texts(self.arguments(call)),
            arguments: self.arguments(call).iter().map(strength).collect(),
            ..Claim::default()
        }
    }

    fn opaque(&self, name: &str, arguments: &[NodeId]) -> Claim {
        Claim { subject: format!("{name}()"), expected: self.texts(arguments), ..Claim::default() }
    }
}

/// How many arguments of a check are expected values. A tolerance may follow them.
fn compared(check: &str) -> usize {
    if matches!(check, "isCloseTo" | "closeTo" | "isEqualTo") { 1 } else { usize::MAX }
}
