//! The shape of a test file as `fix` needs it for editing: where its imports, methods and statements lie.

mod read;

use std::ops::Range;

pub type Span = Range<usize>;

#[derive(Debug, Default)]
pub struct Outline {
    pub package: String,
    /// Where the package declaration ends, or 0.
    pub package_end: usize,
    pub imports: Vec<Import>,
    /// The types that the file declares, at any depth.
    pub types: Vec<String>,
    /// The methods of named classes.
    pub methods: Vec<Method>,
    /// Every method call, in order of its start.
    pub calls: Vec<Call>,
}

#[derive(Debug)]
pub struct Import {
    pub span: Span,
    pub is_static: bool,
    /// May end in `.*`.
    pub name: String,
}

#[derive(Debug)]
pub struct Method {
    /// With its annotations.
    pub span: Span,
    pub name: Span,
    pub annotations: Vec<Span>,
    /// Those of its class and of the classes around it.
    pub fields: Vec<String>,
    pub body: Block,
}

#[derive(Debug, Default)]
pub struct Block {
    pub statements: Vec<Statement>,
}

#[derive(Debug)]
pub struct Statement {
    pub span: Span,
    pub kind: StatementKind,
    /// The variables that have a value after it, through its own declaration or assignment.
    pub defines: Vec<String>,
    /// Not those inside lambdas or classes, which may run at another time.
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatementKind {
    Expression,
    Declaration,
    Loop,
    /// Nothing can follow it.
    Jump,
    Other,
}

#[derive(Debug)]
pub struct Call {
    pub span: Span,
    pub receiver: Option<Operand>,
    /// `new` for a constructor.
    pub name: String,
    pub arguments: Vec<Operand>,
}

#[derive(Debug)]
pub struct Operand {
    pub span: Span,
    pub kind: OperandKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OperandKind {
    /// A variable, a type or a chain of fields.
    Name,
    Literal,
    /// A comparison or a logical operation.
    Condition,
    Other,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        read::outline(text)
    }

    pub fn method_at(&self, offset: usize) -> Option<&Method> {
        self.methods.iter().find(|method| method.span.contains(&offset))
    }

    pub fn calls_in(&self, span: &Span) -> &[Call] {
        let index = |offset: usize| self.calls.partition_point(|call| call.span.start < offset);
        &self.calls[index(span.start)..index(span.end)]
    }
}

impl Block {
    /// Each statement that holds the offset, outermost first, as its block and its index there.
    pub fn path_to(&self, offset: usize) -> Vec<(&Block, usize)> {
        let Some(index) = self.statements.iter().position(|statement| statement.span.contains(&offset)) else {
            return Vec::new();
        };
        let inner = self.statements[index].blocks.iter().flat_map(|block| block.path_to(offset));
        [(self, index)].into_iter().chain(inner).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_which_variables_each_statement_of_a_test_defines() {
        let text = "class A { int a, b; class B { int c; @Test void t(int d) { int e = 1, f; f = 2; \
            for (int g : h) { check(-1, !i, j.k, l()); } } } class C { int m; } }";
        let outline = Outline::of(text);
        let [method] = &outline.methods[..] else { panic!("{outline:?}") };
        assert_eq!([outline.types.concat(), method.fields.concat()], ["ABC", "abc"]);
        let variables = method.body.statements.iter().map(|it| it.defines.concat());
        assert_eq!(variables.collect::<Vec<_>>(), ["e", "f", ""]);
        let kinds: Vec<OperandKind> = outline.calls[0].arguments.iter().map(|argument| argument.kind).collect();
        assert_eq!(kinds, [OperandKind::Literal, OperandKind::Condition, OperandKind::Name, OperandKind::Other]);
    }
}
