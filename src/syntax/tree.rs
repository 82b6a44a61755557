//! A flat copy of a parse tree. One pass of a cursor makes it, which is much cheaper than asking each node for its
//! children, and finds excessive nesting before anything recurses.

use std::sync::LazyLock;

use super::ir::{Name, Span};
use super::parser::JAVA;

/// Each term of `a + b + …` and each call of a chain is a level too.
const MAX_NESTING: usize = 2_000;

/// The name of each kind of node that lowering reads. Punctuation and comments have none.
static KINDS: LazyLock<Vec<Option<&'static str>>> = LazyLock::new(|| {
    let name =
        |id: u16| JAVA.node_kind_for_id(id).filter(|kind| JAVA.node_kind_is_named(id) && !kind.ends_with("comment"));
    (0..JAVA.node_kind_count() as u16).map(name).collect()
});

static FIELDS: LazyLock<Vec<&'static str>> = LazyLock::new(|| {
    (0..=JAVA.field_count() as u16).map(|id| JAVA.field_name_for_id(id).unwrap_or_default()).collect()
});

pub struct Tree {
    entries: Vec<Entry>,
}

struct Entry {
    kind: &'static str,
    field: &'static str,
    span: Span,
    /// The index after the last descendant.
    end: usize,
}

#[derive(Clone, Copy)]
pub struct Branch<'t> {
    entries: &'t [Entry],
    source: &'t str,
    index: usize,
}

impl Tree {
    pub fn copy_of(tree: &tree_sitter::Tree) -> Result<Self, String> {
        let mut entries: Vec<Entry> = Vec::with_capacity(tree.root_node().descendant_count() / 2);
        let mut ancestors: Vec<usize> = Vec::new();
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            if let Some(kind) = KINDS.get(usize::from(node.kind_id())).copied().flatten() {
                let field = cursor.field_id().map_or("", |id| FIELDS[usize::from(id.get())]);
                let span = Span { start: node.start_byte() as u32, end: node.end_byte() as u32 };
                entries.push(Entry { kind, field, span, end: entries.len() + 1 });
                if kind != "string_literal" && cursor.goto_first_child() {
                    ancestors.push(entries.len() - 1);
                    if ancestors.len() > MAX_NESTING {
                        let line = node.start_position().row + 1;
                        return Err(format!("line {line} nests deeper than the limit of {MAX_NESTING} levels"));
                    }
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = ancestors.pop() else { return Ok(Self { entries }) };
                entries[parent].end = entries.len();
                cursor.goto_parent();
            }
        }
    }

    pub fn root<'t>(&'t self, source: &'t str) -> Branch<'t> {
        Branch { entries: &self.entries, source, index: 0 }
    }
}

impl<'t> Branch<'t> {
    pub fn kind(self) -> &'static str {
        self.entries[self.index].kind
    }

    pub fn span(self) -> Span {
        self.entries[self.index].span
    }

    pub fn text(self) -> &'t str {
        &self.source[self.span().range()]
    }

    pub fn name(self) -> Name {
        self.text().into()
    }

    pub fn children(self) -> impl Iterator<Item = Branch<'t>> {
        let (end, mut next) = (self.entries[self.index].end, self.index + 1);
        std::iter::from_fn(move || {
            let child = (next < end).then_some(Branch { index: next, ..self })?;
            next = self.entries[next].end;
            Some(child)
        })
    }

    pub fn first(self) -> Option<Branch<'t>> {
        self.children().next()
    }

    pub fn fields(self, name: &'static str) -> impl Iterator<Item = Branch<'t>> {
        self.children().filter(move |child| self.entries[child.index].field == name)
    }

    pub fn field(self, name: &'static str) -> Option<Branch<'t>> {
        self.fields(name).next()
    }

    pub fn all(self, kind: &'static str) -> impl Iterator<Item = Branch<'t>> {
        self.children().filter(move |child| child.kind() == kind)
    }

    pub fn child(self, kind: &'static str) -> Option<Branch<'t>> {
        self.all(kind).next()
    }

    /// The token that follows this node, past any comments.
    pub fn operator_after(self) -> &'t str {
        let mut rest = self.source[self.span().end as usize..].trim_start();
        while let Some(close) = [("//", "\n"), ("/*", "*/")].iter().find(|(open, _)| rest.starts_with(open)) {
            rest = rest[2..].split_once(close.1).map_or("", |(_, after)| after).trim_start();
        }
        const OPERATORS: [&str; 31] = [
            ">>>=", ">>>", "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=",
            "&=", "|=", "^=", "+", "-", "*", "/", "%", "&", "|", "^", "<", ">", "=",
        ];
        OPERATORS.into_iter().find(|operator| rest.starts_with(operator)).unwrap_or_default()
    }
}
