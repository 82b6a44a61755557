//! A flat copy of a parse tree. One pass of a cursor makes it, which is much cheaper than asking each node for its
//! children, and finds excessive nesting before anything recurses.

use std::sync::LazyLock;

use super::compact::Compact;
use super::ir::{Name, Span};
use super::parser::JAVA;

/// Each term of `a + b + …` and each call of a chain is a level too.
pub const MAX_NESTING: usize = 2_000;

/// The name of each kind of node that lowering reads. Punctuation has none.
static KINDS: LazyLock<Vec<Option<&'static str>>> = LazyLock::new(|| {
    let name = |id: u16| JAVA.node_kind_for_id(id).filter(|_| JAVA.node_kind_is_named(id));
    (0..JAVA.node_kind_count() as u16).map(name).collect()
});

static FIELDS: LazyLock<Vec<&'static str>> = LazyLock::new(|| {
    (0..=JAVA.field_count() as u16).map(|id| JAVA.field_name_for_id(id).unwrap_or_default()).collect()
});

pub struct Tree {
    pub entries: Vec<Entry>,
    pub source: Compact,
    pub damage: Option<Damage>,
}

/// Syntax errors that are all inside the bodies of methods, which the tree has as empty.
pub struct Damage {
    /// The first.
    pub error: String,
    /// Where those bodies start in the compact text, in order.
    pub bodies: Vec<usize>,
}

pub struct Entry {
    kind: &'static str,
    field: &'static str,
    /// Of the compact text.
    span: Span,
    /// The index after the last descendant.
    end: usize,
}

#[derive(Clone, Copy)]
pub struct Branch<'t> {
    tree: &'t Tree,
    index: usize,
}

/// Fails with the start of the first node that nests too deeply.
pub fn flatten(tree: &tree_sitter::Tree, real_offset: impl Fn(usize) -> usize) -> Result<Vec<Entry>, usize> {
    let mut entries: Vec<Entry> = Vec::with_capacity(tree.root_node().descendant_count() * 2 / 3);
    // The entry of each node around the cursor, and how many of its named children are still to come.
    let mut ancestors: Vec<(usize, usize)> = Vec::new();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        if let Some(kind) = KINDS.get(usize::from(node.kind_id())).copied().flatten() {
            let field = cursor.field_id().map_or("", |id| FIELDS[usize::from(id.get())]);
            let span = Span { start: real_offset(node.start_byte()) as u32, end: real_offset(node.end_byte()) as u32 };
            entries.push(Entry { kind, field, span, end: entries.len() + 1 });
            ancestors.last_mut().into_iter().for_each(|(_, left)| *left = left.saturating_sub(1));
            let is_read = !matches!(kind, "string_literal" | "type_arguments" | "throws");
            let children = if is_read { node.named_child_count() } else { 0 };
            if children > 0 && cursor.goto_first_child() {
                ancestors.push((entries.len() - 1, children));
                if ancestors.len() > MAX_NESTING {
                    return Err(span.start as usize);
                }
                continue;
            }
        }
        while !(ancestors.last().is_some_and(|&(_, left)| left > 0) && cursor.goto_next_sibling()) {
            let Some((parent, _)) = ancestors.pop() else { return Ok(entries) };
            entries[parent].end = entries.len();
            cursor.goto_parent();
        }
    }
}

impl Tree {
    pub fn root(&self) -> Branch<'_> {
        Branch { tree: self, index: 0 }
    }
}

impl<'t> Branch<'t> {
    pub fn kind(self) -> &'static str {
        self.entry().kind
    }

    pub fn has_error(self) -> bool {
        self.tree
            .damage
            .as_ref()
            .is_some_and(|damage| damage.bodies.binary_search(&self.entry().span.range().start).is_ok())
    }

    /// Of the file.
    pub fn span(self) -> Span {
        self.tree.source.span(self.entry().span.range())
    }

    /// Without comments and layout.
    pub fn text(self) -> &'t str {
        &self.tree.source.text[self.entry().span.range()]
    }

    /// Without the type arguments that the shorthand joins to a name.
    pub fn name(self) -> Name {
        let text = self.text();
        match text.ends_with('>') {
            true => text.split('<').next().unwrap_or(text).into(),
            false => text.into(),
        }
    }

    pub fn children(self) -> impl Iterator<Item = Branch<'t>> {
        let (end, mut next) = (self.entry().end, self.index + 1);
        std::iter::from_fn(move || {
            let child = (next < end).then_some(Branch { index: next, ..self })?;
            next = child.entry().end;
            Some(child)
        })
    }

    pub fn first(self) -> Option<Branch<'t>> {
        self.children().next()
    }

    pub fn fields(self, name: &'static str) -> impl Iterator<Item = Branch<'t>> {
        self.children().filter(move |child| child.entry().field == name)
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

    /// The text between this node and the next one, which is where an operator stands.
    pub fn operator_after(self) -> &'t str {
        let next = self.tree.entries.get(self.entry().end).map_or(self.entry().span.end, |next| next.span.start);
        self.tree.source.text[self.entry().span.end as usize..next as usize].trim()
    }

    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.index]
    }
}
