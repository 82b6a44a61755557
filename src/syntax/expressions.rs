//! Lowers expressions.

use super::declarations::{dimensions, type_name};
use super::ir::*;
use super::literals::literal;
use super::scope::Lowering;
use super::tree::Branch;

impl Lowering {
    pub fn expression(&mut self, branch: Branch<'_>) -> NodeId {
        if let ("parenthesized_expression", Some(inner)) = (branch.kind(), branch.first()) {
            return self.expression(inner);
        }
        let code = self.expression_code(branch);
        self.push(code, branch.span())
    }

    /// The grammar promises the field, but a missing one must not be a panic.
    pub fn part(&mut self, parent: Branch<'_>, field: &'static str) -> NodeId {
        self.initial_value(parent.field(field), TypeName::default(), parent.span())
    }

    /// Lowers a value that may be `{…}`, which takes its type from the variable.
    pub fn initial_value(&mut self, value: Option<Branch<'_>>, ty: TypeName, fallback: Span) -> NodeId {
        match value {
            Some(list) if list.kind() == "array_initializer" => {
                let items = self.array_items(list, ty);
                self.push(Code::ArrayOf { ty, items }, list.span())
            }
            Some(value) => self.expression(value),
            None => self.push(Code::Block(Nodes::default()), fallback),
        }
    }

    pub fn arguments(&mut self, call: Branch<'_>) -> Nodes {
        call.field("arguments").into_iter().flat_map(Branch::children).map(|item| self.expression(item)).collect()
    }

    pub fn pattern(&mut self, branch: Branch<'_>) -> Pattern {
        let mut parts = branch.children().filter(|part| part.kind() != "modifiers");
        match (branch.kind(), parts.next(), parts.next()) {
            ("pattern", Some(inner), _) => self.pattern(inner),
            ("record_pattern", Some(ty), Some(body)) => {
                let components = body.children().map(|component| self.pattern(component)).collect();
                Pattern { ty: type_name(ty), binds: None, components }
            }
            (_, Some(ty), name @ Some(_)) => self.type_pattern(ty, name),
            _ => Pattern::default(),
        }
    }

    fn type_pattern(&mut self, ty: Branch<'_>, name: Option<Branch<'_>>) -> Pattern {
        let ty = type_name(ty);
        Pattern { ty, binds: name.map(|name| self.declare(name.name(), ty)), components: Vec::new() }
    }

    fn expression_code(&mut self, branch: Branch<'_>) -> Code {
        let name_of = |field| branch.field(field).map(Branch::name).unwrap_or_default();
        let type_of = |field| branch.field(field).map(type_name).unwrap_or_default();
        let operator_after = |field| branch.field(field).map(Branch::operator_after).unwrap_or_default();
        match branch.kind() {
            "identifier" => self.variable(branch.name()),
            "this" => Code::This(None),
            "super" => Code::Super(None),
            "method_invocation" => {
                Code::Call { target: self.target(branch), name: name_of("name"), arguments: self.arguments(branch) }
            }
            "field_access" => match (branch.field("object"), name_of("field")) {
                (Some(class), name) if name == "this" => Code::This(Some(class.name())),
                (_, name) => self.target(branch).map_or(Code::Name(name), |target| Code::Select { target, name }),
            },
            "array_access" => Code::Index { array: self.part(branch, "array"), index: self.part(branch, "index") },
            "object_creation_expression" => {
                let (ty, arguments) = (type_of("type").name, self.arguments(branch));
                Code::New { ty, arguments, body: branch.child("class_body").map(|body| self.anonymous_class(ty, body)) }
            }
            "array_creation_expression" => {
                self.new_array(branch, TypeName { dimensions: dimensions(branch), ..type_of("type") })
            }
            "assignment_expression" => Code::Assign {
                target: self.part(branch, "left"),
                operator: operator_after("left").strip_suffix('=').and_then(operator),
                value: self.part(branch, "right"),
            },
            "binary_expression" => Code::Binary {
                operator: operator(operator_after("left")).unwrap_or(Operator::Add),
                left: self.part(branch, "left"),
                right: self.part(branch, "right"),
            },
            "unary_expression" => self.unary(branch),
            "update_expression" => self.increment(branch),
            "ternary_expression" => Code::If {
                condition: self.part(branch, "condition"),
                then: self.part(branch, "consequence"),
                otherwise: Some(self.part(branch, "alternative")),
            },
            "cast_expression" => Code::Cast { ty: type_of("type"), value: self.part(branch, "value") },
            "instanceof_expression" => self.instance_test(branch),
            "class_literal" => Code::ClassLiteral(branch.first().map(type_name).unwrap_or_default()),
            "lambda_expression" => self.scoped(branch.span(), |lowering| lowering.lambda(branch)),
            "method_reference" => self.method_reference(branch),
            "switch_expression" => self.switch(branch, true),
            kind => literal(kind, branch.text()).map_or_else(|| Code::Block(Nodes::default()), Code::Literal),
        }
    }

