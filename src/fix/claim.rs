//! Something that was true in a running test, and the statements that assert it in that test's style.
//!
//! Names stay in `«markers»` until `imports` spells them: `«pkg.Type»`, `«pkg.Type#staticMethod»`, and the
//! two variables below.

use super::place::Place;
use super::style::Style;
use super::test::Test;

pub const CAPTOR: &str = "«captor»";
pub const RESULT: &str = "«result»";

/// As `Claims.java` encodes it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Claim {
    kind: String,
    preamble: String,
    pub actual: String,
    expected: String,
    /// The wrapper class of the actual value, where that is boxed and the expected one is not.
    wrapper: String,
}

impl Claim {
    pub fn decode(encoded: &str) -> Option<Self> {
        let fields: Vec<String> = encoded.split('\u{1f}').map(str::to_owned).collect();
        let [kind, preamble, actual, expected, wrapper] = fields.try_into().ok()?;
        Some(Self { kind, preamble, actual, expected, wrapper })
    }

    pub fn encoded(&self) -> String {
        [&self.kind, &self.preamble, &self.actual, &self.expected, &self.wrapper].map(String::as_str).join("\u{1f}")
    }

    /// Zero for a claim about the value itself. A weaker one is worth writing only when no test offers a stronger.
    pub fn weakness(&self) -> u8 {
        match self.kind.as_str() {
            "text" => 3,
            "not-null" => 2,
            "statement" if self.actual.contains("#any") => 1,
            _ if self.actual.ends_with(".getClass()") => 1,
            _ => 0,
        }
    }

    /// An object's text is for people, and changes freely. A builder's or a writer's is its content, and does not count.
    pub fn is_on_to_string(&self) -> bool {
        self.kind == "text"
    }

    /// How much a reader has to follow: the place, calls beyond the first, their arguments, and a changed statement.
    pub fn awkwardness(&self, place: &Place) -> u32 {
        let path = if self.kind == "statement" { "" } else { self.actual.trim_end_matches(".isEmpty()") };
        let steps = path.matches(['.', '[']).count().saturating_sub(1);
        let arguments = path.matches('(').count().saturating_sub(path.matches("()").count());
        let preparation = match self.kept() {
            Some((index, _)) if !place.results[index].is_dropped => 3,
            _ => u32::from(!self.preamble.is_empty()),
        };
        place.awkwardness + (steps + arguments) as u32 + preparation
    }

    /// If it is about a result that the test does not keep yet: its index among the place's, and its type.
    pub fn kept(&self) -> Option<(usize, &str)> {
        let (index, type_name) = self.preamble.strip_prefix("«keep»")?.split_once(' ')?;
        Some((index.parse().ok()?, type_name))
    }

    /// A result whose type the test cannot spell can only be asserted where it is dropped.
    pub fn fits(&self, place: &Place) -> bool {
        self.kept()
            .is_none_or(|(index, name)| place.results.get(index).is_some_and(|it| it.is_dropped || !name.is_empty()))
    }

    /// The Java that it will put into the test.
    pub fn code(&self) -> [&str; 3] {
        [if self.kept().is_some() { "" } else { &self.preamble }, &self.actual, &self.expected]
    }

    /// The assertion comes last.
    pub fn statements(&self, test: &Test) -> Vec<String> {
        let assertion = match Style::of(test) {
            _ if self.kind == "statement" => self.actual.clone(),
            style @ (Style::AssertJ | Style::Truth) => self.fluent(style),
            Style::Hamcrest => self.hamcrest(),
            style => self.classic(style),
        };
        let statements = self.code()[0].split('\u{1e}').filter(|it| !it.is_empty()).chain([assertion.as_str()]);
        statements.map(|statement| verification(test, statement).unwrap_or_else(|| statement.to_owned())).collect()
    }

