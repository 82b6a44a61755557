//! Runs tree-sitter, and words its syntax errors.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::sync::LazyLock;

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Query, QueryCursor, StreamingIterator};

use super::compact::Compact;
use super::shorthand::Shorthand;
use super::tree::{Damage, MAX_NESTING, Tree, flatten};
use crate::project::lexer;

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
        return Ok(Tree { entries, source: compact, damage: None });
    }
    // The shorthand takes `f(Max<a, b> c)` for a type, so only the real text can show a syntax error.
    let parsed = parse_unless_hopeless(compact.text.as_bytes())
        .map_err(|offset| format!("syntax errors from about line {}", line_at(offset)))?;
    let entries = flatten(&parsed, |offset| offset).map_err(too_deep)?;
    if !parsed.root_node().has_error() {
        return Ok(Tree { entries, source: compact, damage: None });
    }
    let node = first_error(parsed.root_node(), &compact.text);
    let error = describe_error(node, line_at(node.start_byte()), &compact.text);
    let Some((mended, bodies)) = without_broken_bodies(&compact.text) else { return Err(error) };
    let entries = flatten(&mended, |offset| offset).map_err(too_deep)?;
    Ok(Tree { entries, source: compact, damage: Some(Damage { error, bodies }) })
}

/// The tree with the broken bodies of methods left empty, and where those start. None if an error lies elsewhere.
///
/// Braces tell where a body ends, since the parser's own recovery often swallows the code around an error.
fn without_broken_bodies(text: &str) -> Option<(tree_sitter::Tree, Vec<usize>)> {
    let parse = |text: &[u8]| parse_unless_hopeless(text).ok().filter(|tree| !tree.root_node().has_error());
    let parses_within =
        |start: &str, block: &str, end: &str| parse(format!("{start}{block}{end}").as_bytes()).is_some();
    let mut broken = blocks_after_parentheses(text);
    broken.retain(|block| !parses_within("class A{A()", &text[block.clone()], "}"));
    // The body of a record, an enum constant or an anonymous class also follows parentheses.
    broken.retain(|block| !parses_within("class A", &text[block.clone()], ""));
    let mut mended = text.as_bytes().to_vec();
    broken.iter().for_each(|block| mended[block.start + 1..block.end - 1].fill(b' '));
    let tree = parse(&mended)?;
    let is_of_a_method = |block: &Range<usize>| {
        let holder = tree.root_node().descendant_for_byte_range(block.start, block.end).and_then(|body| body.parent());
        holder.is_some_and(|node| matches!(node.kind(), "method_declaration" | "constructor_declaration"))
    };
    broken.iter().all(is_of_a_method).then(|| (tree.clone(), broken.iter().map(|block| block.start).collect()))
}

/// The outermost blocks that follow `)` or a `throws` clause.
fn blocks_after_parentheses(text: &str) -> Vec<Range<usize>> {
    let (mut blocks, mut start, mut depth, mut previous, mut throws) = (Vec::new(), 0, 0, "", false);
    for token in lexer::code(text) {
        match token.text {
            "{" if depth > 0 => depth += 1,
            "{" if previous == ")" || throws => (start, depth) = (token.start, 1),
            "}" if depth > 0 => {
                depth -= 1;
                blocks.extend((depth == 0).then_some(start..token.end()));
            }
            _ => {}
        }
        throws = token.text == "throws" || throws && !matches!(token.text, "{" | ";");
        previous = token.text;
    }
    blocks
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
