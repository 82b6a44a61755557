//! The operations. They work on registers, of which a method's locals are the first.

use std::ops::Range;

use crate::resolve::{Callee, ClassId, FieldId, MethodId, Primitive, Type};
use crate::syntax::{Literal, Name, NodeId, Operator, Slot, Span, Unary};

pub type Register = u32;
pub type Label = u32;
pub type Block = Box<[Step]>;

/// One method, lowered.
pub struct Code {
    pub body: Block,
    pub lambdas: Vec<Lambda>,
    pub registers: u32,
    pub this: Register,
    /// The type of each parameter that is a primitive.
    pub parameters: Box<[Option<Primitive>]>,
    /// The field that a plain getter returns.
    pub gets: Option<FieldId>,
    /// It does nothing but store its parameter in a field, and perhaps return its object.
    pub is_plain_setter: bool,
}

pub struct Step {
    pub op: Op,
    pub span: Span,
}

pub enum Op {
    Constant {
        to: Register,
        constant: Constant,
    },
    /// Converts if it has a type.
    Copy {
        to: Register,
        from: Register,
        ty: Option<Primitive>,
    },
    /// Starts a variable's life.
    Declare {
        to: Register,
        from: Option<Register>,
    },
    /// Changes a variable, which code outside the present branch may read.
    Assign {
        to: Register,
        from: Register,
    },
    Load {
        to: Register,
        from: Location,
    },
    Store {
        to: Location,
        from: Register,
    },
    Unary {
        to: Register,
        operator: Unary,
        operand: Register,
    },
    Binary {
        to: Register,
        operator: Operator,
        left: Register,
        right: Register,
    },
    Is {
        to: Register,
        value: Register,
        ty: Box<Type>,
    },
    /// Whether a switch takes a case, whose label is a value or an enum constant's name.
    Selects {
        to: Register,
        value: Register,
        label: Option<Register>,
        name: Option<Name>,
    },
    /// The code crashes on some values: it unboxes, locks or throws this one, or casts it to the type.
    Need {
        value: Register,
        ty: Option<Box<Type>>,
    },
    Assert(Register),
    Array {
        to: Register,
        array: Box<NewArray>,
    },
    Closure {
        to: Register,
        lambda: u32,
        receiver: Option<Register>,
    },
    Call {
        to: Register,
        site: Box<CallSite>,
    },
    /// Runs the class's instance initializers.
    Initialize,
    If(Box<If>),
    /// Repeats until something jumps out.
    Loop(Block),
    /// Blocks that run one after another. An exit to a block's label goes on after that block.
    Labeled(Box<[(Block, Label)]>),
    Exit(Label),
    Return(Option<Register>),
    Throw(Register),
    Try(Box<Try>),
}

pub enum Constant {
    Literal(Literal),
    Text(&'static str),
    Class(Box<Type>),

    Unknown,
}

#[derive(Clone, Copy)]
pub enum Location {
    Field(Register, FieldId),
    /// A field of something whose static type is not known, or an array's length.
    Named(Register, Name),
    Static(FieldId),
    Element(Register, Register),
    /// The nearest instance of a class, from `this` outwards.
    Outer(ClassId),
    /// A local of the method around this class.
    Captured(MethodId, Slot),
    /// A field that a library's class has.
    Unknown,
}

pub struct NewArray {
    pub ty: Type,
    /// Its items, or else its sizes.
    pub operands: Box<[Register]>,
    pub is_listed: bool,
}

pub struct If {
    pub condition: Register,
    pub then: Block,
    pub otherwise: Block,
}

pub struct Try {
    pub body: Block,
    pub catches: Box<[Catch]>,
    pub finally: Block,
}

pub struct Catch {
    pub types: Box<[Type]>,
    pub slot: Slot,
    pub body: Block,
}

#[derive(Default)]
pub struct CallSite {
    pub name: Name,
    pub callee: Callee,
    pub form: Form,
    pub receiver: Option<Register>,
    pub arguments: Box<[Register]>,
    /// Static types. A call that no source spells out has none.
    pub argument_types: Box<[Type]>,
    /// What stands before the dot, or else the class that the call is written in.
    pub receiver_type: Type,
    pub result: Type,
    pub is_dropped: bool,
    /// Its receiver is written as a field.
    pub is_on_field: bool,
    pub node: Option<(MethodId, NodeId)>,
}

#[derive(Default)]
pub enum Form {
    #[default]
    Virtual,
    Super,
    /// With the locals that a local or anonymous class captures.
    New(Box<[Slot]>),
    /// `super(…)` or `this(…)`.
    Delegate,
    /// It reads a static field of a library's class.
    Constant,
    /// It starts a for-each loop that visits every item, so their order matters little.
    WholeIteration,
}

pub struct Lambda {
    pub node: NodeId,
    pub span: Span,
    pub runs: Runs,
    pub captures: Box<[Slot]>,
    /// The fields of `this` that it reads, if it does nothing else with `this`.
    pub reads: Option<Box<[FieldId]>>,
}

pub enum Runs {
    Body(Range<Slot>, Block),
    Reference(CallSite),
}
