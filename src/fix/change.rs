//! A change to one test, and the edits that make several changes to a file at once.

use super::claim::{CAPTOR, RESULT};
use super::file::TestFile;
use super::imports::Imports;
use super::place::Kept;
use super::test::Test;
use super::{Edit, Fix, Problem};
use crate::syntax::outline::Span;

pub struct Change<'a> {
    /// What it mends; never empty.
    pub problems: Vec<Problem>,
    pub test: &'a Test<'a>,
    /// The one of the test's ids in which it was proved.
    pub id: &'a str,
    /// A statement of the test.
    pub statement: Span,
    pub kind: ChangeKind,
}

#[derive(PartialEq, Eq)]
pub enum ChangeKind {
    Append {
        /// To follow the statement, with their names still marked. All but the last prepare for the last.
        statements: Vec<String>,
        /// The result that they are about, and its type, which is empty if the test cannot spell it.
        kept: Option<(Kept, String)>,
    },
    /// Edits inside the statement.
    Amend(Vec<Edit>),
}

#[derive(Default)]
pub struct Written {
    pub edits: Vec<Edit>,
    /// For each edit, the index of the change that made it. Imports come last, and belong to none.
    pub makers: Vec<usize>,
    /// For each change, the statements that it adds or alters, and those of other changes that it needs.
    pub code: Vec<Vec<String>>,
}

struct Writer<'a> {
    file: &'a TestFile<'a>,
    imports: Imports<'a>,
    variables: Vec<Variable<'a>>,
}

/// A captor or a kept result, which the later changes at its statement share.
struct Variable<'a> {
    change: &'a Change<'a>,
    name: String,
    code: Vec<String>,
}

/// One for each problem. Each has the edits that it needs if it is applied alone, and its code as it is written here.
pub fn fixes(changes: &[Change]) -> Vec<Fix> {
    let mut sorted: Vec<&Change> = changes.iter().collect();
    sorted.sort_by_key(|change| change.test.file.path);
    let mut fixes = Vec::new();
    for in_file in sorted.chunk_by(|a, b| a.test.file.path == b.test.file.path) {
        let file = in_file[0].test.file;
        for (change, code) in in_file.iter().zip(write(file, in_file).code) {
            let (edits, line) = (write(file, &[change]).edits, file.line_at(change.statement.end));
            let fix = |problem: &Problem| {
                let (test, path) = (change.id.to_owned(), file.path.to_owned());
                Fix { problem: problem.clone(), test, path, line, code: code.clone(), edits: edits.clone() }
            };
            fixes.extend(change.problems.iter().map(fix));
        }
    }
    fixes
}

/// Changes that ask for the same assertion, or the same variable, get it once.
pub fn write<'a>(file: &'a TestFile<'a>, changes: &[&'a Change<'a>]) -> Written {
    let (mut written, mut writer) =
        (Written::default(), Writer { file, imports: Imports::new(file), variables: Vec::new() });
    for (index, &change) in changes.iter().enumerate() {
        let neighbours = || changes.iter().enumerate().filter(|(_, other)| other.statement == change.statement);
        let (edits, code) =
            match (neighbours().find(|(at, other)| *at < index && other.kind == change.kind), &change.kind) {
                (Some((earlier, _)), _) => (Vec::new(), written.code[earlier].clone()),
                (None, ChangeKind::Amend(edits)) => (edits.clone(), vec![writer.altered(change, edits)]),
                (None, ChangeKind::Append { statements, kept: Some((kept, _)) })
                    if kept.is_dropped && neighbours().filter(|(_, other)| other.kept().is_some()).count() == 1 =>
                {
                    writer.wrap(change, kept, &statements[0])
                }
                (None, ChangeKind::Append { statements, .. }) => writer.append(change, statements),
            };
        written.edits.extend(edits);
        written.makers.resize(written.edits.len(), index);
        written.code.push(code);
    }
    written.edits.extend(writer.imports.edits());
    written
}

impl Change<'_> {
    fn kept(&self) -> Option<&(Kept, String)> {
        if let ChangeKind::Append { kept, .. } = &self.kind { kept.as_ref() } else { None }
    }

    fn preamble(&self) -> &[String] {
        if let ChangeKind::Append { statements, .. } = &self.kind { &statements[..statements.len() - 1] } else { &[] }
    }
}

