//! Reads the package and imports of a Java file without parsing it.

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Header<'a> {
    pub package: &'a str,
    /// As written, without `static`: `a.b.Type`, `a.b.Type.member` or `a.b.*`.
    pub imports: Vec<&'a str>,
    /// Where the first type begins, with its annotations.
    pub end: usize,
}

impl<'a> Header<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut header = Self::default();
        let mut rest = skip_trivia(text);
        loop {
            if let Some((package, after)) = statement(rest, "package") {
                header.package = package;
                rest = skip_trivia(after);
            } else if let Some((import, after)) = statement(rest, "import") {
                header.imports.push(after_word(import, "static").unwrap_or(import));
                rest = skip_trivia(after);
            } else {
                return Self { end: text.len() - rest.len(), ..header };
            }
        }
    }
}

/// Splits `keyword name; rest` into the name and the rest.
fn statement<'a>(text: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    let (name, rest) = after_word(text, keyword)?.split_once(';')?;
    Some((name.trim_end(), rest))
}

fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.strip_prefix(word).filter(|rest| rest.starts_with(char::is_whitespace)).map(skip_trivia)
}

fn skip_trivia(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|letter: char| letter.is_whitespace() || letter == ';');
        let (opening, closing) = match text.get(..2) {
            Some("//") => (2, "\n"),
            Some("/*") => (2, "*/"),
            _ => return text,
        };
        let length = memchr::memmem::find(&text.as_bytes()[opening..], closing.as_bytes());
        text = length.map_or("", |length| &text[opening + length + closing.len()..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_past_comments_and_stops_at_the_first_type() {
        let text = "/* package no; */\r\npackage a.b ;\n// import no;\nimport static c.D.e;;import f.*;\n@G class H {}";
        let header = Header::of(text);
        assert_eq!((header.package, header.imports), ("a.b", vec!["c.D.e", "f.*"]));
        assert_eq!(&text[header.end..], "@G class H {}");
    }

    #[test]
    fn an_unclosed_comment_ends_the_header() {
        assert_eq!(Header::of("/*é package a;").package, "");
    }
}
