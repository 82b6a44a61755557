//! The text that tree-sitter is given. It pays for every token, so what lowering never looks into is spelled as one.
//! Each byte keeps its place, and lowering reads the real text.

use std::ops::Range;

use memchr::{memchr_iter, memchr3, memmem};

use super::lexical::quoted_length;
use crate::project::Header;

/// Longer type arguments are left as they are, which keeps the search for their end linear.
const MAX_TYPE_ARGUMENT_BYTES: usize = 200;

/// Of a text without comments.
pub fn of(text: &str) -> Vec<u8> {
    let (real, mut short) = (text.as_bytes(), text.as_bytes().to_vec());
    let mut at = Header::of(text).end;
    fuse_qualified_names(&mut short[..at]);
    while let Some(start) = real.get(at..).and_then(|rest| memchr3(b'"', b'\'', b'<', rest)).map(|found| at + found) {
        if real[start] == b'<' {
            at = type_arguments(real, start).map_or(start + 1, |arguments| {
                short[arguments.clone()].fill(b'_');
                arguments.end
            });
        } else {
            at = start + quoted_length(&real[start..]);
            spell_as_character(&mut short[start..at]);
        }
    }
    blank_throws_clauses(&mut short);
    short
}

fn fuse_qualified_names(header: &mut [u8]) {
    for at in memchr_iter(b'.', header).collect::<Vec<_>>() {
        if header[..at].last().is_some_and(u8::is_ascii_alphanumeric)
            && header.get(at + 1).is_some_and(u8::is_ascii_alphabetic)
        {
            header[at] = b'_';
        }
    }
}

/// A string is three tokens or more, and a character literal of any length is one.
fn spell_as_character(literal: &mut [u8]) {
    if let [first @ b'"', inside @ .., last @ b'"'] = literal
        && inside.first().is_some_and(|&byte| byte != b'"')
    {
        inside.fill(b'x');
        (*first, *last) = (b'\'', b'\'');
    }
}

/// The `<…>` that opens here, if it follows a name such as `List` that is not being declared.
fn type_arguments(text: &[u8], open: usize) -> Option<Range<usize>> {
    let name_length = text[..open].iter().rev().take_while(|&&byte| is_in_word(byte)).count();
    let (before, name) = text[..open].split_at(open - name_length);
    let is_declared = [&b"class "[..], b"interface ", b"record ", b"@"].iter().any(|word| before.ends_with(word));
    if is_declared || !name.first()?.is_ascii_uppercase() || !name.iter().any(u8::is_ascii_lowercase) {
        return None;
    }
    let mut depth = 0;
    for (at, &byte) in text.iter().enumerate().skip(open).take(MAX_TYPE_ARGUMENT_BYTES) {
        match byte {
            b'<' => depth += 1,
            b'>' if depth > 1 => depth -= 1,
            b'>' => return (!is_in_word(*text.get(at + 1)?)).then_some(open..at + 1),
            b' ' | b',' | b'.' | b'?' | b'[' | b']' => {}
            _ if is_in_word(byte) => {}
            _ => break,
        }
    }
    None
}

fn blank_throws_clauses(text: &mut [u8]) {
    for start in memmem::find_iter(text, b")throws ").map(|at| at + 1).collect::<Vec<_>>() {
        let is_in_clause = |byte: &&u8| is_in_word(**byte) || matches!(byte, b' ' | b',' | b'.');
        let end = start + text[start..].iter().take_while(is_in_clause).count();
        if matches!(text.get(end), Some(b'{' | b';')) {
            text[start..end].fill(b' ');
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

#[cfg(test)]
mod tests {
    fn short(text: &str) -> String {
        String::from_utf8(super::of(text)).unwrap()
    }

    #[test]
    fn spells_what_is_not_read_as_one_token() {
        assert_eq!(
            short(r#"import a.b.C;class D{Map<K,List<?>> m()throws E,F{f("é\"<",'"',"");}}"#),
            r#"import a_b_C;class D{Map___________ m()          {f('xxxxx','"',"");}}"#
        );
    }

    #[test]
    fn leaves_comparisons_declarations_and_text_blocks() {
        for text in
            ["f(MAX<a,b> c);", "f(Max<a && b> c);", "class Box<T>{}", "List<T>all;", "f(\"\"\"\nSet<a> \"\"\");"]
        {
            assert_eq!(short(text), text);
        }
    }
}
