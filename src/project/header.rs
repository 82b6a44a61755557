//! Reads what stands before the body of a Java file's first type, without parsing the file.

use std::iter::Peekable;

use super::lexer::{self, Kind, Token};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Header<'a> {
    pub package: &'a str,
    /// As written, without `static`: `a.b.Type`, `a.b.Type.member` or `a.b.*`.
    pub imports: Vec<&'a str>,
    /// Where the first type begins, with its annotations.
    pub end: usize,
    /// Those of the first type, as written.
    pub annotations: Vec<&'a str>,
    pub supertypes: Vec<&'a str>,
}

impl<'a> Header<'a> {
    pub fn of(text: &'a str) -> Self {
        let (mut header, mut code) = (Self::default(), lexer::code(text).peekable());
        while let Some(keyword) = code.next_if(|token| matches!(token.text, "package" | "import" | ";")) {
            code.next_if(|token| keyword.text == "import" && matches!(token.text, "static" | "module"));
            match keyword.text {
                "package" => header.package = dotted_name(text, &mut code).unwrap_or_default(),
                "import" => header.imports.extend(dotted_name(text, &mut code)),
                _ => {}
            }
        }
        header.end = code.peek().map_or(text.len(), |token| token.start);
        // Annotations have arguments in round brackets, and types in angle brackets.
        let (mut round, mut angle) = (0, 0);
        while let Some(token) = code.next_if(|token| token.text != "{" || round > 0) {
            match token.text {
                "(" => round += 1,
                ")" => round -= 1,
                _ if round > 0 => {}
                "<" => angle += 1,
                ">" => angle -= 1,
                _ if angle > 0 => {}
                "@" => header.annotations.extend(dotted_name(text, &mut code)),
                "extends" | "implements" | "," => header.supertypes.extend(dotted_name(text, &mut code)),
                "permits" => break,
                _ => {}
            }
        }
        header
    }

    /// The full names that a type's name, as it is written in the file, may stand for.
    pub fn meanings(&self, name: &str) -> Vec<String> {
        let outermost = name.split('.').next().unwrap_or(name);
        let is_its_import = |import: &&&str| import.rsplit('.').next() == Some(outermost);
        if let Some(import) = self.imports.iter().find(is_its_import) {
            return vec![(*import).to_owned()];
        }
        let packages = self.imports.iter().filter_map(|import| import.strip_suffix(".*")).chain([self.package]);
        packages.map(|package| format!("{package}.{outermost}")).chain([name.to_owned()]).collect()
    }
}

fn dotted_name<'a>(text: &'a str, code: &mut Peekable<impl Iterator<Item = Token<'a>>>) -> Option<&'a str> {
    let mut span = code.next_if(|token| token.kind == Kind::Word)?.span();
    while code.next_if(|token| token.text == ".").is_some() {
        span.end = code.next()?.end();
    }
    Some(&text[span])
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
    fn reads_the_annotations_and_supertypes_of_the_first_type() {
        let header = Header::of("@a.B({@C, 1 > 2}) class D<E extends F, G> extends h.I<J, K> implements L, M { @N }");
        assert_eq!((header.annotations, header.supertypes), (vec!["a.B"], vec!["h.I", "L", "M"]));
    }

    #[test]
    fn an_unclosed_comment_ends_the_header() {
        assert_eq!(Header::of("/*é package a;").package, "");
    }
}
