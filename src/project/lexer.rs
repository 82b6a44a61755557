//! Splits Java into words, literals, comments and marks, for all the code that reads it without parsing it.

use std::ops::Range;

use memchr::{memchr_iter, memchr2, memchr3, memmem};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A name, a keyword or a number.
    Word,
    /// A string, a text block or a character.
    Quoted,
    Comment,
    /// One character of punctuation, or all of a comment that never ends.
    Mark,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end()
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let (kind, length) = measure(&bytes[start..]);
        end = start + length;
        Some(Token { kind, text: &text[start..end], start })
    })
}

/// The tokens that are not comments.
pub fn code(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    tokens(text).filter(|token| token.kind != Kind::Comment)
}

fn measure(text: &[u8]) -> (Kind, usize) {
    match text {
        [first, ..] if is_in_word(*first) => (Kind::Word, text.iter().take_while(|&&byte| is_in_word(byte)).count()),
        [b'/', b'/', ..] => (Kind::Comment, memchr2(b'\n', b'\r', text).unwrap_or(text.len())),
        [b'/', b'*', ..] => match memchr_iter(b'/', text).find(|&at| at > 2 && text[at - 1] == b'*') {
            Some(last) => (Kind::Comment, last + 1),
            None => (Kind::Mark, text.len()),
        },
        [b'"', b'"', b'"', block @ ..] => (Kind::Quoted, text_block_length(block).unwrap_or(block.len()) + 3),
        [b'"' | b'\'', ..] => (Kind::Quoted, quoted_length(text)),
        _ => (Kind::Mark, 1),
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

/// From after the opening quotes to after the closing ones.
fn text_block_length(block: &[u8]) -> Option<usize> {
    let is_escaped = |at: usize| block[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
    let mut from = 0;
    loop {
        let at = from + memmem::find(&block[from..], b"\"\"\"")?;
        if !is_escaped(at) {
            return Some(at + 3);
        }
        from = at + 1;
    }
}

/// A literal that is not closed ends with its line.
fn quoted_length(text: &[u8]) -> usize {
    let mut length = 1;
    while let Some(step) = text.get(length..).and_then(|rest| memchr3(text[0], b'\\', b'\n', rest)) {
        length += step + 1;
        match text[length - 1] {
            b'\\' => length += 1,
            _ => return length,
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn texts(text: &str) -> Vec<&str> {
        tokens(text).map(|token| token.text).collect()
    }

    #[test]
    fn a_comment_ends_where_java_ends_it() {
        assert_eq!(texts("/*/ */ a / b // c\r\né"), ["/*/ */", "a", "/", "b", "// c", "é"]);
        assert_eq!(code("a /* b").map(|token| token.text).collect::<Vec<_>>(), ["a", "/* b"]);
    }

    #[test]
    fn a_literal_holds_no_comment_and_escaped_quotes_close_nothing() {
        for literal in [r#""a\"// b\\""#, r"'\''", "\"\"", "\"\"\"\n\\\"\"\" \\\\\"\"\"", "\"\"\"\na\\\"\"\"\""] {
            assert_eq!(texts(&format!("{literal} + \"c\"")), [literal, "+", "\"c\""]);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn any_text_is_split_without_loss(text in "(\"\"\"|[a-cé \n\r\"'\\\\/*(){};.]){0,60}") {
            let dense = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(dense(&texts(&text).concat()), dense(&text));
        }
    }
}
