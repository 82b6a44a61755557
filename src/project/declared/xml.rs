//! An XML document as a tree of names and texts, which is all that a pom needs.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

const MAX_DEPTH: usize = 24;

/// Much of a pom, and nothing that a module is built from.
const UNREAD: [&str; 2] = ["dependencyManagement", "reporting"];

#[derive(Debug, Default, Hash)]
pub struct Element {
    pub name: String,
    /// Trimmed.
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    /// None for a document that Maven would refuse too.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut reader, mut open) = (Reader::from_str(text), vec![Self::default()]);
        loop {
            match reader.read_event().ok()? {
                Event::Start(tag) if UNREAD.contains(&tag.name().0) || open.len() > MAX_DEPTH => {
                    reader.read_to_end(tag.name()).ok()?;
                }
                Event::Start(tag) => open.push(Self::named(tag.name().0)),
                Event::Empty(tag) => open.last_mut()?.children.push(Self::named(tag.name().0)),
                Event::Text(text) => open.last_mut()?.add_text(&text),
                Event::CData(text) => open.last_mut()?.add_text(&text),
                // Maven also knows HTML's entities, which people use in their names.
                Event::GeneralRef(name) => {
                    open.last_mut()?.add_text(&unescape(&format!("&{};", &*name)).unwrap_or_default());
                }
                Event::End(_) => {
                    let mut closed = open.pop()?;
                    closed.text.truncate(closed.text.trim_end().len());
                    open.last_mut()?.children.push(closed);
                }
                Event::Eof => return open.pop()?.children.pop(),
                _ => {}
            }
        }
    }

    pub fn at(&self, path: &[&str]) -> Vec<&Self> {
        let Some((name, rest)) = path.split_first() else { return vec![self] };
        self.children.iter().filter(|child| child.name == *name).flat_map(|child| child.at(rest)).collect()
    }

    pub fn text_at(&self, path: &[&str]) -> Option<&str> {
        self.texts_at(path).next()
    }

    pub fn texts_at(&self, path: &[&str]) -> impl Iterator<Item = &str> + use<'_> {
        self.at(path).into_iter().map(|element| element.text.as_str())
    }

    /// Those of this name at any depth, but not inside each other.
    pub fn below(&self, name: &str) -> Vec<&Self> {
        self.children
            .iter()
            .flat_map(|child| if child.name == name { vec![child] } else { child.below(name) })
            .collect()
    }

    fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    fn add_text(&mut self, text: &str) {
        self.text += if self.text.is_empty() { text.trim_start() } else { text };
    }
}
