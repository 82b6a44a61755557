//! Which assertion library a test is written in.

use super::test::Test;
use crate::syntax::outline::{Call, Outline};

const JUPITER: &str = "org.junit.jupiter.api.Assertions";
const JUNIT_4: &str = "org.junit.Assert";
const TESTNG: &str = "org.testng.Assert";
const CLASSIC: [&str; 6] =
    [JUPITER, JUNIT_4, TESTNG, "org.testng.AssertJUnit", "junit.framework.Assert", "junit.framework.TestCase"];
const CLASSIC_METHODS: [&str; 7] =
    ["assertEquals", "assertTrue", "assertFalse", "assertNull", "assertNotNull", "assertSame", "assertArrayEquals"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// `assertEquals` and its kin, from this class.
    Classic(&'static str),
    /// The same from a superclass, as in JUnit 3.
    Inherited,
    AssertJ,
    Truth,
    Hamcrest,
}

impl Style {
    /// The commonest in the test itself, or else in its file, or else that of its framework.
    pub fn of(test: &Test) -> Self {
        let outline = &test.file.outline;
        let commonest = |calls: &[Call]| {
            let styles: Vec<Self> = calls.iter().filter_map(|call| Self::of_call(test, call)).collect();
            styles.iter().copied().max_by_key(|style| styles.iter().filter(|other| *other == style).count())
        };
        let in_test = commonest(outline.calls_in(&test.method.span));
        in_test.or_else(|| commonest(&outline.calls)).unwrap_or_else(|| Self::of_framework(test))
    }

    pub fn puts_actual_first(self) -> bool {
        self == Self::Classic(TESTNG)
    }

    /// Elsewhere `assertEquals(1, boxed)` is ambiguous.
    pub fn compares_boxes_with_primitives(self) -> bool {
        self == Self::Classic(JUPITER)
    }

    pub fn has_array_equals(self) -> bool {
        matches!(self, Self::Classic(owner) if !owner.starts_with("junit."))
    }

    fn of_call(test: &Test, call: &Call) -> Option<Self> {
        let outline = &test.file.outline;
        match (call.name.as_str(), call.arguments.len()) {
            ("assertThat", 1) if imports_from(outline, "com.google.common.truth.") => Some(Self::Truth),
            ("assertThat", 1) if imports_from(outline, "org.assertj.") => Some(Self::AssertJ),
            ("assertThat", 2..) => Some(Self::Hamcrest),
            (name, _) if CLASSIC_METHODS.contains(&name) => {
                let provides = |owner: &&str| match &call.receiver {
                    Some(receiver) => names_type(outline, test.file.slice(&receiver.span), owner),
                    None => [name, "*"].iter().any(|member| imports(outline, &format!("{owner}.{member}"))),
                };
                CLASSIC
                    .into_iter()
                    .find(provides)
                    .map(Self::Classic)
                    .or(call.receiver.is_none().then_some(Self::Inherited))
            }
            _ => None,
        }
    }

    fn of_framework(test: &Test) -> Self {
        let annotations = || test.method.annotations.iter().map(|span| test.file.slice(span));
        let uses = |package: &str| {
            imports_from(&test.file.outline, package) || annotations().any(|it| it[1..].starts_with(package))
        };
        let frameworks = [("org.assertj.", Self::AssertJ), ("org.junit.jupiter.", Self::Classic(JUPITER))];
        let older = [("org.testng.", Self::Classic(TESTNG)), ("org.junit.", Self::Classic(JUNIT_4))];
        frameworks
            .into_iter()
            .chain(older)
            .find(|(package, _)| uses(package))
            .map_or(Self::Inherited, |(_, style)| style)
    }
}

fn names_type(outline: &Outline, written: &str, class: &str) -> bool {
    let (package, simple) = class.rsplit_once('.').unwrap_or_default();
    written == class || written == simple && (imports(outline, class) || imports(outline, &format!("{package}.*")))
}

fn imports(outline: &Outline, name: &str) -> bool {
    outline.imports.iter().any(|import| import.name == name)
}

fn imports_from(outline: &Outline, package: &str) -> bool {
    outline.imports.iter().any(|import| import.name.starts_with(package))
}
