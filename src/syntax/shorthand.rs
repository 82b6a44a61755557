//! The text that tree-sitter is given. It pays for every token and byte, so names are cut to one letter, and what
//! lowering never looks into becomes one token. Lowering reads the real text, where a token has all that was cut after it.

use std::ops::Range;

use super::lexical::quoted_length;
use crate::project::Header;

/// Longer type arguments are left as they are, which keeps the search for their end linear.
const MAX_TYPE_ARGUMENT_BYTES: usize = 200;

pub struct Shorthand {
    pub bytes: Vec<u8>,
    /// Where each byte, and the end, is in the real text.
    offsets: Vec<u32>,
}

impl Shorthand {
    /// Of a text without comments.
    pub fn of(text: &str) -> Self {
        let (header_end, text) = (Header::of(text).end, text.as_bytes());
        let mut short = Self { bytes: Vec::with_capacity(text.len() / 2), offsets: Vec::with_capacity(text.len() / 2) };
        let mut at = 0;
        while let Some(&first) = text.get(at) {
            at = match first {
                b'"' | b'\'' => short.add_quoted(text, at..(at + quoted_length(&text[at..]))),
                _ if is_in_word(first) => short.add_word(text, at, at < header_end),
                _ => short.add(&[first], at..at + 1),
            };
        }
        short.offsets.push(text.len() as u32);
        short
    }

    pub fn real_offset(&self, offset: usize) -> usize {
        self.offsets[offset] as usize
    }

    /// Spells a part of the text in no more bytes than it has, and gives its end.
    fn add(&mut self, spelling: &[u8], real: Range<usize>) -> usize {
        for (&byte, offset) in spelling.iter().zip(real.start as u32..) {
            self.bytes.push(byte);
            self.offsets.push(offset);
        }
        real.end
    }

    /// A string is three tokens or more, and a character is one.
    fn add_quoted(&mut self, text: &[u8], real: Range<usize>) -> usize {
        match &text[real.clone()] {
            [b'"', first, .., b'"'] if *first != b'"' => self.add(b"'x'", real),
            literal => self.add(literal, real),
        }
    }

    fn add_word(&mut self, text: &[u8], start: usize, is_in_header: bool) -> usize {
        let end = word_end(text, start);
        let (word, follows_bracket) = (&text[start..end], text[..start].ends_with(b")"));
        match word {
            _ if is_in_header && text.get(end) == Some(&b'.') => self.add(b"x", start..qualified_name_end(text, end)),
            b"throws" if follows_bracket => throws_clause_end(text, end).unwrap_or_else(|| self.add(word, start..end)),
            _ if is_modifier(word) => self.add(word, start..modifiers_end(text, end)),
            // No keyword has a capital letter.
            _ if !word[0].is_ascii_digit() && word.iter().any(u8::is_ascii_uppercase) => {
                self.add(b"x", start..type_arguments_end(text, start..end).unwrap_or(end))
            }
            _ => self.add(word, start..end),
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

fn word_end(text: &[u8], start: usize) -> usize {
    start + text[start..].iter().take_while(|&&byte| is_in_word(byte)).count()
}

fn qualified_name_end(text: &[u8], mut end: usize) -> usize {
    while matches!(text[end..], [b'.', next, ..] if is_in_word(next)) {
        end = word_end(text, end + 1);
    }
    end
}

fn is_modifier(word: &[u8]) -> bool {
    matches!(word, b"public" | b"protected" | b"private" | b"static" | b"final" | b"abstract")
}

fn modifiers_end(text: &[u8], mut end: usize) -> usize {
    while text.get(end) == Some(&b' ') && is_modifier(&text[end + 1..word_end(text, end + 1)]) {
        end = word_end(text, end + 1);
    }
    end
}

fn throws_clause_end(text: &[u8], start: usize) -> Option<usize> {
    let length = text[start..].iter().position(|&byte| !is_in_word(byte) && !matches!(byte, b' ' | b',' | b'.'))?;
    matches!(text[start + length], b'{' | b';').then_some(start + length)
}

/// The end of the `<…>` after a name such as `List`, unless that is being declared.
fn type_arguments_end(text: &[u8], name: Range<usize>) -> Option<usize> {
    let (before, word) = (&text[..name.start], &text[name.clone()]);
    let is_type = || word[0].is_ascii_uppercase() && word.iter().any(u8::is_ascii_lowercase);
    let is_declared = || [&b"class "[..], b"interface ", b"record ", b"@"].iter().any(|word| before.ends_with(word));
    if text.get(name.end) != Some(&b'<') || !is_type() || is_declared() {
        return None;
    }
    let mut depth = 0;
    for (at, &byte) in text.iter().enumerate().skip(name.end).take(MAX_TYPE_ARGUMENT_BYTES) {
        match byte {
            b'<' => depth += 1,
            b'>' if depth > 1 => depth -= 1,
            b'>' => return (!is_in_word(*text.get(at + 1)?)).then_some(at + 1),
            b' ' | b',' | b'.' | b'?' | b'[' | b']' => {}
            _ if is_in_word(byte) => {}
            _ => break,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn short(text: &str) -> String {
        String::from_utf8(Shorthand::of(text).bytes).unwrap()
    }

    #[test]
    fn spells_what_is_not_read_as_one_token() {
        assert_eq!(
            short(r#"import a.b.*;class D{public static Map<K,List<?>> getAll()throws E,F{f("é\"<",'"',"",1L);}}"#),
            r#"import x.*;class x{public x x(){f('x','"',"",1L);}}"#
        );
    }

    #[test]
    fn leaves_comparisons_declarations_and_text_blocks() {
        assert_eq!(short("f(MAX<a,b> c,Max<a && b> c);"), "f(x<a,b> c,x<a && b> c);");
        assert_eq!(short("class Box<t>{List<t>all;}"), "class x<t>{x<t>all;}");
        assert_eq!(short("\"\"\"\nSet<a> \"\"\""), "\"\"\"\nSet<a> \"\"\"");
    }

    #[test]
    fn a_token_has_what_was_cut_after_it() {
        let short = Shorthand::of("Set<a> b=\"cd\"");
        assert_eq!([0, 1, 4, 7].map(|offset| short.real_offset(offset)), [0, 6, 9, 13]);
    }
}
