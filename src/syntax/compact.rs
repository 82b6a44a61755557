//! A file without its comments and layout. They are over half of most files, and tree-sitter pays for every byte.

use std::ops::Range;

use super::ir::Span;
use crate::project::lexer;

pub struct Compact {
    pub text: String,
    /// Where in the file each byte of the text is.
    origins: Vec<u32>,
}

impl Compact {
    pub fn of(file: &str) -> Self {
        let mut compact = Self { text: String::with_capacity(file.len()), origins: Vec::with_capacity(file.len()) };
        // Tokens that touch are copied together.
        let mut run = 0..0;
        for token in lexer::code(file) {
            if token.start > run.end {
                compact.copy(file, run.clone());
                if compact.text.bytes().next_back().is_some_and(|last| may_fuse(last, token.text.as_bytes()[0])) {
                    compact.text.push(' ');
                    compact.origins.push(run.end as u32);
                }
                run.start = token.start;
            }
            run.end = token.end();
        }
        compact.copy(file, run);
        compact
    }

    fn copy(&mut self, file: &str, part: Range<usize>) {
        self.origins.extend(part.start as u32..part.end as u32);
        self.text.push_str(&file[part]);
    }

    /// The part of the file that a part of the text came from.
    pub fn span(&self, range: Range<usize>) -> Span {
        let after = |end: usize| end.checked_sub(1).and_then(|last| self.origins.get(last)).map_or(0, |last| last + 1);
        let end = after(range.end);
        Span { start: if range.is_empty() { end } else { self.origins[range.start] }, end }
    }
}

/// Whether two tokens that end and start so could read as others without a space between them.
fn may_fuse(last: u8, first: u8) -> bool {
    let stands_alone = |byte: u8| matches!(byte, b'(' | b')' | b'{' | b'}' | b'[' | b']' | b';' | b',');
    let assigns = |one: u8, other: u8| one == b'=' && other.is_ascii_alphanumeric();
    !(stands_alone(last) || stands_alone(first) || assigns(last, first) || assigns(first, last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_literals_and_the_spaces_that_part_tokens() {
        let file = "/** é */ int/**/a = b - -c / 2; // no\r\n\tf( \"/* x */  y\" , '\"' ) ;";
        assert_eq!(Compact::of(file).text, "int a=b - -c / 2;f(\"/* x */  y\",'\"');");
    }

    #[test]
    fn spans_lead_back_to_the_file() {
        let file = "/* é */ f( a /* b */ ) ;";
        let compact = Compact::of(file);
        assert_eq!(&file[compact.span(0..4).range()], "f( a /* b */ )");
        assert_eq!(compact.span(4..4), Span { start: 23, end: 23 });
    }
}
