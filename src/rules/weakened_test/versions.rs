//! The methods of the changed test files on each side of a change, and which became which.

use similar::{Algorithm, capture_diff_slices, diff_ratio};

use crate::flow::{self, Claim, Strength};
use crate::library::{Mark, Role as Does};
use crate::project::{Change, Role, lexer};
use crate::resolve::{ClassId, MethodId, Place, Program};
use crate::rules::{Analysis, Case, Location};
use crate::syntax::{Code, Literal, MethodKind, Name, Span};

/// The share of its tokens that a renamed method must have in common with its earlier version.
const MIN_LIKENESS: f32 = 0.7;
/// The same, for one that stands where the earlier one stood, or keeps its name in another file.
const MIN_LIKENESS_IN_PLACE: f32 = 0.4;

/// The annotations whose values are the rows of a parameterized test.
const ROW_SOURCES: [&str; 2] = ["CsvSource", "ValueSource"];

/// Tells whether an old method became a new one.
type Sign<'f> = &'f dyn Fn(&Version, &Version) -> bool;

pub struct Side<'s> {
    analysis: &'s Analysis<'s>,
    pub versions: Vec<Version<'s>>,
    pub changes_foreign_tests: bool,
}

pub struct Version<'s> {
    pub method: MethodId,
    pub name: &'s str,
    /// The id of a test that it is, or nothing for a helper.
    pub test: &'s str,
    pub runs: bool,
    /// It has an assumption that cannot hold.
    pub aborts: bool,
    pub has_rows: bool,
    pub rows: Vec<&'s str>,
    pub claims: Vec<Claim>,
    /// The tokens after its name.
    pub code: Vec<&'s str>,
}

impl<'s> Side<'s> {
    /// Leaves out a file that the other side cannot read, as nobody knows what that holds.
    pub fn of(analysis: &'s Analysis<'s>, other: &Analysis, change: &Change) -> Self {
        let program = analysis.program();
        let is_skipped = |path: &str| {
            other.program().project.skipped.iter().chain(&other.program().skipped).any(|it| it.path == path)
        };
        let files =
            change.paths().filter(|path| !is_skipped(new_path(path, change))).filter_map(|path| program.file(path));
        let classes =
            files.filter(|&file| program[file].source.role == Role::Test).flat_map(|file| &program[file].classes);
        let methods = classes.flat_map(|&class| &program[class].methods).copied();
        let is_written =
            |&method: &MethodId| program[method].decl.kind == MethodKind::Method && !program[method].decl.is_generated;
        let cases: Vec<&Case> =
            analysis.cases.iter().filter(|case| change.touches(path(program, case.test.method))).collect();
        Self {
            analysis,
            versions: methods.filter(is_written).map(|method| Version::of(program, method, &cases)).collect(),
            changes_foreign_tests: analysis
                .program()
                .project
                .foreign_tests
                .iter()
                .any(|test| change.touches(&test.path)),
        }
    }

    pub fn program(&self) -> &'s Program<'s> {
        self.analysis.program()
    }

    pub fn cases(&self) -> impl Iterator<Item = &'s Case> {
        self.analysis.cases.iter()
    }

    pub fn path(&self, version: &Version) -> &'s str {
        path(self.program(), version.method)
    }

    pub fn code(&self, version: &Version, claim: &Claim) -> &'s str {
        let decl = &self.program()[version.method].decl;
        let span = if claim.span == decl.name_span { Span { end: claim.span.start, ..decl.span } } else { claim.span };
        let code = self.program().text(self.program().place_in(version.method, span));
        if span == claim.span { code } else { code.lines().find(|line| line.contains(&claim.expected)).unwrap_or(code) }
    }

    pub fn name(&self, version: &Version) -> Location {
        self.location(version, self.program()[version.method].decl.name_span)
    }

    pub fn location(&self, version: &Version, span: Span) -> Location {
        self.locate(self.program().place_in(version.method, span))
    }

    /// The members and types that a method names, and its texts.
    pub fn words(&self, version: &Version) -> Vec<String> {
        let program = self.program();
        let (decl, resolved) = (&program[version.method].decl, program.resolved(version.method));
        let own = decl.numbered_nodes().filter_map(|(id, node)| match node.code {
            Code::Call { name, .. } | Code::New { ty: name, .. } => {
                resolved.callee(id)?.class.map(|_| name.to_string())
            }
            _ => None,
        });
        own.chain(version.claims.iter().flat_map(|claim| claim.words.clone())).collect()
    }

    pub fn is_called(&self, version: &Version) -> bool {
        let source = self.program()[self.program().place_in(version.method, Span::default()).file].source;
        lexer::code(&source.text).filter(|token| token.text == version.name).count() > 1
    }

    /// The name of the class that held a method of the other side, or else of the first class in its file.
    pub fn class_like(&self, other: &Side, version: &Version, path: &str) -> Option<Location> {
        let (program, name) = (self.program(), other.class_name(version));
        let file = program.file(path)?;
        let classes = &program[file].classes;
        let &class = classes.iter().find(|&&class| program[class].decl.name == name).or(classes.first())?;
        Some(self.locate(Place { file, span: program[class].decl.name_span }))
    }

    /// The class or method whose mark keeps a test from running.
    pub fn switch_of(&self, case: &Case) -> (Name, Location) {
        let program = self.program();
        let is_marked = |&class: &ClassId| program.has_mark(class, &program[class].decl.modifiers, Mark::Disabled);
        let (name, class, span) = match program.enclosing(case.class).find(is_marked) {
            Some(class) => (program[class].decl.name, class, program[class].decl.name_span),
            None => {
                let method = &program[case.test.method];
                (method.decl.name, method.class, method.decl.name_span)
            }
        };
        (name, self.locate(Place { file: program[class].file, span }))
    }

    fn class_name(&self, version: &Version) -> Name {
        self.program()[self.program()[version.method].class].decl.name
    }

    fn locate(&self, place: Place) -> Location {
        let program = self.program();
        Location { path: program[place.file].source.path.clone(), line: program.line(place), span: place.span.range() }
    }
}

