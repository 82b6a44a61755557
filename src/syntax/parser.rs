//! Runs tree-sitter and the queries in `queries/`.

use std::cell::RefCell;
use std::sync::LazyLock;

use tree_sitter::{Language, Node, Parser, Query, QueryCursor, StreamingIterator};

use super::compact::Compact;
use super::ir::{Import, Name, Unit};
use super::tree::{MAX_NESTING, Tree, flatten};
use crate::project::Header;

pub static JAVA: LazyLock<Language> = LazyLock::new(|| tree_sitter_java::LANGUAGE.into());
static HEADER: LazyLock<Query> = LazyLock::new(|| query(include_str!("../../queries/header.scm")));
static ERRORS: LazyLock<Query> = LazyLock::new(|| query(include_str!("../../queries/errors.scm")));

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&JAVA).expect("the grammar is built for this tree-sitter");
        parser
    });
}

/// Compiles the query that every file needs, so that a caller can overlap this with other work.
pub fn prepare() {
    LazyLock::force(&HEADER);
}

/// A unit that holds only the file's header, and the file's tree.
pub fn parse(file: &str) -> Result<(Unit, Tree), String> {
    let compact = Compact::of(file);
    let parsed = PARSER
        .with_borrow_mut(|parser| parser.parse(with_fused_imports(&compact.text), None))
        .ok_or("the parser gave up")?;
    let line = |node: Node<'_>| {
        let before = &file.as_bytes()[..compact.span(node.byte_range()).start as usize];
        memchr::memchr_iter(b'\n', before).count() + 1
    };
    let entries = flatten(&parsed)
        .map_err(|node| format!("line {} nests deeper than the limit of {MAX_NESTING} levels", line(node)))?;
    if parsed.root_node().has_error() {
        let node = first_error(parsed.root_node(), &compact.text);
        return Err(describe_error(node, line(node), &compact.text));
    }
    Ok((header(parsed.root_node(), &compact.text), Tree { entries, source: compact }))
}

/// Spells each name in the header as one word of the same length. Its parts would be a tenth of a file's tokens.
fn with_fused_imports(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for at in memchr::memchr_iter(b'.', &text.as_bytes()[..Header::of(text).end]) {
        if bytes[..at].last().is_some_and(u8::is_ascii_alphanumeric)
            && bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic)
        {
            bytes[at] = b'_';
        }
    }
    bytes
}

fn header(root: Node<'_>, text: &str) -> Unit {
    let mut unit = Unit::default();
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.set_max_start_depth(Some(1)).matches(&HEADER, root, text.as_bytes());
    while let Some(found) = matches.next() {
        let capture = |name: &str| {
            let node = found.nodes_for_capture_index(HEADER.capture_index_for_name(name)?).next()?;
            Some(text[node.byte_range()].replace(' ', ""))
        };
        if let Some(package) = capture("package") {
            unit.package = package.into();
        } else if let Some(path) = capture("import") {
            let (from, name) = match (capture("wildcard"), path.rsplit_once('.')) {
                (None, Some((from, name))) => (from, Some(Name::from(name))),
                _ => (path.as_str(), None),
            };
            unit.imports.push(Import { from: from.into(), name, is_static: capture("static").is_some() });
        }
    }
    unit
}

fn first_error<'t>(root: Node<'t>, text: &str) -> Node<'t> {
    let mut cursor = QueryCursor::new();
    let mut captures = cursor.captures(&ERRORS, root, text.as_bytes());
    captures.next().map_or(root, |(found, index)| found.captures()[*index].node)
}

fn describe_error(node: Node<'_>, line: usize, text: &str) -> String {
    if node.is_missing() {
        format!("syntax error on line {line}: `{}` is missing", node.kind())
    } else if text[node.byte_range()].contains(char::REPLACEMENT_CHARACTER) {
        format!("syntax error on line {line}, which may hold a name that is not saved as UTF-8")
    } else if text[node.byte_range()].contains('\u{a0}') {
        format!("syntax error on line {line}: a no-break space is not white space in Java")
    } else {
        format!("syntax error on line {line}")
    }
}

fn query(source: &str) -> Query {
    Query::new(&JAVA, source).expect("the queries are written for this grammar")
}
