//! A change to one test, and the edits that make several changes to a file at once.

use super::file::TestFile;
use super::gap::Test;
use super::imports::Imports;
use super::{Edit, Fix, Problem};
use crate::syntax::outline::Span;

pub const CAPTOR: &str = "«captor»";

pub struct Change<'a> {
    pub problem: Problem,
    pub test: Test<'a>,
    /// A statement of the test.
    pub statement: Span,
    pub kind: ChangeKind,
}

#[derive(PartialEq, Eq)]
pub enum ChangeKind {
    /// Statements, with their names still marked, to follow the statement. All but the last prepare for the last.
    Append(Vec<String>),
    /// Edits inside the statement.
    Amend(Vec<Edit>),
}

impl Change<'_> {
    pub fn fix(&self) -> Fix {
        let (file, edits) = (self.test.file, edits(self.test.file, &[self]).0);
        let code = match &self.kind {
            ChangeKind::Append(statements) => {
                let mut imports = Imports::new(file);
                let captor = captor_name(file, statements, &[]);
                statements.iter().map(|statement| imports.spell(&statement.replace(CAPTOR, &captor))).collect()
            }
            ChangeKind::Amend(edits) => {
                vec![String::from_utf8_lossy(&file.excerpt(&self.statement, edits).0).into_owned()]
            }
        };
        let (test, path, line) = (self.test.ids[0].to_owned(), file.path.to_owned(), file.line_at(self.statement.end));
        Fix { problem: self.problem.clone(), test, path, line, code, edits }
    }
}

/// The edits, and for each the index of the change that made it; imports come last, and belong to none.
/// Changes that ask for the same assertion, or the same captor, get it once.
pub fn edits(file: &TestFile, changes: &[&Change]) -> (Vec<Edit>, Vec<usize>) {
    let (mut edits, mut makers, mut imports) = (Vec::new(), Vec::new(), Imports::new(file));
    let mut captors: Vec<(&Change, &[String], String)> = Vec::new();
    for (index, &change) in changes.iter().enumerate() {
        if changes[..index].iter().any(|earlier| earlier.statement == change.statement && earlier.kind == change.kind) {
            continue;
        }
        match &change.kind {
            ChangeKind::Amend(own) => edits.extend_from_slice(own),
            ChangeKind::Append(statements) => {
                let (preamble, assertion) = statements.split_at(statements.len() - 1);
                let shared = captors
                    .iter()
                    .find(|(other, theirs, _)| other.statement == change.statement && *theirs == preamble);
                let (captor, statements) = match shared {
                    Some((_, _, captor)) => (captor.clone(), assertion),
                    None => {
                        let neighbours =
                            captors.iter().filter(|(other, ..)| other.test.method.span == change.test.method.span);
                        let captor =
                            captor_name(file, statements, &neighbours.map(|it| it.2.as_str()).collect::<Vec<_>>());
                        captors.push((change, preamble, captor.clone()));
                        (captor, &statements[..])
                    }
                };
                let lines: Vec<_> = statements.iter().map(|it| imports.spell(&it.replace(CAPTOR, &captor))).collect();
                edits.push(file.insert_after(&change.statement, &lines));
            }
        }
        makers.resize(edits.len(), index);
    }
    edits.extend(imports.edits());
    (edits, makers)
}

/// After the captured type, as in `orderCaptor`. Empty if the statements declare no captor.
pub fn captor_name(file: &TestFile, statements: &[String], taken: &[&str]) -> String {
    let Some((declared_type, _)) = statements[0].split_once(&format!("> {CAPTOR}")) else { return String::new() };
    let class =
        declared_type.rsplit(|it: char| !it.is_alphanumeric()).find(|word| !word.is_empty()).unwrap_or_default();
    let mut letters = class.chars();
    let stem: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
    let name = |number: u32| if number == 1 { format!("{stem}Captor") } else { format!("{stem}Captor{number}") };
    (1..).map(name).find(|name| !file.mentions(name) && !taken.contains(&name.as_str())).unwrap_or_default()
}
