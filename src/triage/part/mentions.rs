//! The names that a file declares and mentions, from one quick pass over its bytes.

use rustc_hash::FxHashSet;

use crate::project::lexer::{self, Kind};

#[derive(Debug, Default)]
pub struct Mentions<'a> {
    /// The types declared at any depth.
    pub declared: Vec<&'a str>,
    pub top_level: Vec<&'a str>,
    /// The names after `extends` and `implements`, and those of which there is an anonymous class.
    pub supertypes: Vec<&'a str>,
    /// Each name outside comments that could be a type, with what qualifies it: `a.b` and `C` for `a.b.C`.
    pub names: FxHashSet<(&'a str, &'a str)>,
}

#[derive(Default)]
struct Scanner<'a> {
    found: Mentions<'a>,
    previous_word: &'a str,
    /// Where the dotted name that is being read starts and ends, and whether a dot has come since.
    chain: (usize, usize, bool),
    in_supertypes: bool,
    depth: usize,
    /// The names since a `new` whose arguments are still to come.
    created: Option<Vec<&'a str>>,
    /// For each open parenthesis, the names of what it creates.
    open: Vec<Vec<&'a str>>,
    just_closed: Vec<&'a str>,
}

impl<'a> Mentions<'a> {
    /// `may_be_type` saves the work of recording every variable.
    pub fn of(text: &'a str, may_be_type: impl Fn(&str) -> bool) -> Self {
        let mut scanner = Scanner::default();
        for token in lexer::code(text) {
            // Strings are read for names too, since annotations such as `@MethodSource` hold class names in them.
            let mut at = token.start;
            for piece in token.text.split_inclusive(parts_words) {
                let word = piece.trim_end_matches(parts_words);
                if !word.is_empty() {
                    scanner.name(text, at, at + word.len(), &may_be_type);
                }
                match &piece[word.len()..] {
                    "" => {}
                    "." => scanner.chain.2 = true,
                    _ => scanner.chain = (0, 0, false),
                }
                at += piece.len();
            }
            match token.kind {
                Kind::Word => scanner.word(token.text),
                Kind::Mark => scanner.mark(token.text.as_bytes()[0]),
                _ => {}
            }
        }
        scanner.found
    }
}

impl<'a> Scanner<'a> {
    fn name(&mut self, text: &'a str, start: usize, end: usize, may_be_type: impl Fn(&str) -> bool) {
        let (chain_start, chain_end, has_dot) = self.chain;
        let continues = has_dot && chain_end > 0;
        if may_be_type(&text[start..end]) {
            self.found.names.insert((if continues { &text[chain_start..chain_end] } else { "" }, &text[start..end]));
        }
        self.chain = (if continues { chain_start } else { start }, end, false);
    }

    fn word(&mut self, word: &'a str) {
        match word {
            "extends" | "implements" => self.in_supertypes = true,
            "new" => self.created = Some(Vec::new()),
            _ if matches!(self.previous_word, "class" | "interface" | "enum" | "record") => {
                self.found.declared.push(word);
                self.found.top_level.extend((self.depth == 0).then_some(word));
            }
            _ if self.in_supertypes => self.found.supertypes.push(word),
            _ => self.created.iter_mut().for_each(|names| names.push(word)),
        }
        self.previous_word = word;
        self.just_closed.clear();
    }

    fn mark(&mut self, byte: u8) {
        let closed = std::mem::take(&mut self.just_closed);
        match byte {
            b'(' => self.open.push(self.created.take().unwrap_or_default()),
            b')' => self.just_closed = self.open.pop().unwrap_or_default(),
            b'{' => {
                self.found.supertypes.extend(closed);
                self.depth += 1;
            }
            b'}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        // A wildcard's or a type variable's `extends` names no supertype.
        self.in_supertypes &= !matches!(byte, b'{' | b';' | b')' | b'=');
        self.previous_word = "";
    }
}

fn parts_words(letter: char) -> bool {
    letter.is_ascii() && !letter.is_ascii_alphanumeric() && !matches!(letter, '_' | '$')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn reads_code_and_strings_but_not_comments() {
        let text = r#"class A extends B implements c.D { /* No */ char q = '"'; // No
            E e = f
                .g.H.make("http://x", "i.J#k", new L(new M()) { enum N {} }); }"#;
        let found = Mentions::of(text, |name| name.starts_with(char::is_uppercase));
        assert_eq!((found.declared, found.supertypes), (vec!["A", "N"], vec!["B", "c", "D", "L"]));
        assert_eq!(found.top_level, ["A"]);
        let mut names: Vec<_> =
            found.names.iter().map(|(from, name)| from.replace([' ', '\n'], "") + " " + name).collect();
        names.sort();
        assert_eq!(names, [" A", " B", " E", " L", " M", " N", "c D", "f.g H", "i J"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn any_text_gives_only_names_that_it_holds(text in "(new |class |\"\"\"|[Aé \n\"'\\\\/*(){.]){0,40}") {
            prop_assert!(Mentions::of(&text, |_| true).names.iter().all(|(_, name)| !name.is_empty() && text.contains(name)));
        }
    }
}
