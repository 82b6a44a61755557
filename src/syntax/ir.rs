//! The IR. Local variables are already resolved to slots; every other name is still a name.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::body::Body;
pub use super::name::Name;

pub type Slot = u32;

/// The name of every constructor.
pub static NEW: std::sync::LazyLock<Name> = std::sync::LazyLock::new(|| "new".into());

/// The class that stands in for code with a syntax error.
pub const UNREADABLE: &str = "Unreadable$";

/// Bytes of a source's text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

/// One file. Its classes, fields and methods refer to each other by their index here, however deeply they nest.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "Body<Node>: Deserialize<'de>"))]
pub struct Unit {
    pub package: Name,
    pub imports: Vec<Import>,
    pub classes: Vec<ClassDecl>,
    pub fields: Vec<FieldDecl>,
    pub methods: Vec<MethodDecl>,
    /// The names that it assigns after a dot, or through a static import.
    pub assigns_outside: Vec<Name>,
    /// Why the bodies of some methods are left out.
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Import {
    /// The package or type that is imported from.
    pub from: Name,
    /// None for a wildcard.
    pub name: Option<Name>,
    pub is_static: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ClassDecl {
    /// Empty for an anonymous class.
    pub name: Name,
    pub kind: ClassKind,
    pub modifiers: Modifiers,
    pub type_parameters: Vec<TypeParameter>,
    /// The superclass and interfaces, as written.
    pub supertypes: Vec<TypeName>,
    pub outer: Option<u32>,
    /// The method whose locals a local or anonymous class can see.
    pub within: Option<u32>,
    /// `equals` compares the fields, though no source says so.
    pub has_value_equality: bool,
    pub name_span: Span,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClassKind {
    #[default]
    Class,
    Interface,
    Enum,
    Record,
    Annotation,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Modifiers {
    pub visibility: Visibility,
    pub is_static: bool,
    pub is_final: bool,
    pub is_abstract: bool,
    pub annotations: Vec<Annotation>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Visibility {
    Private,
    #[default]
    Package,
    Protected,
    Public,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Annotation {
    pub name: Name,
    /// A key with the source text of a value. An array repeats its key.
    pub arguments: Vec<(Name, Name)>,
}

impl Annotation {
    pub fn values<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'static str> + 'a {
        self.arguments.iter().filter(move |(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct TypeParameter {
    pub name: Name,
    pub bound: Option<TypeName>,
}

/// A type as written, without its type arguments. The name is empty when the compiler infers it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypeName {
    pub name: Name,
    pub dimensions: u8,
}

impl TypeName {
    pub fn plain(name: impl Into<Name>) -> Self {
        Self { name: name.into(), dimensions: 0 }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FieldDecl {
    pub class: u32,
    pub name: Name,
    pub ty: TypeName,
    pub modifiers: Modifiers,
    /// The method that gives the field its first value.
    pub initializer: Option<u32>,
    pub is_enum_constant: bool,
    pub span: Span,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "Body<Node>: Deserialize<'de>"))]
pub struct MethodDecl {
    pub class: u32,
    pub name: Name,
    pub kind: MethodKind,
    pub modifiers: Modifiers,
    pub type_parameters: Vec<TypeParameter>,
    pub result: TypeName,
    /// The parameters are the first locals.
    pub arity: u32,
    pub is_variadic: bool,
    pub locals: Vec<Local>,
    /// Children come before their parent, so the last node is the body. Empty when there is none.
    pub nodes: Body<Node>,
    /// The compiler or Lombok writes the method. Its spans are those of the field or class that causes it.
    pub is_generated: bool,
    pub name_span: Span,
    pub span: Span,
}

impl MethodDecl {
    pub fn body(&self) -> Option<NodeId> {
        self.nodes.len().checked_sub(1).map(|last| NodeId(last as u32))
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    pub fn numbered_nodes(&self) -> impl DoubleEndedIterator<Item = (NodeId, &Node)> {
        self.nodes.iter().enumerate().map(|(index, node)| (NodeId(index as u32), node))
    }

    /// A node and all the nodes inside it.
    pub fn subtree(&self, root: NodeId) -> impl Iterator<Item = (NodeId, &Node)> {
        let span = self.node(root).span;
        let earlier = self.numbered_nodes().rev().skip(self.nodes.len() - 1 - root.index());
        earlier.take_while(move |(_, node)| span.contains(node.span))
    }

    /// Each name that it assigns, locals aside, and whether that follows something other than `this`.
    pub fn assigned_names(&self) -> impl Iterator<Item = (Name, bool)> {
        self.nodes.iter().filter_map(|node| {
            let (Code::Assign { target, .. } | Code::Increment { target, .. }) = node.code else { return None };
            match self.node(target).code {
                Code::Name(name) => Some((name, false)),
                Code::Select { target, name } => Some((name, !matches!(self.node(target).code, Code::This(None)))),
                _ => None,
            }
        })
    }

    pub fn parameters(&self) -> &[Local] {
        &self.locals[..self.arity as usize]
    }

    pub fn returns_nothing(&self) -> bool {
        self.result.name == "void"
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum MethodKind {
    #[default]
    Method,
    Constructor,
    /// A field's initial value, or an initializer block.
    Initializer,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Local {
    pub name: Name,
    pub ty: TypeName,
    /// Where the name can be used.
    pub scope_end: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub type Nodes = Box<[NodeId]>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Node {
    pub code: Code,
    pub span: Span,
}

/// An expression or a statement.
#[derive(Debug, Serialize, Deserialize)]
pub enum Code {
    Literal(Literal),
    Local(Slot),
    /// A local of the method that encloses this class.
    Captured {
        method: u32,
        slot: Slot,
    },
    /// A field, a type or a package.
    Name(Name),
    /// With the class that qualifies it, as in `Outer.this`.
    This(Option<Name>),
    Super(Option<Name>),
    Select {
        target: NodeId,
        name: Name,
    },
    Index {
        array: NodeId,
        index: NodeId,
    },
    Call {
        target: Option<NodeId>,
        name: Name,
        arguments: Nodes,
    },
    /// `body` is the anonymous class, if there is one.
    New {
        ty: Name,
        arguments: Nodes,
        body: Option<u32>,
    },
    /// `super(…)` or `this(…)`.
    Delegate {
        to_super: bool,
        arguments: Nodes,
    },
    NewArray {
        ty: TypeName,
        sizes: Nodes,
    },
    ArrayOf {
        ty: TypeName,
        items: Nodes,
    },
    Assign {
        target: NodeId,
        operator: Option<Operator>,
        value: NodeId,
    },
    Increment {
        target: NodeId,
        operator: Operator,
        is_postfix: bool,
    },
    Unary {
        operator: Unary,
        operand: NodeId,
    },
    Binary {
        operator: Operator,
        left: NodeId,
        right: NodeId,
    },
    Cast {
        ty: TypeName,
        value: NodeId,
    },
    Is {
        value: NodeId,
        pattern: Box<Pattern>,
    },
    ClassLiteral(TypeName),
    Lambda {
        parameters: Range<Slot>,
        body: NodeId,
    },
    MethodRef {
        target: NodeId,
        name: Name,
    },
    /// Both `if` and `?:`.
    If {
        condition: NodeId,
        then: NodeId,
        otherwise: Option<NodeId>,
    },
    Switch {
        value: NodeId,
        cases: Box<[Case]>,
    },

    Block(Nodes),
    Declare {
        slot: Slot,
        value: Option<NodeId>,
    },
    /// An expression whose value is dropped.
    Discard(NodeId),
    Loop {
        condition: Option<NodeId>,
        body: NodeId,
        update: Option<NodeId>,
        tests_first: bool,
    },
    ForEach {
        slot: Slot,
        source: NodeId,
        body: NodeId,
    },
    Labeled {
        label: Name,
        body: NodeId,
    },
    Break(Option<Name>),
    Continue(Option<Name>),
    Yield(NodeId),
    Return(Option<NodeId>),
    Throw(NodeId),
    Assert(NodeId),
    Try(Box<Try>),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Literal {
    Null,
    Bool(bool),
    Int(i32),
    Long(i64),
    Char(u16),
    Float(f32),
    Double(f64),
    Text(Name),
    /// A string with half a surrogate pair, which Rust's strings cannot hold.
    TextBlock,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unary {
    Not,
    Negate,
    Complement,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Pattern {
    pub ty: TypeName,
    pub binds: Option<Slot>,
    pub components: Vec<Pattern>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Case {
    pub constants: Nodes,
    pub patterns: Vec<Pattern>,
    pub guard: Option<NodeId>,
    pub is_default: bool,
    pub falls_through: bool,
    pub body: NodeId,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Try {
    /// Expressions that give the resources to close. Their declarations open `body`.
    pub resources: Nodes,
    pub body: NodeId,
    pub catches: Vec<Catch>,
    pub finally: Option<NodeId>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Catch {
    pub types: Vec<TypeName>,
    pub slot: Slot,
    pub body: NodeId,
}