impl<'a> Writer<'a> {
    /// Turns a call whose result is dropped into an assertion.
    fn wrap(&mut self, change: &Change, kept: &Kept, assertion: &str) -> (Vec<Edit>, Vec<String>) {
        let (before, after) = assertion.split_once(RESULT).unwrap_or_default();
        let edits = vec![
            Edit { span: kept.call.start..kept.call.start, text: self.imports.spell(before) },
            Edit { span: kept.call.end..change.statement.end, text: self.imports.spell(after) },
        ];
        let code = vec![self.altered(change, &edits)];
        (edits, code)
    }

    fn append(&mut self, change: &'a Change<'a>, statements: &[String]) -> (Vec<Edit>, Vec<String>) {
        let shares = |it: &Variable| {
            it.change.statement == change.statement
                && (it.change.kept(), it.change.preamble()) == (change.kept(), change.preamble())
        };
        let mut edits = Vec::new();
        let index = self.variables.iter().position(shares).unwrap_or_else(|| {
            let variable = self.declare(change, &mut edits);
            self.variables.push(variable);
            self.variables.len() - 1
        });
        let Variable { name, code, .. } = &self.variables[index];
        let assertion =
            self.imports.spell(&statements[statements.len() - 1].replace(CAPTOR, name).replace(RESULT, name));
        edits.push(self.file.insert_after(&change.statement, &[&assertion]));
        (edits, code.iter().cloned().chain([assertion]).collect())
    }

    /// It has no name and no code if the change needs no variable.
    fn declare(&mut self, change: &'a Change<'a>, edits: &mut Vec<Edit>) -> Variable<'a> {
        let Some((kept, type_name)) = change.kept() else {
            let captured = change.preamble().first().and_then(|it| it.split_once(&format!("> {CAPTOR}")));
            let name = captured.map(|it| self.new_name(change, &(stem(it.0) + "Captor"))).unwrap_or_default();
            let code: Vec<_> =
                change.preamble().iter().map(|it| self.imports.spell(&it.replace(CAPTOR, &name))).collect();
            edits.extend((!code.is_empty()).then(|| self.file.insert_after(&change.statement, &code)));
            return Variable { change, name, code };
        };
        let is_telling = type_name.ends_with('»') && !type_name.starts_with("«java.");
        let name = self.new_name(change, &if is_telling { stem(type_name) } else { "result".to_owned() });
        let (head, start) = (format!("{} {name} = ", self.imports.spell(type_name)), change.statement.start);
        let code = if kept.is_dropped {
            edits.push(Edit { span: start..start, text: head });
            vec![self.altered(change, edits)]
        } else {
            let (declaration, usage) = (
                format!("{head}{};", self.file.slice(&kept.call)),
                Edit { span: kept.call.clone(), text: name.clone() },
            );
            let code = vec![declaration.clone(), self.altered(change, std::slice::from_ref(&usage))];
            edits.extend([Edit { span: start..start, text: declaration + &self.file.break_before(start) }, usage]);
            code
        };
        Variable { change, name, code }
    }

    fn new_name(&self, change: &Change, stem: &str) -> String {
        let method = change.test.method;
        let is_free = |name: &String| {
            let is_declared = |it: &Variable| it.change.test.number == change.test.number && it.name == *name;
            !self.file.mentions_in(&method.span, name)
                && !method.fields.contains(name)
                && !self.variables.iter().any(is_declared)
        };
        (1..)
            .map(|number| if number == 1 { stem.to_owned() } else { format!("{stem}{number}") })
            .find(is_free)
            .unwrap_or_default()
    }

    /// The statement with these edits, on one line.
    fn altered(&self, change: &Change, edits: &[Edit]) -> String {
        let bytes = self.file.excerpt(&change.statement, edits).0;
        String::from_utf8_lossy(&bytes).lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }
}

/// A variable's name for the last type in this code, as in `order`.
fn stem(type_name: &str) -> String {
    let class = type_name.rsplit(|it: char| !it.is_alphanumeric()).find(|word| !word.is_empty()).unwrap_or_default();
    let mut letters = class.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
