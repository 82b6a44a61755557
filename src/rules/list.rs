//! The list of rules. Each has one line here, its logic in a file of its own, and a page in `docs/rules`.

macro_rules! rules {
    ($($rule:ident = $name:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule {
            $($rule,)*
        }

        impl Rule {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$rule),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$rule => $name,)*
                }
            }

            /// The page that `explain` prints, in Markdown: a title, a one-line summary, and then the lesson.
            pub fn page(self) -> &'static str {
                match self {
                    $(Self::$rule => include_str!(concat!("../../docs/rules/", $name, ".md")),)*
                }
            }
        }
    };
}

rules! {
    NoAssertion = "no-assertion",
    VacuousAssertion = "vacuous-assertion",
    WeakAssertion = "weak-assertion",
    WrongException = "wrong-exception",
    UncheckedState = "unchecked-state",
    UnchangedState = "unchanged-state",
    UncheckedOutput = "unchecked-output",
    UnverifiedEffect = "unverified-effect",
    SurvivingFault = "surviving-fault",
    TestNeverRuns = "test-never-runs",
    WeakenedTest = "weakened-test",
    UnusedSuppression = "unused-suppression",
}

impl Rule {
    pub fn summary(self) -> &'static str {
        self.page().lines().nth(2).unwrap_or_default()
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.name() == name)
    }
}
