//! How a test reads the results of its calls. Any use that is not known to read less reads all.

use rustc_hash::FxHashSet;

use super::oracles::Scan;
use super::vacuity::operands;
use crate::evidence::{Content, Glance, Reading};
use crate::library::Role;
use crate::resolve::{MethodId, Program};
use crate::syntax::{Code, Literal, NodeId, Operator, Slot, Span, Unary};

/// What the checks of AssertJ, Truth and JUnit, and Hamcrest's matchers, read of their subject.
const CHECKS: [(Reading, &str); 6] = [
    (Reading::NotNull, "assertNotNull isNotNull notNullValue"),
    (Reading::Type, "assertInstanceOf isInstanceOf isExactlyInstanceOf instanceOf isA"),
    (Reading::Every, "allMatch allSatisfy everyItem"),
    (Reading::Sign, "isPositive isNegative isNotZero isNotNegative"),
    (
        Reading::Size,
        "isNotEmpty isNotBlank isPresent hasSize hasLength hasSizeGreaterThan hasSizeGreaterThanOrEqualTo \
         hasSameSizeAs arrayWithSize iterableWithSize aMapWithSize",
    ),
    (Reading::Members, "hasItem hasItems containsInAnyOrder containsExactlyInAnyOrder containsOnly containsAll"),
];
const AGAINST_ZERO: [&str; 5] = ["isGreaterThan", "isGreaterThanOrEqualTo", "isLessThan", "greaterThan", "lessThan"];

/// A library's methods that give what their object wraps.
const UNWRAPS: [&str; 7] = ["get", "orElseThrow", "join", "block", "getBody", "stream", "toList"];
const STATUSES: [&str; 2] = ["getStatusCode", "getStatusCodeValue"];

/// The results that the test reads only in outline. What they hold is yet to be filled in.
pub fn glances(program: &Program<'_>, test: MethodId) -> Vec<Glance> {
    let mut reader = Reader { scan: Scan::new(program, test), oracles: Vec::new() };
    let mut found = Vec::new();
    for call in reader.scan.ids() {
        let known = reader.oracles.len();
        match reader.of_call(call) {
            Some(reading) => found.push((call, reading)),
            None => reader.oracles.truncate(known),
        }
    }
    if found.is_empty() {
        return Vec::new();
    }
    let Reader { scan, oracles } = reader;
    // The test may ask again, and read the whole answer.
    let is_read = |&call: &NodeId| {
        scan.calls_production(call)
            && found.binary_search_by_key(&call, |&(own, _)| own).is_err()
            && !scan.parent(call).is_some_and(|user| matches!(scan.code(user), Code::Discard(_)))
            && !is_stubbed(&scan, call)
    };
    let read_in_full: FxHashSet<&str> = scan.ids().filter(is_read).map(|call| scan.name(call)).collect();
    let is_command = |node: NodeId| {
        scan.calls_production(node)
            && scan.is_dropped(node)
            && !scan.name(node).starts_with("set")
            && !is_stubbed(&scan, node)
    };
    let is_other = |node: NodeId| {
        scan.is_oracle(node) && !scan.verifies(node) && !oracles.iter().any(|own| own.contains(scan.span(node)))
            || scan.may_check(node) && scan.role(node).is_none() && scan.is_dropped(node)
    };
    let is_all = !scan.ids().any(is_other);
    let first_command = scan.ids().find(|&node| is_command(node));
    let glance = |(call, reading): (NodeId, Reading)| Glance {
        call: program.place_in(test, scan.span(call)),
        method: None,
        reading,
        content: Content::Unseen,
        has_arguments: !scan.arguments(call).is_empty(),
        is_all,
        follows_a_command: first_command.is_some_and(|command| command < call),
        follows_a_write: false,
    };
    found
        .iter()
        .copied()
        .filter(|&(call, reading)| reading == Reading::Nothing || !read_in_full.contains(scan.name(call)))
        .map(glance)
        .collect()
}

fn is_stubbed(scan: &Scan<'_>, call: NodeId) -> bool {
    scan.parent(call).into_iter().chain(scan.target(call)).any(|next| scan.role(next) == Some(Role::Stub))
}

struct Reader<'s> {
    scan: Scan<'s>,
    /// The oracles that read only outlines.
    oracles: Vec<Span>,
}

