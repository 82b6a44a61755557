//! Builds an outline from tree-sitter's tree.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Query, QueryCapture, QueryCursor, StreamingIterator};

use super::{Block, Call, Import, Method, Operand, OperandKind, Outline, Statement, StatementKind};
use crate::syntax::parser::{parse_verbatim, query};

static HEADER: LazyLock<Query> = LazyLock::new(|| query(include_str!("../../../queries/header.scm")));
static CALLS: LazyLock<Query> = LazyLock::new(|| query(include_str!("../../../queries/calls.scm")));
static MEMBERS: LazyLock<Query> = LazyLock::new(|| query(include_str!("../../../queries/members.scm")));
static VARIABLES: LazyLock<Query> = LazyLock::new(|| query(include_str!("../../../queries/variables.scm")));
static OPERANDS: LazyLock<Query> = LazyLock::new(|| query(include_str!("../../../queries/operands.scm")));

/// The nodes of one match of a query, by the names of their captures.
type Captures<'q, 't> = FxHashMap<&'q str, Node<'t>>;

pub fn outline(text: &str) -> Outline {
    let tree = parse_verbatim(text.as_bytes());
    let all = |query| matches(query, tree.root_node(), text);
    let mut reader =
        Reader { text, outline: Outline::default(), given: FxHashMap::default(), kinds: FxHashMap::default() };
    for found in all(&VARIABLES) {
        reader.given.insert(found["giver"].id(), reader.text_of(found["name"]));
    }
    for (capture, node) in all(&OPERANDS).into_iter().flatten() {
        reader
            .kinds
            .insert(node.id(), if capture == "literal" { OperandKind::Literal } else { OperandKind::Condition });
    }
    all(&HEADER).iter().for_each(|found| reader.header(found));
    reader.members(&all(&MEMBERS));
    let mut calls: Vec<Call> = all(&CALLS).iter().map(|found| reader.call(found)).collect();
    calls.sort_by_key(|call| (call.span.start, Reverse(call.span.end)));
    Outline { calls, ..reader.outline }
}

fn matches<'q, 't>(query: &'q Query, root: Node<'t>, text: &str) -> Vec<Captures<'q, 't>> {
    let named = |capture: &QueryCapture<'t>| (query.capture_names()[capture.index as usize], capture.node);
    let mut cursor = QueryCursor::new();
    cursor
        .matches(query, root, text.as_bytes())
        .map_deref(|found| found.captures().iter().map(named).collect())
        .collect()
}

struct Reader<'a> {
    text: &'a str,
    outline: Outline,
    /// By the id of a node: the variable that it gives a value, and the kind of argument that it is.
    given: FxHashMap<usize, String>,
    kinds: FxHashMap<usize, OperandKind>,
}

impl Reader<'_> {
    fn header(&mut self, found: &Captures) {
        let name = self.text_of(found["name"]);
        if let Some(package) = found.get("package") {
            (self.outline.package, self.outline.package_end) = (name, package.end_byte());
        } else {
            let name = if found.contains_key("wildcard") { name + ".*" } else { name };
            let (span, is_static) = (found["import"].byte_range(), found.contains_key("static"));
            self.outline.imports.push(Import { span, is_static, name });
        }
    }

    fn members(&mut self, members: &[Captures]) {
        let with = |capture: &'static str| members.iter().filter(move |found| found.contains_key(capture));
        self.outline.types = with("type").map(|found| self.text_of(found["name"])).collect();
        for found in with("method") {
            let span = found["method"].byte_range();
            let fields = with("field").filter(|field| field["body"].byte_range().contains(&span.start));
            let modifiers = found.get("modifiers").copied().into_iter().flat_map(children);
            self.outline.methods.push(Method {
                name: found["name"].byte_range(),
                annotations: modifiers
                    .filter(|it| it.kind().ends_with("annotation"))
                    .map(|it| it.byte_range())
                    .collect(),
                fields: fields.map(|field| self.text_of(field["name"])).collect(),
                body: self.block(found["block"]),
                span,
            });
        }
        // A method of a local class comes after the method that holds it.
        self.outline.methods.sort_by_key(|method| method.span.start);
    }

    fn block(&self, node: Node) -> Block {
        Block { statements: children(node).into_iter().map(|it| self.statement(it)).collect() }
    }

    fn statement(&self, node: Node) -> Statement {
        let kind = match node.kind() {
            "expression_statement" => StatementKind::Expression,
            "local_variable_declaration" => StatementKind::Declaration,
            "for_statement" | "enhanced_for_statement" | "while_statement" | "do_statement" => StatementKind::Loop,
            "return_statement" | "throw_statement" | "break_statement" | "continue_statement" => StatementKind::Jump,
            _ => StatementKind::Other,
        };
        let parts = descendants(node, |part| !["block", "lambda_expression", "class_body"].contains(&part.kind()));
        let blocks = parts.iter().filter(|part| part.kind() == "block").map(|&block| self.block(block)).collect();
        let is_simple = matches!(kind, StatementKind::Expression | StatementKind::Declaration);
        let defines =
            parts.iter().filter(|_| is_simple).filter_map(|part| self.given.get(&part.id()).cloned()).collect();
        Statement { span: node.byte_range(), kind, defines, blocks }
    }

    fn call(&self, found: &Captures) -> Call {
        Call {
            span: found["call"].byte_range(),
            receiver: found.get("receiver").map(|&receiver| self.operand(receiver)),
            name: found.get("name").map_or("new", |name| &self.text[name.byte_range()]).to_owned(),
            arguments: children(found["arguments"]).into_iter().map(|argument| self.operand(argument)).collect(),
        }
    }

    fn operand(&self, node: Node) -> Operand {
        let other = if is_name(node) { OperandKind::Name } else { OperandKind::Other };
        Operand { span: node.byte_range(), kind: self.kinds.get(&node.id()).copied().unwrap_or(other) }
    }

    fn text_of(&self, node: Node) -> String {
        self.text[node.byte_range()].to_owned()
    }
}

fn is_name(node: Node) -> bool {
    let object = node.child_by_field_name("object").filter(|_| node.kind() == "field_access");
    node.kind() == "identifier" || object.is_some_and(|object| object.kind() == "this" || is_name(object))
}

/// The named children, without comments.
fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// The node and those below it, in source order. A node that is not to be entered is still listed.
fn descendants<'t>(root: Node<'t>, enters: impl Fn(Node) -> bool) -> Vec<Node<'t>> {
    let (mut found, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        found.push(node);
        if enters(node) {
            pending.extend(children(node).into_iter().rev());
        }
    }
    found
}
