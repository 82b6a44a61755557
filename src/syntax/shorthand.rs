//! The text that tree-sitter is given. It pays for every token and byte, so names are cut to one letter, and what
//! lowering never looks into becomes one token. Lowering reads the real text, where a token has all that was cut after it.

use crate::project::lexer::{self, Kind, Token};

/// Longer type arguments are left as they are, which keeps the search for their end linear.
const MAX_TYPE_ARGUMENT_TOKENS: usize = 60;

pub struct Shorthand {
    pub bytes: Vec<u8>,
    /// Where each byte, and the end, is in the real text.
    offsets: Vec<u32>,
}

impl Shorthand {
    /// Of a text without comments.
    pub fn of(text: &str) -> Self {
        let tokens: Vec<Token> = lexer::tokens(text).collect();
        let mut short = Self { bytes: Vec::with_capacity(text.len() / 2), offsets: Vec::with_capacity(text.len() / 2) };
        let mut at = 0;
        while let Some(first) = tokens.get(at) {
            let (spelling, count) = spell(&tokens[..at], &tokens[at..]);
            short.add(spelling, first.start);
            at += count;
            let end = tokens[at - 1].end();
            if tokens.get(at).is_some_and(|next| next.start > end) {
                short.add(" ", end);
            }
        }
        short.offsets.push(text.len() as u32);
        short
    }

    pub fn real_offset(&self, offset: usize) -> usize {
        self.offsets[offset] as usize
    }

    fn add(&mut self, spelling: &str, real_start: usize) {
        for (byte, offset) in spelling.bytes().zip(real_start as u32..) {
            self.bytes.push(byte);
            self.offsets.push(offset);
        }
    }
}

/// A spelling for some of the next tokens, in no more bytes than they have, and how many it stands for.
fn spell<'a>(before: &[Token<'a>], rest: &[Token<'a>]) -> (&'a str, usize) {
    let (Token { kind, text, .. }, previous) = (rest[0], before.last().map_or("", |token| token.text));
    match (kind, text.as_bytes()) {
        // A string is three tokens or more to the parser, and a character is one.
        (Kind::Quoted, [b'"', first, .., b'"']) if *first != b'"' => ("'x'", 1),
        (Kind::Word, b"throws") if previous == ")" => throws_clause(rest).map_or((text, 1), |count| ("", count)),
        (Kind::Word, _) if is_modifier(text) => (text, rest.iter().take_while(|token| is_modifier(token.text)).count()),
        (Kind::Word, _) if is_imported(before) && rest.get(1).is_some_and(|next| next.text == ".") => {
            let parts = rest[1..].chunks_exact(2).take_while(|pair| pair[0].text == "." && pair[1].kind == Kind::Word);
            ("x", 1 + 2 * parts.count())
        }
        // No keyword has a capital letter.
        (Kind::Word, word) if !word[0].is_ascii_digit() && word.iter().any(u8::is_ascii_uppercase) => {
            ("x", generic_type(previous, rest).unwrap_or(1))
        }
        _ => (text, 1),
    }
}

fn is_modifier(word: &str) -> bool {
    matches!(word, "public" | "protected" | "private" | "static" | "final" | "abstract")
}

fn is_imported(before: &[Token<'_>]) -> bool {
    matches!(
        before,
        [.., Token { text: "import" | "package", .. }]
            | [.., Token { text: "import", .. }, Token { text: "static", .. }]
    )
}

fn throws_clause(rest: &[Token<'_>]) -> Option<usize> {
    let count = rest.iter().position(|token| token.kind != Kind::Word && !matches!(token.text, "," | "."))?;
    matches!(rest[count].text, "{" | ";").then_some(count)
}

/// The tokens of a type such as `List<…>`, unless that is being declared.
fn generic_type(previous: &str, rest: &[Token<'_>]) -> Option<usize> {
    let [name, Token { text: "<", start, .. }, ..] = rest else { return None };
    let is_type = name.text.starts_with(char::is_uppercase) && name.text.contains(char::is_lowercase);
    if *start > name.end() || !is_type || matches!(previous, "class" | "interface" | "record" | "@") {
        return None;
    }
    let mut depth = 0;
    for (at, token) in rest.iter().enumerate().take(MAX_TYPE_ARGUMENT_TOKENS) {
        match token.text {
            "<" => depth += 1,
            ">" if depth > 1 => depth -= 1,
            ">" => {
                return rest
                    .get(at + 1)
                    .filter(|next| next.kind != Kind::Word || next.start > token.end())
                    .and(Some(at + 1));
            }
            "," | "." | "?" | "[" | "]" => {}
            _ if token.kind == Kind::Word => {}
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
