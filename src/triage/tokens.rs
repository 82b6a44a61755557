//! Tokens with their lines: enough to recognise code however it is formatted.

use std::ops::Range;

use crate::project::lexer;
pub use crate::project::lexer::Kind;

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    pub line: u32,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut counted, mut line) = (0, 1);
    lexer::tokens(text).map(move |token| {
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..token.start]).count() as u32;
        counted = token.start;
        Token { kind: token.kind, text: token.text, start: token.start, line }
    })
}

/// The tokens that are not comments.
pub fn code(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(|token| token.kind != Kind::Comment)
}

/// One spelling for every way to lay out the same code.
pub fn normalise<'a>(tokens: impl IntoIterator<Item = &'a str>) -> String {
    let mut joined = String::new();
    for token in tokens {
        if joined.ends_with(is_word_letter) && token.starts_with(is_word_letter) {
            joined.push(' ');
        }
        // The indentation and line ends of a text block are layout too.
        joined.extend(token.lines().map(str::trim));
    }
    joined
}

/// The name of the innermost named method or constructor whose body holds the byte at `offset`.
pub fn enclosing_method<'a>(code: &[Token<'a>], offset: usize) -> Option<&'a str> {
    let mut depth = 0;
    for index in (0..code.partition_point(|token| token.start < offset)).rev() {
        match code[index].text {
            "}" => depth += 1,
            "{" if depth > 0 => depth -= 1,
            "{" => match method_before(&code[..index]) {
                None => {}
                name => return name,
            },
            _ => {}
        }
    }
    None
}

/// The index of the last token of the statement or declaration that starts at `first`.
pub fn end_of_statement(code: &[Token<'_>], first: usize) -> usize {
    let mut depth = 0;
    for (index, token) in code.iter().enumerate().skip(first) {
        let goes_on = || code.get(index + 1).is_some_and(|next| ["else", "catch", "finally"].contains(&next.text));
        match token.text {
            "(" | "{" => depth += 1,
            ")" | "}" if depth == 0 => return index,
            "}" if depth == 1 && !goes_on() => return index,
            ")" | "}" => depth -= 1,
            ";" if depth == 0 && !goes_on() => return index,
            _ => {}
        }
    }
    code.len().saturating_sub(1)
}

/// Matches `name(…) [throws …]` at the end of `code`.
fn method_before<'a>(code: &[Token<'a>]) -> Option<&'a str> {
    const NOT_METHODS: [&str; 7] = ["if", "for", "while", "switch", "catch", "try", "synchronized"];
    let closing = code.iter().rposition(|token| token.kind != Kind::Word && ![".", ","].contains(&token.text))?;
    if code[closing].text != ")" || code.get(closing + 1).is_some_and(|next| next.text != "throws") {
        return None;
    }
    let mut depth = 0;
    let opening = code[..=closing].iter().rposition(|token| {
        depth += i32::from(token.text == ")") - i32::from(token.text == "(");
        depth == 0
    })?;
    let name = code[..opening].last()?;
    (name.kind == Kind::Word && !NOT_METHODS.contains(&name.text)).then_some(name.text)
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn layout_and_comments_do_not_change_the_normal_form() {
        let normal = |text| normalise(code(text).map(|token| token.text));
        assert_eq!(normal("int  a =\r\n\tf( \"// \\\" \" /* x */, '\"' ); // y"), "int a=f(\"// \\\" \",'\"');");
    }

    #[test]
    fn finds_the_method_through_blocks_and_lambdas() {
        let text = "class A { void a() {} void b(@X(1) int i) throws a.E, F { if (i > 0) { run(() -> { n++; }); } } }";
        let code: Vec<_> = code(text).collect();
        assert_eq!(enclosing_method(&code, text.find("n++").unwrap()), Some("b"));
        assert_eq!(enclosing_method(&code, text.find("void b").unwrap()), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn any_text_gives_only_places_and_names_that_it_holds(text in "[a-cé \n\r\"'\\\\/*(){};.]{0,60}") {
            let all: Vec<_> = tokens(&text).collect();
            prop_assert!(end_of_statement(&all, 0) <= all.len());
            prop_assert!(enclosing_method(&all, text.len()).is_none_or(|name| text.contains(name)));
        }
    }
}
