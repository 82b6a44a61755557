//! Drafts of test files, in which each experiment is two more copies of its test.
//!
//! The agent suppresses the gap's statement during one copy and not the other, so one build can try every gap.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::Edit;
use super::file::TestFile;
use super::gap::{Gap, Site, Test};
use super::imports::Imports;
use crate::syntax::outline::Span;

/// Stands for the name of the copy, in the labels of an experiment's code.
pub const COPY: &str = "«copy»";

/// In the name of every copy.
pub const COPY_MARK: &str = "_assertgap";

/// Opens a line that names one variable, which an experiment can do without if the compiler refuses it.
pub const OPTIONAL: &str = "/* optional */";

pub struct Experiment<'a> {
    pub gap: &'a Gap<'a>,
    pub site: &'a Site<'a>,
    /// Lines, with names still marked, and the statement that they follow. Each records under `COPY/its index`.
    pub insertions: Vec<(Span, Vec<String>)>,
}

pub struct Draft {
    pub bytes: Vec<u8>,
    /// The lines of each experiment, by its number.
    pub extents: Vec<(usize, RangeInclusive<u32>)>,
}

/// The names of an experiment's two copies: the intact one, and the one that meets the fault.
pub fn copy_names(test: &Test, number: usize) -> [String; 2] {
    ["intact", "faulty"].map(|twin| format!("{}{COPY_MARK}{number}{twin}", test.file.slice(&test.method.name)))
}

pub fn draft(file: &TestFile, experiments: &[(usize, &Experiment)], refused: &BTreeSet<String>) -> Draft {
    let mut imports = Imports::new(file);
    let mut edits: Vec<Edit<Vec<u8>>> = Vec::new();
    for &(number, experiment) in experiments {
        let test = &experiment.site.test;
        let copies = copy_names(test, number).map(|name| copy(experiment, &name, refused, &mut imports));
        let end = test.method.span.end;
        edits.push(Edit { span: end..end, text: [&b"\n"[..], &copies[0], b"\n", &copies[1]].concat() });
    }
    edits.extend(imports.edits().into_iter().map(|edit| Edit { span: edit.span, text: edit.text.into_bytes() }));
    let (bytes, lines) = file.edited(&edits);
    Draft { bytes, extents: experiments.iter().map(|&(number, _)| number).zip(lines).collect() }
}

fn copy(experiment: &Experiment, name: &str, refused: &BTreeSet<String>, imports: &mut Imports) -> Vec<u8> {
    let Test { file, method, .. } = experiment.site.test;
    let mut edits = vec![Edit { span: method.name.clone(), text: name.to_owned() }];
    for annotation in &method.annotations {
        let text = match file.slice(annotation).trim_end_matches("()") {
            "@Override" => String::new(),
            // Bare, this names the provider after the test.
            bare if bare.ends_with("MethodSource") || bare.ends_with("FieldSource") => {
                format!("{bare}({})", java_string(file.slice(&method.name)))
            }
            _ => continue,
        };
        edits.push(Edit { span: annotation.clone(), text });
    }
    let label = java_string(name);
    for (statement, lines) in &experiment.insertions {
        let kept = lines.iter().filter(|line| !refused.contains(*line));
        let code: String =
            kept.map(|line| format!("\n{}", imports.spell(&line.replace(COPY, label.trim_matches('"'))))).collect();
        edits.push(Edit { span: statement.end..statement.end, text: code + "\n" });
    }
    file.excerpt(&method.span, &edits).0
}

/// In ASCII, so that it means the same whichever encoding the compiler assumes.
pub fn java_string(text: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\')) => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", text.encode_utf16().map(escape).collect::<String>())
}