    fn target(&mut self, access: Branch<'_>) -> Option<NodeId> {
        let object = access.field("object")?;
        Some(match access.child("super").filter(|_| object.kind() != "super") {
            Some(keyword) => self.push(Code::Super(Some(object.name())), keyword.span()),
            None => self.expression(object),
        })
    }

    fn new_array(&mut self, branch: Branch<'_>, ty: TypeName) -> Code {
        if let Some(list) = branch.field("value") {
            return Code::ArrayOf { ty, items: self.array_items(list, ty) };
        }
        let sizes = branch.all("dimensions_expr").filter_map(|size| size.children().last());
        Code::NewArray { ty, sizes: sizes.map(|size| self.expression(size)).collect() }
    }

    fn array_items(&mut self, list: Branch<'_>, ty: TypeName) -> Nodes {
        let element = TypeName { dimensions: ty.dimensions.saturating_sub(1), ..ty };
        list.children().map(|item| self.initial_value(Some(item), element, item.span())).collect()
    }

    fn unary(&mut self, branch: Branch<'_>) -> Code {
        let operand = self.part(branch, "operand");
        match branch.text().as_bytes().first() {
            Some(b'!') => Code::Unary { operator: Unary::Not, operand },
            Some(b'-') => Code::Unary { operator: Unary::Negate, operand },
            Some(b'~') => Code::Unary { operator: Unary::Complement, operand },
            _ => {
                let zero = self.push(Code::Literal(Literal::Int(0)), branch.span());
                Code::Binary { operator: Operator::Add, left: operand, right: zero }
            }
        }
    }

    fn increment(&mut self, branch: Branch<'_>) -> Code {
        let text = branch.text();
        let is_postfix = !text.starts_with(['+', '-']);
        let adds = if is_postfix { text.ends_with('+') } else { text.starts_with('+') };
        let target = self.initial_value(branch.first(), TypeName::default(), branch.span());
        Code::Increment { target, operator: if adds { Operator::Add } else { Operator::Subtract }, is_postfix }
    }

    fn instance_test(&mut self, branch: Branch<'_>) -> Code {
        let value = self.part(branch, "left");
        let pattern = match (branch.field("pattern"), branch.field("right")) {
            (Some(record), _) => self.pattern(record),
            (None, ty) => ty.map(|ty| self.type_pattern(ty, branch.field("name"))).unwrap_or_default(),
        };
        Code::Is { value, pattern: Box::new(pattern) }
    }

    fn lambda(&mut self, branch: Branch<'_>) -> Code {
        let parameters = self.parameters(branch.field("parameters"));
        let body = match branch.field("body") {
            Some(block) if block.kind() == "block" => self.statement(block),
            _ => self.part(branch, "body"),
        };
        Code::Lambda { parameters, body }
    }

    fn method_reference(&mut self, branch: Branch<'_>) -> Code {
        let name =
            branch.children().skip(1).find(|part| part.kind() == "identifier").map_or("new".into(), Branch::name);
        let target = match branch.first() {
            Some(ty) if ty.kind().contains("type") => {
                let written = type_name(ty);
                let mut parts = written.name.as_str().split('.').map(Name::from);
                let first = self.variable(parts.next().filter(|_| written.dimensions == 0).unwrap_or("Object".into()));
                let first = self.push(first, ty.span());
                parts.fold(first, |target, name| self.push(Code::Select { target, name }, ty.span()))
            }
            value => self.initial_value(value, TypeName::default(), branch.span()),
        };
        Code::MethodRef { target, name }
    }
}

fn operator(symbol: &str) -> Option<Operator> {
    Some(match symbol {
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        "%" => Operator::Remainder,
        "<<" => Operator::ShiftLeft,
        ">>" => Operator::ShiftRight,
        ">>>" => Operator::ShiftRightUnsigned,
        "&" => Operator::BitAnd,
        "|" => Operator::BitOr,
        "^" => Operator::BitXor,
        "&&" => Operator::And,
        "||" => Operator::Or,
        "==" => Operator::Equal,
        "!=" => Operator::NotEqual,
        "<" => Operator::Less,
        "<=" => Operator::LessOrEqual,
        ">" => Operator::Greater,
        ">=" => Operator::GreaterOrEqual,
        _ => return None,
    })
}
