//! What test frameworks, assertion libraries and the JDK do, as data files that users can extend.

mod role;

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::project::Settings;
use crate::syntax::Name;
pub use role::{Kind, Mark, Message, Role};

const VERSION: u32 = 1;

/// The owner that the data files use for any library that they do not describe.
pub const UNDESCRIBED: &str = "?";

const BUILT_IN: [(&str, &str); 8] = [
    ("frameworks.toml", include_str!("data/frameworks.toml")),
    ("assertions.toml", include_str!("data/assertions.toml")),
    ("harnesses.toml", include_str!("data/harnesses.toml")),
    ("mocks.toml", include_str!("data/mocks.toml")),
    ("spring.toml", include_str!("data/spring.toml")),
    ("applications.toml", include_str!("data/applications.toml")),
    ("jdk-types.toml", include_str!("data/jdk-types.toml")),
    ("jdk.toml", include_str!("data/jdk.toml")),
];

#[derive(Debug, Default)]
pub struct Library {
    entries: Vec<Entry>,
    /// How many of the entries are built in.
    built_in: usize,
    by_name: FxHashMap<String, Vec<usize>>,
    by_pattern: Vec<(String, usize)>,
    marks: FxHashMap<String, Vec<Mark>>,
    /// What `best_method` has said, by owner and name. Working it out tries every pattern.
    answers: RwLock<FxHashMap<(Name, Name), Option<Ranked>>>,
}

/// Facts, after how specific their pattern is, whether their owner is named exactly, and their entry.
type Ranked = ((usize, bool, usize), MethodFacts);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MethodFacts {
    pub role: Role,
    pub message: Message,
    /// The type whose facts hold for a call on the result.
    pub returns: Option<Name>,
}

/// One fact, flattened for the agent. `*` in `owner` and `method` stands for any text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row<'a> {
    pub owner: &'a str,
    pub method: &'a str,
    pub role: Role,
    pub message: Message,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u32,
    #[serde(default)]
    types: Vec<Entry>,
    #[serde(default)]
    annotations: BTreeMap<Mark, Vec<String>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    names: Vec<String>,
    kind: Option<Kind>,
    /// Every direct supertype. Without it, the type's supertypes are unknown.
    extends: Option<Vec<String>>,
    returns: Option<String>,
    message: Message,
    methods: BTreeMap<Role, Vec<String>>,
    /// The methods that return each type, which settles overloads.
    results: BTreeMap<String, Vec<String>>,
}

impl Library {
    pub fn new(settings: &Settings) -> Result<Self> {
        let mut library = Self::default();
        for (path, text) in BUILT_IN {
            library.add_file(path, text)?;
        }
        library.built_in = library.entries.len();
        for file in &settings.libraries {
            library.add_file(&file.path, &file.text)?;
        }
        for assertion in &settings.assertions {
            let (owner, method) = assertion.split_once('#').unwrap_or(("*", assertion));
            let methods = BTreeMap::from([(Role::Assert, vec![method.to_owned()])]);
            library.add(Entry { names: vec![owner.replace('$', ".")], methods, ..Entry::default() });
        }
        Ok(library)
    }

    /// The most specific pattern wins, and then the latest file.
    pub fn method(&self, owner: &str, name: &str) -> Option<MethodFacts> {
        self.best_method(owner, name).map(|(_, facts)| facts)
    }

    /// Whether a pattern narrower than `*` names the method, so that a wildcard import can be said to supply it.
    pub fn declares(&self, owner: &str, name: &str) -> bool {
        self.best_method(owner, name).is_some_and(|((specificity, ..), _)| specificity > 0)
    }

    /// Whether the data names this type, and not only its package.
    pub fn knows(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
            || self.marks.contains_key(name)
            || self
                .by_pattern
                .iter()
                .any(|(pattern, _)| !pattern.ends_with('*') && !pattern.starts_with('*') && matches(pattern, name))
    }

