//! Keeps out of the tests what may be a secret, and numbers that no reviewer could check.
//!
//! Text from outside the project can come from a file, a server or a process, and be cut or encoded on its way. So it is not looked for:
//! text is written only if it is made of words that the project holds already.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::claim::Claim;
use super::file::TestFile;
use crate::project::{Project, Role};
use crate::triage::tokens::{self, Kind, Token};

/// A number of up to this many digits, inside a text, is taken for a count or an amount.
const DIGITS: usize = 4;

/// Any other number that the test does not hold may have this many digits, leading and trailing zeros aside.
const SIGNIFICANT_DIGITS: usize = 4;
/// A reader can count this far. A greater length or size pins whatever happens to be there.
const COUNTABLE: f64 = 20.0;

/// The words of the project's code and resources, in lower case. Comments hold too much of the language to count.
pub struct Vocabulary(FxHashSet<String>);

impl Vocabulary {
    pub fn of(project: &Project) -> Self {
        let written = project.sources.par_iter().filter(|source| source.role != Role::Generated);
        let code = written.flat_map_iter(|source| tokens::code(&source.text).flat_map(|token| words(token.text)));
        Self(code.chain(project.resources().par_iter().flat_map_iter(|text| words(text))).collect())
    }

    /// The test's own literals may also be cut or joined, since code does that to its inputs.
    pub fn spells(&self, claim: &Claim, test: &TestFile) -> bool {
        let inputs =
            || test.inputs.get_or_init(|| literals(test.text).flat_map(|literal| words(literal.text)).collect());
        let is_known = |word: String| {
            self.0.contains(&word)
                || word.len() <= DIGITS && word.bytes().all(|letter| letter.is_ascii_digit())
                || is_made_of(&word, inputs())
        };
        let texts = claim.code().into_iter().flat_map(literals).filter(|literal| literal.kind == Kind::Quoted);
        texts.flat_map(|text| words(text.text)).all(is_known) && has_plain_numbers(claim, test)
    }
}

fn has_plain_numbers(claim: &Claim, test: &TestFile) -> bool {
    let observer = claim.actual.trim_end_matches("()").to_lowercase();
    let is_measure = ["length", "size", "hash", "hashcode", "capacity"].iter().any(|word| observer.ends_with(word));
    let is_plain = |number: &str| match number.trim_end_matches(['L', 'f']) {
        digits if is_measure => digits.parse().is_ok_and(|size: f64| size <= COUNTABLE),
        digits => digits.replace('.', "").trim_matches('0').len() <= SIGNIFICANT_DIGITS,
    };
    let code = claim.code()[if claim.code()[2].is_empty() { 1 } else { 2 }];
    let numbers = literals(code).filter(|literal| literal.kind != Kind::Quoted);
    numbers.map(|it| it.text).all(|number| is_plain(number) || test.mentions(number.trim_end_matches(['L', 'f'])))
}

/// Whether each literal is one digit, or stands in the test's file: then it can tell nothing about this machine.
pub fn quotes_only_the_test(claim: &Claim, test: &TestFile) -> bool {
    let is_harmless = |literal: Token| {
        literal.text.trim_end_matches(['L', 'f']).len() == 1 || literals(test.text).any(|own| own.text == literal.text)
    };
    claim.code().into_iter().flat_map(literals).all(is_harmless)
}

fn literals(code: &str) -> impl Iterator<Item = Token<'_>> {
    let is_number = |token: &Token| token.text.starts_with(|first: char| first.is_ascii_digit());
    tokens::code(code).filter(move |token| token.kind == Kind::Quoted || is_number(token))
}

/// The runs of ASCII letters and digits. Java's escapes part words, as the characters that they stand for do.
fn words(text: &str) -> Vec<String> {
    let parts = text.split("\\\\").flat_map(|part| part.split('\\').enumerate());
    let unescaped = parts.map(|(index, part)| match part.bytes().next() {
        Some(b'u') if index > 0 => part.get(5..).unwrap_or_default(),
        Some(b'n' | b'r' | b't') if index > 0 => &part[1..],
        _ => part,
    });
    let runs = unescaped.flat_map(|part| part.split(|letter: char| !letter.is_ascii_alphanumeric()));
    runs.filter(|run| !run.is_empty()).map(str::to_ascii_lowercase).collect()
}

/// Whether a word is part of one input, or several whole inputs joined.
fn is_made_of(word: &str, inputs: &BTreeSet<String>) -> bool {
    let mut ends = vec![0];
    for start in 0..word.len() {
        if ends.contains(&start) {
            let fitting = inputs.iter().filter(|input| word[start..].starts_with(*input));
            ends.extend(fitting.map(|input| start + input.len()));
        }
    }
    ends.contains(&word.len()) || inputs.iter().any(|input| input.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_spelled_from_the_project_s_words_or_the_test_s_inputs() {
        let text = r#"class T { void t() { f("Lovelace", "Ada", 12); } } // swordfish"#;
        let test = TestFile::new("T.java", text, text.into()).unwrap();
        let vocabulary = Vocabulary(["dear", "total"].map(str::to_owned).into_iter().collect());
        let claim = |expected: &str| Claim::decode(&["equals", "", "it.get()", expected, ""].join("\u{1f}")).unwrap();
        for known in [r#""Dear ADA,\ntotal: 1500""#, r#""AdaLovelace12""#, r#""Love\u00e9""#, "1500000L"] {
            assert!(vocabulary.spells(&claim(known), &test), "{known}");
        }
        for foreign in [r#""swordfish""#, r#""Dear c2VjcmV0""#, r#""ada-987654""#, r#""dear", "x\\ntotal""#] {
            assert!(!vocabulary.spells(&claim(foreign), &test), "{foreign}");
        }
        let measured = |actual, number| Claim::decode(&["equals", "", actual, number, ""].join("\u{1f}")).unwrap();
        let numbers = [("a.length()", "684"), ("a.size()", "3"), ("a.total()", "684"), ("a.total()", "0.30000004")];
        assert_eq!(numbers.map(|it| vocabulary.spells(&measured(it.0, it.1), &test)), [false, true, true, false]);
        let quoted = ["1L", "12", r#""Ada""#, "4711", r#""dear""#].map(|it| quotes_only_the_test(&claim(it), &test));
        assert_eq!(quoted, [true, true, true, false, false]);
    }
}
