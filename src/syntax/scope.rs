//! The state of lowering one file: the unit so far, and the locals in scope.

use super::declarations::{import, qualified_name};
use super::ir::{Code, Local, MethodDecl, Name, Node, NodeId, Slot, Span, TypeName, Unit};
use super::tree::Branch;

pub struct Lowering {
    pub unit: Unit,
    /// The class whose members are being lowered.
    pub class: Option<u32>,
    /// The method that receives nodes.
    pub method: Option<u32>,
    visible: Vec<Visible>,
    /// Methods are lowered into this and copied out, as growing each one's own list would leave holes all over the heap.
    spare: Vec<Node>,
}

struct Visible {
    name: Name,
    /// None for a field, which hides the locals of enclosing methods.
    local: Option<(u32, Slot)>,
}

impl Lowering {
    pub fn new() -> Self {
        Self { unit: Unit::default(), class: None, method: None, visible: Vec::new(), spare: Vec::with_capacity(256) }
    }

    pub fn file(mut self, root: Branch<'_>) -> Unit {
        for declaration in root.children() {
            match declaration.kind() {
                "package_declaration" => {
                    self.unit.package = declaration.children().last().map(qualified_name).unwrap_or_default()
                }
                "import_declaration" => self.unit.imports.extend(import(declaration)),
                _ => {
                    self.type_declaration(declaration);
                }
            }
        }
        self.unit
    }

    /// Adds a method, and makes it the one that `fill` lowers into.
    pub fn in_method(&mut self, declaration: MethodDecl, fill: impl FnOnce(&mut Self)) -> u32 {
        let (index, span) = (self.unit.methods.len() as u32, declaration.span);
        self.unit.methods.push(MethodDecl { class: self.class.unwrap_or_default(), ..declaration });
        let enclosing = self.method.replace(index);
        *self.current().nodes = std::mem::take(&mut self.spare);
        self.scoped(span, fill);
        let mut lowered = std::mem::take(&mut *self.current().nodes);
        // The method gets a list of just its size, and the grown one serves the next.
        self.current().nodes.append(&mut lowered);
        self.spare = lowered;
        self.method = enclosing;
        index
    }

    pub fn scoped<T>(&mut self, span: Span, inside: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.visible.len();
        let result = inside(self);
        for (method, slot) in self.visible.drain(depth..).filter_map(|visible| visible.local) {
            self.unit.methods[method as usize].locals[slot as usize].scope_end = span.end;
        }
        result
    }

    pub fn current(&mut self) -> &mut MethodDecl {
        &mut self.unit.methods[self.method.expect("code is lowered inside a method") as usize]
    }

    pub fn declare(&mut self, name: Name, ty: TypeName) -> Slot {
        let slot = self.current().locals.len() as Slot;
        self.current().locals.push(Local { name, ty, scope_end: 0 });
        self.visible.push(Visible { name, local: self.method.map(|method| (method, slot)) });
        slot
    }

    pub fn hide(&mut self, name: Name) {
        self.visible.push(Visible { name, local: None });
    }

    pub fn variable(&self, name: Name) -> Code {
        match self.visible.iter().rev().find(|visible| visible.name == name).and_then(|visible| visible.local) {
            Some((method, slot)) if Some(method) == self.method => Code::Local(slot),
            Some((method, slot)) => Code::Captured { method, slot },
            None => Code::Name(name),
        }
    }

    pub fn push(&mut self, code: Code, span: Span) -> NodeId {
        let nodes = &mut self.current().nodes;
        nodes.push(Node { code, span });
        NodeId(nodes.len() as u32 - 1)
    }
}