    pub fn kind(&self, name: &str) -> Option<Kind> {
        self.by_name.get(name)?.iter().rev().find_map(|&index| self.entries[index].kind)
    }

    pub fn supertypes(&self, name: &str) -> Option<&[String]> {
        self.by_name.get(name)?.iter().rev().find_map(|&index| self.entries[index].extends.as_deref())
    }

    /// The name of a method's result type, or `this` for its owner.
    pub fn result(&self, owner: &str, name: &str) -> Option<&str> {
        let mut results = self.by_name.get(owner)?.iter().rev().flat_map(|&index| &self.entries[index].results);
        results.find(|(_, methods)| methods.iter().any(|method| matches(method, name))).map(|(ty, _)| ty.as_str())
    }

    /// What a team's settings or files say of a method that the project itself declares.
    pub fn own_method(&self, name: &str, owner: impl FnOnce() -> String) -> Option<MethodFacts> {
        let mut patterns = self.entries[self.built_in..].iter().flat_map(Entry::patterns);
        patterns.find(|(_, pattern)| matches(pattern, name))?;
        self.best_method(&owner(), name).filter(|((.., index), _)| *index >= self.built_in).map(|(_, facts)| facts)
    }

    pub fn marks(&self, annotation: &str) -> &[Mark] {
        self.marks.get(annotation).map_or(&[], Vec::as_slice)
    }

    pub fn types_of_kind(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let entries = self.entries.iter().filter(move |entry| entry.kind == Some(kind));
        entries.flat_map(|entry| &entry.names).map(String::as_str)
    }

    pub fn annotations_with(&self, mark: Mark) -> impl Iterator<Item = &str> {
        self.marks.iter().filter(move |(_, marks)| marks.contains(&mark)).map(|(name, _)| name.as_str())
    }

    /// Every method fact, earliest file first. Owners are source names: a nested type follows a dot.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.entries.iter().flat_map(|entry| {
            entry.names.iter().flat_map(move |owner| {
                entry.patterns().map(move |(role, method)| Row { owner, method, role, message: entry.message })
            })
        })
    }

    fn best_method(&self, owner: &str, name: &str) -> Option<Ranked> {
        let key = (Name::from(owner), Name::from(name));
        let known = self.answers.read().unwrap_or_else(PoisonError::into_inner).get(&key).copied();
        known.unwrap_or_else(|| {
            let found = self.search(owner, name);
            *self.answers.write().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert(found)
        })
    }

    fn search(&self, owner: &str, name: &str) -> Option<Ranked> {
        let named = self.by_name.get(owner).into_iter().flatten().map(|&index| (index, true));
        let matched = self.by_pattern.iter().filter(|(pattern, _)| matches(pattern, owner));
        let (rank, role) = named
            .chain(matched.map(|&(_, index)| (index, false)))
            .flat_map(|(index, exact)| {
                let fitting = self.entries[index].patterns().filter(|(_, pattern)| {
                    matches(pattern, name) && (owner != UNDESCRIBED || ends_a_word(pattern, name))
                });
                fitting.map(move |(role, pattern)| ((specificity(pattern), exact, index), role))
            })
            .max()?;
        let entry = &self.entries[rank.2];
        Some((rank, MethodFacts { role, message: entry.message, returns: entry.returns.as_deref().map(Name::from) }))
    }

    fn add_file(&mut self, path: &str, text: &str) -> Result<()> {
        let file: File = toml::from_str(text).map_err(|cause| {
            // The file's own text stays out of the message, which may end up in a public log.
            let line = text[..cause.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
            Error::new(format!("cannot read the library file {path}, line {line}: {}", cause.message().trim_end()))
                .with_help("docs/library.md lists its keys and roles")
        })?;
        if file.version != VERSION {
            let problem = format!("{path} has version {}, and this release reads version {VERSION}", file.version);
            return Err(Error::new(problem).with_help("upgrade assertgap"));
        }
        file.types.into_iter().for_each(|entry| self.add(entry));
        for (mark, names) in file.annotations {
            names.into_iter().for_each(|name| self.marks.entry(name).or_default().push(mark));
        }
        Ok(())
    }

    fn add(&mut self, entry: Entry) {
        let index = self.entries.len();
        for name in &entry.names {
            if name.contains('*') {
                self.by_pattern.push((name.clone(), index));
            } else {
                self.by_name.entry(name.clone()).or_default().push(index);
            }
        }
        self.entries.push(entry);
    }
}