impl<'s> Version<'s> {
    /// The call is still there, so the loss is the helper's own.
    pub fn calls_an_emptied_helper(&self, lost: &Claim) -> bool {
        let helper = lost.subject.strip_suffix("()").filter(|_| lost.strength == Strength::Opaque);
        helper.is_some_and(|helper| self.code.contains(&helper))
            && self.claims.iter().all(|it| it.subject != lost.subject)
    }

    fn of(program: &'s Program<'s>, method: MethodId, cases: &[&'s Case]) -> Self {
        let (decl, resolved) = (&program[method].decl, program.resolved(method));
        let mut cases = cases.iter().filter(|case| case.test.method == method);
        let sources =
            decl.modifiers.annotations.iter().filter(|it| ROW_SOURCES.iter().any(|name| it.name.ends_with(name)));
        let is_row = |key: &Name| key == "value" || key.ends_with('s') && !key.ends_with("Values");
        let aborts = decl.numbered_nodes().any(|(id, node)| match &node.code {
            Code::Call { name, arguments, .. } if resolved.callee(id).and_then(|it| it.role()) == Some(Does::Assume) => {
                let fails = |&argument| matches!(decl.node(argument).code, Code::Literal(Literal::Bool(value)) if value == name.ends_with("False"));
                arguments.iter().any(fails)
            }
            _ => false,
        });
        let code = program.text(program.place_in(method, Span { start: decl.name_span.end, ..decl.span }));
        Self {
            method,
            name: decl.name.as_str(),
            test: cases.clone().next().map_or("", |case| &case.test.id),
            has_rows: decl.arity > 0 && cases.clone().next().is_some(),
            runs: cases.any(|case| !case.test.is_disabled),
            aborts,
            rows: sources
                .flat_map(|it| &it.arguments)
                .filter(|(key, _)| is_row(key))
                .map(|(_, row)| row.as_str())
                .collect(),
            claims: flow::claims(program, method),
            code: lexer::code(code).map(|token| token.text).collect(),
        }
    }
}

/// Each old method with what it became: its namesake in its class, or else the new method that is most like it.
pub fn pair<'s>(
    old: &'s Side<'s>,
    new: &'s Side<'s>,
    change: &Change,
) -> Vec<(&'s Version<'s>, Option<&'s Version<'s>>)> {
    let is_in_same_file = |one: &Version, other: &Version| new_path(old.path(one), change) == new.path(other);
    let is_namesake = |one: &Version, other: &Version| one.name == other.name && is_in_same_file(one, other);
    let is_in_same_class =
        |one: &Version, other: &Version| is_namesake(one, other) && old.class_name(one) == new.class_name(other);
    let sure_signs: [Sign; 4] = [
        &|one, other| is_in_same_class(one, other) && one.code == other.code,
        &|one, other| one.code == other.code && (one.name == other.name || is_in_same_file(one, other)),
        &is_in_same_class,
        &is_namesake,
    ];
    let mut free: Vec<&Version> = new.versions.iter().collect();
    let mut pairs: Vec<(&Version, Option<&Version>)> = old.versions.iter().map(|version| (version, None)).collect();
    for is_sign in sure_signs {
        for (version, heir) in pairs.iter_mut().filter(|(_, heir)| heir.is_none()) {
            *heir = free.iter().position(|other| is_sign(version, other)).map(|index| free.remove(index));
        }
    }
    let mut previous: Option<&Version> = None;
    for (version, heir) in &mut pairs {
        if heir.is_none() && version.runs {
            let in_its_place = new.versions.iter().find(|it| previous.is_none_or(|last| it.method > last.method));
            let score = |other: &Version| {
                let is_expected =
                    other.name == version.name || in_its_place.is_some_and(|it| it.method == other.method);
                let least = if is_expected { MIN_LIKENESS_IN_PLACE } else { MIN_LIKENESS };
                let may_be = !other.test.is_empty() && (other.name == version.name || is_in_same_file(version, other));
                may_be.then(|| likeness(version, other)).filter(|&likeness| likeness >= least)
            };
            let scored = free.iter().enumerate().filter_map(|(index, other)| Some((index, score(other)?)));
            *heir = scored.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(index, _)| free.remove(index));
        }
        previous = heir.or(previous);
    }
    pairs
}

pub fn new_path<'p>(path: &'p str, change: &'p Change) -> &'p str {
    change.renames.iter().find(|(old, _)| old == path).map_or(path, |(_, new)| new)
}

fn likeness(one: &Version, other: &Version) -> f32 {
    diff_ratio(&capture_diff_slices(Algorithm::Myers, &one.code, &other.code), one.code.len(), other.code.len())
}

fn path<'p>(program: &Program<'p>, method: MethodId) -> &'p str {
    &program[program[program[method].class].file].source.path
}
