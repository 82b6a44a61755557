//! A file without its comments and layout. They are over half of most files, and tree-sitter pays for every byte.

use std::ops::Range;

use super::ir::Span;
use super::lexical::{comment_length, quoted_length};

pub struct Compact {
    pub text: String,
    /// Where in the file each byte of the text is.
    origins: Vec<u32>,
}

impl Compact {
    pub fn of(file: &str) -> Self {
        let mut compact = Self { text: String::with_capacity(file.len()), origins: Vec::with_capacity(file.len()) };
        let (bytes, mut at) = (file.as_bytes(), 0);
        loop {
            let start = at + layout_length(&bytes[at..]);
            let Some(&first) = bytes.get(start) else { return compact };
            if start > at && compact.text.as_bytes().last().is_some_and(|&last| may_fuse(last, first)) {
                compact.text.push(' ');
                compact.origins.push(at as u32);
            }
            at = start + code_length(&bytes[start..]);
            compact.text.push_str(&file[start..at]);
            compact.origins.extend(start as u32..at as u32);
        }
    }

    /// The part of the file that a part of the text came from.
    pub fn span(&self, range: Range<usize>) -> Span {
        let after = |end: usize| end.checked_sub(1).and_then(|last| self.origins.get(last)).map_or(0, |last| last + 1);
        let end = after(range.end);
        Span { start: if range.is_empty() { end } else { self.origins[range.start] }, end }
    }
}

/// The white space and comments that start the text.
fn layout_length(text: &[u8]) -> usize {
    let mut length = 0;
    loop {
        length += text[length..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        match comment_length(&text[length..]) {
            Some(comment) => length += comment,
            None => return length,
        }
    }
}

/// The code that starts the text, up to where layout may begin.
fn code_length(text: &[u8]) -> usize {
    match text {
        [b'"' | b'\'', ..] => quoted_length(text),
        // A comment that never ends, which the parser is to report.
        [b'/', b'*', ..] => text.len(),
        _ => 1 + text[1..].iter().take_while(|&&byte| byte > b' ' && !matches!(byte, b'/' | b'"' | b'\'')).count(),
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
