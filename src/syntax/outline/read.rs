//! Builds an outline from tree-sitter's tree.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Query, QueryCapture, QueryCursor, StreamingIterator};

use super::{Block, Call, Import, Method, Operand, OperandKind, Outline, Statement, StatementKind};
use crate::syntax::parser::{parse_verbatim, query};

static HEADER: LazyLock<Query> = LazyLock::new(|| query(include_str!("../../../queries/header.scm")));
static CALLS: LazyLock<Query> = LazyLock::new(|| query(include_str!("../../../queries/calls.scm")));

const TYPES: [&str; 4] = ["class_declaration", "interface_declaration", "enum_declaration", "record_declaration"];

/// The nodes of one match of a query, by the names of their captures.
type Captures<'q, 't> = FxHashMap<&'q str, Node<'t>>;

pub fn outline(text: &str) -> Outline {
    let tree = parse_verbatim(text.as_bytes());
    let mut reader = Reader { text, outline: Outline::default() };
    matches(&HEADER, tree.root_node(), text).iter().for_each(|found| reader.header(found));
    let types = children(tree.root_node()).into_iter().filter(|node| TYPES.contains(&node.kind()));
    types.for_each(|node| reader.type_declaration(node, &[]));
    let mut calls: Vec<Call> = matches(&CALLS, tree.root_node(), text).iter().map(|found| reader.call(found)).collect();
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
}

impl Reader<'_> {
    fn header(&mut self, found: &Captures) {
        let name = self.text[found["name"].byte_range()].to_owned();
        if let Some(package) = found.get("package") {
            (self.outline.package, self.outline.package_end) = (name, package.end_byte());
        } else {
            let name = if found.contains_key("wildcard") { name + ".*" } else { name };
            let (span, is_static) = (found["import"].byte_range(), found.contains_key("static"));
            self.outline.imports.push(Import { span, is_static, name });
        }
    }

    fn type_declaration(&mut self, node: Node, outer_fields: &[String]) {
        self.outline.types.extend(self.name_of(node));
        let members = node.child_by_field_name("body").map(children).unwrap_or_default();
        let declarations = members.iter().filter(|member| member.kind() == "field_declaration");
        let mut fields: Vec<_> =
            declarations.flat_map(|&field| declarators(field)).filter_map(|it| self.name_of(it)).collect();
        fields.extend_from_slice(outer_fields);
        for member in members {
            match member.kind() {
                "method_declaration" => self.outline.methods.extend(self.method(member, &fields)),
                kind if TYPES.contains(&kind) => self.type_declaration(member, &fields),
                _ => {}
            }
        }
    }

    fn method(&self, node: Node, fields: &[String]) -> Option<Method> {
        let modifiers = children(node).into_iter().filter(|child| child.kind() == "modifiers").flat_map(children);
        let parameters = children(node.child_by_field_name("parameters")?);
        Some(Method {
            span: node.byte_range(),
            name: node.child_by_field_name("name")?.byte_range(),
            annotations: modifiers.filter(|it| it.kind().ends_with("annotation")).map(|it| it.byte_range()).collect(),
            parameters: parameters.into_iter().filter_map(|parameter| self.name_of(parameter)).collect(),
            fields: fields.to_vec(),
            body: self.block(node.child_by_field_name("body")?),
        })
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
        let given_values = parts.iter().filter_map(|&part| self.variable_given_value(part)).collect();
        let (defines, binds) = match kind {
            StatementKind::Expression | StatementKind::Declaration => (given_values, Vec::new()),
            _ => (Vec::new(), given_values),
        };
        Statement { span: node.byte_range(), kind, defines, binds, blocks }
    }

    fn variable_given_value(&self, node: Node) -> Option<String> {
        match node.kind() {
            "variable_declarator" => node.child_by_field_name("value").and_then(|_| self.name_of(node)),
            "enhanced_for_statement" | "resource" => self.name_of(node),
            "assignment_expression" => {
                let target = node.child_by_field_name("left").filter(|left| left.kind() == "identifier")?;
                Some(self.text[target.byte_range()].to_owned())
            }
            _ => None,
        }
    }

    fn call(&self, found: &Captures) -> Call {
        Call {
            span: found["call"].byte_range(),
            receiver: found.get("receiver").copied().map(operand),
            name: found.get("name").map_or("new", |name| &self.text[name.byte_range()]).to_owned(),
            arguments: children(found["arguments"]).into_iter().map(operand).collect(),
        }
    }

    fn name_of(&self, node: Node) -> Option<String> {
        Some(self.text[node.child_by_field_name("name")?.byte_range()].to_owned())
    }
}

fn operand(node: Node) -> Operand {
    let operator = node.child_by_field_name("operator").map_or("", |operator| operator.kind());
    let is_literal = |node: Node| node.kind().ends_with("_literal") && node.kind() != "null_literal";
    let kind = match node.kind() {
        "true" | "false" => OperandKind::Literal,
        "instanceof_expression" => OperandKind::Condition,
        "unary_expression" if operator == "-" && children(node).into_iter().all(is_literal) => OperandKind::Literal,
        _ if ["!", "==", "!=", "<", "<=", ">", ">=", "&&", "||"].contains(&operator) => OperandKind::Condition,
        _ if is_literal(node) => OperandKind::Literal,
        _ if is_name(node) => OperandKind::Name,
        _ => OperandKind::Other,
    };
    Operand { span: node.byte_range(), kind }
}

fn is_name(node: Node) -> bool {
    let object = node.child_by_field_name("object").filter(|_| node.kind() == "field_access");
    node.kind() == "identifier" || object.is_some_and(|object| object.kind() == "this" || is_name(object))
}

fn declarators(declaration: Node) -> Vec<Node> {
    children(declaration).into_iter().filter(|child| child.kind() == "variable_declarator").collect()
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