impl Entry {
    fn patterns(&self) -> impl Iterator<Item = (Role, &str)> {
        self.methods.iter().flat_map(|(&role, names)| names.iter().map(move |name| (role, name.as_str())))
    }
}

/// Whether the verb of a pattern such as `expect*` is a whole word of the name: of `expectsOne`, and not of `expected`.
fn ends_a_word(pattern: &str, name: &str) -> bool {
    let rest = name.strip_prefix(pattern.trim_end_matches('*')).unwrap_or_default();
    !rest.strip_prefix('s').unwrap_or(rest).starts_with(char::is_lowercase)
}

fn specificity(pattern: &str) -> usize {
    if pattern.contains('*') { pattern.len() - 1 } else { usize::MAX }
}

/// `*` stands for any text.
fn matches(pattern: &str, text: &str) -> bool {
    let common = pattern.bytes().zip(text.bytes()).take_while(|(wanted, got)| wanted == got && *wanted != b'*').count();
    match pattern.as_bytes().get(common) {
        None => common == text.len(),
        Some(b'*') => {
            let rest = &pattern[common + 1..];
            rest.is_empty() || (common..=text.len()).any(|at| text.get(at..).is_some_and(|tail| matches(rest, tail)))
        }
        Some(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::LibraryFile;

    fn with_file(text: &str) -> Result<Library> {
        let libraries = vec![LibraryFile { path: "team.toml".into(), text: text.into() }];
        Library::new(&Settings { libraries, ..Settings::default() })
    }

    #[test]
    fn the_narrowest_pattern_wins() {
        let library = Library::new(&Settings::default()).unwrap();
        let role = |name| library.method("org.assertj.core.api.AbstractListAssert", name).unwrap().role;
        assert_eq!(role("hasAnythingNew"), Role::Assert);
        assert_eq!(role("usingComparator"), Role::Configure);
        assert_eq!(role("usingRecursiveComparison"), Role::CompareFields);
    }

    #[test]
    fn an_unknown_library_asserts_only_by_a_whole_verb() {
        let library = Library::new(&Settings::default()).unwrap();
        let asserts = |name| library.method(UNDESCRIBED, name).is_some();
        assert_eq!(
            ["expect", "expectsOne", "checkAll", "expected", "checksum"].map(asserts),
            [true, true, true, false, false]
        );
    }

    #[test]
    fn a_team_file_overrides_a_built_in_fact() {
        let text = "version = 1\n[[types]]\nnames = ['org.junit.Assert']\nmethods.ignore = ['assertTrue']";
        assert_eq!(with_file(text).unwrap().method("org.junit.Assert", "assertTrue").unwrap().role, Role::Ignore);
    }

    #[test]
    fn a_misspelt_role_and_a_newer_version_are_named() {
        let misspelt = with_file("version = 1\n[[types]]\nmethods.asert = []").unwrap_err();
        assert!(misspelt.message.contains("team.toml") && misspelt.message.contains("asert"), "{misspelt}");
        assert!(!with_file("token: secret").unwrap_err().message.contains("secret"));
        assert!(with_file("version = 2").unwrap_err().message.contains("version 2"));
    }

    #[test]
    fn a_star_matches_anywhere() {
        assert!(matches("a.*Assert", "a.b.ListAssert") && matches("*", "") && matches("é*ü*", "éaüb"));
        assert!(!matches("a.*Assert", "a.Assertions") && !matches("ab", "abc") && !matches("abc", "ab"));
    }
}
