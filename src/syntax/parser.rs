//! Runs tree-sitter, and words its syntax errors.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Query, QueryCursor, StreamingIterator};

use super::compact::Compact;
use super::shorthand::Shorthand;
use super::tree::{MAX_NESTING, Tree, flatten};

pub static JAVA: LazyLock<Language> = LazyLock::new(|| tree_sitter_java::LANGUAGE.into());
static ERRORS: LazyLock<Query> = LazyLock::new(|| query(include_str!("../../queries/errors.scm")));

/// How often the parser may be seen recovering from an error. It would spend seconds on a megabyte of garbage.
const MAX_RECOVERIES: usize = 200;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&JAVA).expect("the grammar is built for this tree-sitter");
        parser
    });
}

/// The tree of any text, with or without errors.
pub fn parse_verbatim(text: &[u8]) -> tree_sitter::Tree {
    PARSER.with_borrow_mut(|parser| parser.parse(text, None)).expect("the parser has a language and no time limit")
}

pub fn parse(file: &str) -> Result<Tree, String> {
    let compact = Compact::of(file);
    let line_at = |offset: usize| {
        let before = &file.as_bytes()[..compact.span(offset..compact.text.len()).start as usize];
        memchr::memchr_iter(b'\n', before).count() + 1
    };
    let too_deep = |offset| format!("line {} nests deeper than the limit of {MAX_NESTING} levels", line_at(offset));
    let short = Shorthand::of(&compact.text);
    if let Some(parsed) = parse_unless_hopeless(&short.bytes).ok().filter(|parsed| !parsed.root_node().has_error()) {
        let entries = flatten(&parsed, |offset| short.real_offset(offset)).map_err(too_deep)?;
        return Ok(Tree { entries, source: compact });
    }
    // The shorthand takes `f(Max<a, b> c)` for a type, so only the real text can show a syntax error.
    let parsed = parse_unless_hopeless(compact.text.as_bytes())
        .map_err(|offset| format!("syntax errors from about line {}", line_at(offset)))?;
    let entries = flatten(&parsed, |offset| offset).map_err(too_deep)?;
    if parsed.root_node().has_error() {
        let node = first_error(parsed.root_node(), &compact.text);
        return Err(describe_error(node, line_at(node.start_byte()), &compact.text));
    }
    Ok(Tree { entries, source: compact })
}

/// Fails with the offset at which errors were first seen.
fn parse_unless_hopeless(text: &[u8]) -> Result<tree_sitter::Tree, usize> {
    let mut errors = Vec::new();
    let mut watch = |state: &ParseState| {
        errors.extend(state.has_error().then(|| state.current_byte_offset()));
        if errors.len() > MAX_RECOVERIES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let parsed = PARSER.with_borrow_mut(|parser| {
        let options = ParseOptions::new().progress_callback(&mut watch);
        let parsed = parser.parse_with_options(&mut |at, _| text.get(at..).unwrap_or_default(), None, Some(options));
        parser.reset();
        parsed
    });
    parsed.ok_or_else(|| errors[0])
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

/// Compiling one takes as long as parsing thousands of lines, so a clean `check` uses none.
pub fn query(source: &str) -> Query {
    Query::new(&JAVA, source).expect("the queries are written for this grammar")
}