impl Reader<'_> {
    fn of_call(&mut self, call: NodeId) -> Option<Reading> {
        let scan = &self.scan;
        match scan.role(call) {
            Some(Role::Begin) if scan.owner(call).contains("restassured") => return self.of_response(call),
            Some(Role::Perform) => return self.of_response(call),
            None if matches!(scan.code(call), Code::Call { .. } | Code::New { .. }) && scan.calls_production(call) => {}
            _ => return None,
        }
        // Wherever a new object is passed, it is not null. What its own methods do is for other rules to judge.
        let is_null_check = |&node: &NodeId| {
            scan.role(node) == Some(Role::AssertNotNull)
                && operands(scan, node).is_some_and(|all| matches!(all[..], [only] if scan.definition(only) == call))
        };
        let is_called_on_it = |node: NodeId| scan.target(node).is_some_and(|target| scan.definition(target) == call);
        let check = matches!(scan.code(call), Code::New { .. }).then(|| scan.after(call).find(is_null_check));
        if let Some(check) = check.flatten().filter(|_| !scan.after(call).any(is_called_on_it)) {
            self.oracles.push(scan.span(check));
            return Some(Reading::NewObject);
        }
        match self.read(call)? {
            reading if self.scan.name(call).is_empty() => (reading == Reading::NotNull).then_some(Reading::NewObject),
            Reading::Nothing if !self.is_forgotten(call) => None,
            reading => Some(reading),
        }
    }

    /// The test keeps the result, and goes on to assert on something else.
    fn is_forgotten(&self, call: NodeId) -> bool {
        let scan = &self.scan;
        let Some(&Code::Declare { slot, .. }) = scan.parent(call).map(|parent| scan.code(parent)) else { return false };
        let (name, declared) = (scan.decl.locals[slot as usize].name, scan.resolved.locals[slot as usize]);
        // To unbox a result is to check that it is there.
        let unboxes = declared.primitive().is_some() && scan.resolved.ty(call).primitive().is_none();
        let is_a_check =
            |node: NodeId| scan.is_oracle(node) && !scan.verifies(node) && scan.role(node) != Some(Role::Fail);
        !unboxes
            && !["unused", "ignore", "_"].iter().any(|start| name.starts_with(start))
            && scan.uses(slot).next().is_none()
            && !scan.around(call).any(|outer| matches!(scan.code(outer), Code::Try(_) | Code::Lambda { .. }))
            && scan.after(call).any(is_a_check)
    }

    /// A request that succeeds, of which the test expects nothing else.
    fn of_response(&mut self, request: NodeId) -> Option<Reading> {
        let scan = &self.scan;
        let succeeds = |node: NodeId| match (scan.name(node), scan.arguments(node)) {
            ("statusCode", &[code]) => scan.number(code).is_some_and(|code| (200.0..300.0).contains(&code)),
            _ => scan.role(node) == Some(Role::StatusSuccess),
        };
        let is_of_status = |link: NodeId| match scan.role(link) {
            Some(Role::Expect) => scan.arguments(link).iter().all(|&matcher| succeeds(matcher)),
            _ => {
                succeeds(link)
                    || matches!(scan.name(link), "expectStatus" | "assertThat")
                    || scan.arguments(link).iter().any(|&it| scan.name(it) == "print")
            }
        };
        let last = scan.links(request).last()?;
        let is_all_status = scan.is_dropped(request)
            && scan.links(request).all(is_of_status)
            && scan.within(last).any(succeeds)
            // What the request did may be verified on a mock.
            && !scan.ids().any(|node| scan.verifies(node));
        self.oracles.push(scan.span(last));
        is_all_status.then_some(Reading::Response)
    }

    /// The most that any use of a value reads. None if it may be all.
    fn read(&mut self, value: NodeId) -> Option<Reading> {
        let scan = &self.scan;
        let user = scan.parent(value)?;
        let is_library = || scan.resolved.callee(user).is_some_and(|callee| callee.class.is_none());
        match *scan.code(user) {
            Code::Declare { slot, .. } => self.read_variable(slot),
            Code::Cast { .. } => self.read(user).map(|reading| reading.max(Reading::Type)),
            Code::Is { ref pattern, .. } if pattern.binds.is_none() => self.affirmed(user, true, Reading::Type),
            Code::Binary { operator, left, right } => {
                let other = if left == value { right } else { left };
                match operator {
                    Operator::Equal | Operator::NotEqual if scan.literal(other) == Some(Literal::Null) => {
                        self.affirmed(user, operator == Operator::NotEqual, Reading::NotNull)
                    }
                    Operator::Less | Operator::Greater | Operator::GreaterOrEqual
                        if scan.number(other) == Some(0.0) =>
                    {
                        self.affirmed(user, true, Reading::Sign)
                    }
                    _ => None,
                }
            }
            Code::ForEach { source, body, .. } if source == value => self.of_each(body),
            _ if scan.is_size(user) => self.asserted(user, Reading::Size),
            Code::Call { target, .. } if target == Some(value) && is_library() => {
                match (scan.name(user), scan.arguments(user)) {
                    ("isEmpty" | "isBlank", []) => self.affirmed(user, false, Reading::Size),
                    ("isPresent", []) => self.affirmed(user, true, Reading::Size),
                    ("getClass", []) => self.asserted(user, Reading::Type),
                    ("allMatch", [_]) => self.affirmed(user, true, Reading::Every),
                    ("contains" | "containsAll", [_]) => self.affirmed(user, true, Reading::Members),
                    ("forEach" | "ifPresent", &[action]) => self.of_each(action),
                    (name, []) if STATUSES.contains(&name) && expects_success(scan, user) => {
                        self.asserted(user, Reading::Status)
                    }
                    (name, []) if UNWRAPS.contains(&name) => self.read(user).filter(|&it| it > Reading::Nothing),
                    _ => None,
                }
            }
            Code::Call { ref arguments, .. } if arguments.contains(&value) => self.read_argument(user, value),
            _ => None,
        }
    }

    fn read_variable(&mut self, slot: Slot) -> Option<Reading> {
        let uses: Vec<NodeId> = self.scan.uses(slot).collect();
        let guard = self.guard_of(&uses);
        let mut readings = uses.into_iter().map(|used| match guard {
            Some((whole, body)) if self.scan.span(whole).contains(self.scan.span(used)) => self.of_each(body),
            _ => self.read(used),
        });
        let most = readings.try_fold(Reading::Nothing, |most, reading| together(most, reading?));
        most.filter(|_| !self.scan.has_inner_class())
    }

    /// An `if` or a loop that runs only when a variable has something in it, and the code that it governs.
    fn guard_of(&self, uses: &[NodeId]) -> Option<(NodeId, NodeId)> {
        let scan = &self.scan;
        let guard = |&used: &NodeId| {
            let question = scan.parent(used)?;
            let condition = match *scan.code(question) {
                Code::Binary { operator: Operator::NotEqual, right, .. } => {
                    (scan.literal(right) == Some(Literal::Null)).then_some(question)
                }
                _ if scan.name(question) == "isPresent" => Some(question),
                _ if scan.name(question) == "isEmpty" || scan.is_size(question) => scan.parent(question).filter(|&outer| {
                    matches!(*scan.code(outer), Code::Unary { operator: Unary::Not, .. })
                        || matches!(*scan.code(outer), Code::Binary { operator: Operator::Less, right, .. } if right == question)
                }),
                _ => None,
            }?;
            scan.around(condition).find_map(|outer| match *scan.code(outer) {
                Code::If { condition: own, then: body, otherwise: None }
                | Code::Loop { condition: Some(own), body, .. } => (own == condition).then_some((outer, body)),
                _ => None,
            })
        };
        uses.iter().find_map(guard)
    }

    fn read_argument(&mut self, call: NodeId, value: NodeId) -> Option<Reading> {
        let scan = &self.scan;
        match (scan.role(call)?, scan.name(call)) {
            (Role::Pure, "nonNull") => self.flows_to_an_oracle(call, Reading::NotNull),
            (Role::Read, "containsAll") => self.affirmed(call, true, Reading::Every),
            (Role::Begin, _) if scan.arguments(call).len() == 1 && scan.is_dropped(call) => {
                let checks = || scan.links(call).filter(|&link| scan.role(link) != Some(Role::Describe));
                // AssertJ's `contains` takes items in any order. Hamcrest's does not.
                let of_link =
                    |link| of_check(scan, link).or((scan.name(link) == "contains").then_some(Reading::Members));
                let reading =
                    checks().map(of_link).try_fold(Reading::Nothing, |most, reading| together(most, reading?))?;
                self.oracles.push(scan.span(checks().last()?));
                Some(reading)
            }
            (role, _)
                if role.is_oracle()
                    && scan.is_dropped(call)
                    && scan.target(call).is_none_or(|it| scan.role(it).is_none()) =>
            {
                let reading = match (role, &operands(scan, call)?[..]) {
                    (Role::AssertMatches, &[subject, matcher]) if subject == value => of_check(scan, matcher),
                    (Role::AssertUnequal, &[one, other]) => {
                        let rival = if one == value { other } else { one };
                        // As the first operand, an object is asked whether it equals null.
                        let is_null = scan.literal(rival) == Some(Literal::Null) && rival == one;
                        is_null
                            .then_some(Reading::NotNull)
                            .or((scan.number(rival) == Some(0.0)).then_some(Reading::Sign))
                    }
                    _ if scan.name(call) == "assertInstanceOf" => Some(Reading::Type),
                    (_, &[.., subject]) if subject == value => of_check(scan, call),
                    _ => None,
                };
                self.oracles.push(scan.span(call));
                reading
            }
            _ => None,
        }
    }

    /// Code that runs for each item, and only checks it.
    fn of_each(&mut self, code: NodeId) -> Option<Reading> {
        let scan = &self.scan;
        let keeps_count = |node: NodeId| match scan.code(node) {
            Code::Call { .. } => {
                scan.role(node) == Some(Role::Fail)
                    || scan.is_dropped(node) && !scan.may_check(node) && scan.links(node).next().is_none()
            }
            code => matches!(code, Code::Assign { .. } | Code::Increment { .. } | Code::Return(_) | Code::Throw(_)),
        };
        let only_checks = scan.within(code).any(|node| scan.is_oracle(node)) && !scan.within(code).any(keeps_count);
        self.oracles.push(scan.span(code));
        only_checks.then_some(Reading::Every)
    }

    /// A condition that an oracle expects to have this truth. To expect the opposite, as of an empty list, says all.
    fn affirmed(&mut self, condition: NodeId, truth: bool, reading: Reading) -> Option<Reading> {
        let scan = &self.scan;
        let user = scan.parent(condition)?;
        let oracle = match *scan.code(user) {
            Code::Unary { operator: Unary::Not, .. } => return self.affirmed(user, !truth, reading),
            Code::Binary { operator: Operator::And, .. } if truth => return self.affirmed(user, truth, reading),
            _ if scan.role(user) == Some(Role::Begin) => scan.links(user).last()?,
            _ => user,
        };
        let expects = match scan.role(oracle) {
            Some(Role::AssertFalse) => false,
            Some(Role::AssertTrue) => true,
            _ => matches!(scan.code(oracle), Code::Assert(_)).then_some(true)?,
        };
        self.oracles.push(scan.span(oracle));
        (expects == truth).then_some(reading)
    }

    /// A part of the value, if it is asserted to be something other than zero.
    fn asserted(&mut self, part: NodeId, reading: Reading) -> Option<Reading> {
        let scan = &self.scan;
        let oracle = scan.around(part).find(|&outer| scan.is_oracle(outer))?;
        let is_exactly = |node: NodeId| {
            scan.role(node) == Some(Role::AssertEqual)
                || matches!(scan.name(node), "is" | "equalTo")
                || matches!(scan.code(node), Code::Binary { operator: Operator::Equal, .. })
        };
        let has_zero = scan.within(oracle).any(|node| scan.number(node) == Some(0.0));
        let is_empty = scan.name(oracle) == "isZero" || has_zero && scan.within(oracle).any(is_exactly);
        self.oracles.push(scan.span(oracle));
        (!is_empty).then_some(reading)
    }

    fn flows_to_an_oracle(&mut self, part: NodeId, reading: Reading) -> Option<Reading> {
        let oracle = self.scan.around(part).find(|&outer| self.scan.is_oracle(outer))?;
        self.oracles.push(self.scan.span(oracle));
        (self.scan.role(oracle) != Some(Role::AssertFalse)).then_some(reading)
    }
}