    fn classic(&self, style: Style) -> String {
        let (actual, expected) = (&self.actual, self.expected_object());
        let pair = |expected: &str| match style.puts_actual_first() {
            true => format!("{actual}, {expected}"),
            false => format!("{expected}, {actual}"),
        };
        let (method, arguments) = match self.kind.as_str() {
            "true" => ("assertTrue", actual.clone()),
            "false" => ("assertFalse", actual.clone()),
            "null" => ("assertNull", actual.clone()),
            "not-null" => ("assertNotNull", actual.clone()),
            "same" => ("assertSame", pair(&expected)),
            "double" | "float" => ("assertEquals", pair(&expected) + self.tolerance()),
            "array" | "doubles" | "floats" if !style.has_array_equals() => {
                ("assertTrue", format!("«java.util.Arrays».equals({})", pair(&expected)))
            }
            "array" | "doubles" | "floats" if !style.puts_actual_first() => {
                ("assertArrayEquals", pair(&expected) + self.tolerance())
            }
            _ if self.wrapper.is_empty() || style.compares_boxes_with_primitives() => ("assertEquals", pair(&expected)),
            _ if expected == "true" || expected == "false" => {
                ("assertEquals", pair(&format!("Boolean.{}", expected.to_uppercase())))
            }
            _ => ("assertEquals", pair(&format!("{}.valueOf({expected})", self.wrapper))),
        };
        match style {
            Style::Classic(owner) => format!("«{owner}#{method}»({arguments});"),
            _ => format!("{method}({arguments});"),
        }
    }

    fn fluent(&self, style: Style) -> String {
        let (expected, is_truth) = (&self.expected, style == Style::Truth);
        let check = match self.kind.as_str() {
            "true" => "isTrue()".to_owned(),
            "false" => "isFalse()".to_owned(),
            "null" => "isNull()".to_owned(),
            "not-null" => "isNotNull()".to_owned(),
            "same" if is_truth => format!("isSameInstanceAs({expected})"),
            "same" => format!("isSameAs({expected})"),
            "list" if is_truth => format!("containsExactly({expected}).inOrder()"),
            "set" if !is_truth => format!("containsExactlyInAnyOrder({expected})"),
            "list" | "set" => format!("containsExactly({expected})"),
            _ => format!("isEqualTo({expected})"),
        };
        let owner = if is_truth { "com.google.common.truth.Truth" } else { "org.assertj.core.api.Assertions" };
        format!("«{owner}#assertThat»({}).{check};", self.actual)
    }

    fn hamcrest(&self) -> String {
        let (matcher, argument) = match self.kind.as_str() {
            "true" | "false" => ("is", self.kind.clone()),
            "null" => ("nullValue", String::new()),
            "not-null" => ("notNullValue", String::new()),
            "same" => ("sameInstance", self.expected.clone()),
            _ => ("equalTo", self.expected_object()),
        };
        format!(
            "«org.hamcrest.MatcherAssert#assertThat»({}, «org.hamcrest.CoreMatchers#{matcher}»({argument}));",
            self.actual
        )
    }

    /// The expected value as one expression, where the claim lists elements.
    fn expected_object(&self) -> String {
        let elements = &self.expected;
        match (self.kind.as_str(), elements.contains(", ")) {
            ("list", false) => format!("«java.util.Collections».singletonList({elements})"),
            ("list", true) => format!("«java.util.Arrays».asList({elements})"),
            ("set", false) => format!("«java.util.Collections».singleton({elements})"),
            ("set", true) => format!("new «java.util.HashSet»<>(«java.util.Arrays».asList({elements}))"),
            _ => elements.clone(),
        }
    }

    fn tolerance(&self) -> &'static str {
        match self.kind.as_str() {
            "double" | "doubles" => ", 1e-9",
            "float" | "floats" => ", 1e-6f",
            _ => "",
        }
    }
}

/// Words what `Verifications.java` marks as a verification, with `then` where the file uses BDDMockito.
fn verification(test: &Test, statement: &str) -> Option<String> {
    let (mock, rest) = statement.strip_prefix("«verify»")?.split_once("«times»")?;
    let (count, call) = rest.split_once("«call»")?;
    let times = if count == "1" { String::new() } else { format!("«org.mockito.Mockito#times»({count})") };
    let count_of = |name: &str| test.file.outline.calls.iter().filter(|call| call.name == name).count();
    Some(match count_of("should") > count_of("verify") {
        true => format!("«org.mockito.BDDMockito#then»({mock}).should({times}).{call}"),
        false if times.is_empty() => format!("«org.mockito.Mockito#verify»({mock}).{call}"),
        false => format!("«org.mockito.Mockito#verify»({mock}, {times}).{call}"),
    })
}
