//! Builds an outline from tree-sitter's tree.

use tree_sitter::{Node, Parser};

use super::{Block, Call, Import, Method, Operand, OperandKind, Outline, Statement, StatementKind};

const TYPES: [&str; 4] = ["class_declaration", "interface_declaration", "enum_declaration", "record_declaration"];

pub fn outline(text: &str) -> Outline {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_java::LANGUAGE.into()).expect("a grammar that suits this tree-sitter");
    let tree = parser.parse(text, None).expect("no time limit is set");
    let mut reader = Reader { text, outline: Outline::default() };
    children(tree.root_node()).into_iter().for_each(|node| reader.top_level(node));
    let calls = descendants(tree.root_node(), |_| true).into_iter().filter_map(|node| reader.call(node)).collect();
    Outline { calls, ..reader.outline }
}

struct Reader<'a> {
    text: &'a str,
    outline: Outline,
}

impl Reader<'_> {
    fn top_level(&mut self, node: Node) {
        let name = || {
            let parts = children(node).into_iter().filter(|part| !part.kind().ends_with("annotation"));
            parts.map(|part| &self.text[part.byte_range()]).collect::<Vec<_>>().join(".")
        };
        match node.kind() {
            "package_declaration" => (self.outline.package, self.outline.package_end) = (name(), node.end_byte()),
            "import_declaration" => {
                let is_static = node.child(1).is_some_and(|word| word.kind() == "static");
                self.outline.imports.push(Import { span: node.byte_range(), is_static, name: name() });
            }
            kind if TYPES.contains(&kind) => self.type_declaration(node, &[]),
            _ => {}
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

    fn call(&self, node: Node) -> Option<Call> {
        let name = match node.kind() {
            "method_invocation" => self.name_of(node)?,
            "object_creation_expression" => "new".to_owned(),
            _ => return None,
        };
        let arguments = children(node.child_by_field_name("arguments")?).into_iter().map(operand).collect();
        Some(Call {
            span: node.byte_range(),
            receiver: node.child_by_field_name("object").map(operand),
            name,
            arguments,
        })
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