/// What two checks of one value read. A size and a check of each item leave little unread.
fn together(one: Reading, other: Reading) -> Option<Reading> {
    let most = one.max(other);
    (most < Reading::Size || one.min(other) != Reading::Every).then_some(most)
}

/// Whether the oracle around a status expects success. A refusal often has nothing else to it.
fn expects_success(scan: &Scan<'_>, status: NodeId) -> bool {
    let is_success = |node: NodeId| match *scan.code(node) {
        Code::Name(name) | Code::Select { name, .. } | Code::Call { name, .. } => {
            matches!(name.as_str(), "OK" | "CREATED" | "is2xxSuccessful")
        }
        _ => scan.number(node).is_some_and(|code| code == 200.0 || code == 201.0),
    };
    scan.around(status).find(|&outer| scan.is_oracle(outer)).is_some_and(|oracle| scan.within(oracle).any(is_success))
}

/// What a check or a matcher reads of its subject.
fn of_check(scan: &Scan<'_>, check: NodeId) -> Option<Reading> {
    let is_zero = |argument: NodeId| scan.number(argument) == Some(0.0);
    match (scan.name(check), scan.arguments(check)) {
        ("is", &[inner]) => of_check(scan, inner),
        ("not", &[inner]) if scan.name(inner) == "nullValue" => Some(Reading::NotNull),
        ("not", &[inner]) if scan.name(inner).starts_with("empty") => Some(Reading::Size),
        (name, &[bound]) if is_zero(bound) && AGAINST_ZERO.contains(&name) => Some(Reading::Sign),
        (name, &[size]) if is_zero(size) && !name.contains("Greater") => None,
        _ if scan.role(check).is_none() => None,
        (name, _) => {
            CHECKS.iter().find(|(_, names)| names.split(' ').any(|own| own == name)).map(|&(reading, _)| reading)
        }
    }
}
