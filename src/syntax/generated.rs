//! Members that no source spells out: the pieces that records and Lombok are made of, and those of records.

use super::ir::*;

pub fn add_record_members(unit: &mut Unit) {
    for class in 0..unit.classes.len() as u32 {
        if unit.classes[class as usize].kind != ClassKind::Record {
            continue;
        }
        let components = instance_fields(unit, class);
        for component in &components {
            add_unless_declared(unit, getter(component, component.name));
        }
        let has_components = |method: &MethodDecl| {
            method.parameters().iter().map(|local| local.ty).eq(components.iter().map(|field| field.ty))
        };
        let mut constructors =
            unit.methods.iter().filter(|method| method.class == class && method.kind == MethodKind::Constructor);
        if !constructors.any(has_components) {
            unit.methods.push(constructor(class, &components, unit.classes[class as usize].name_span));
        }
    }
}

pub fn instance_fields(unit: &Unit, class: u32) -> Vec<FieldDecl> {
    unit.fields.iter().filter(|field| field.class == class && !field.modifiers.is_static).cloned().collect()
}

pub fn add_unless_declared(unit: &mut Unit, method: MethodDecl) {
    let key = |method: &MethodDecl| (method.class, method.name, method.arity);
    if !unit.methods.iter().any(|declared| key(declared) == key(&method)) {
        unit.methods.push(method);
    }
}

pub fn getter(field: &FieldDecl, name: Name) -> MethodDecl {
    let mut method = method(field.class, name, field.ty, field.span);
    method.modifiers.is_static = field.modifiers.is_static;
    let value = push(&mut method, Code::Name(field.name));
    push(&mut method, Code::Return(Some(value)));
    method
}

/// With a `result`, the setter returns its object.
pub fn setter(field: &FieldDecl, name: Name, result: Option<TypeName>) -> MethodDecl {
    let mut method = method(field.class, name, result.unwrap_or(TypeName::plain("void")), field.span);
    method.modifiers.is_static = field.modifiers.is_static;
    take_parameters(&mut method, std::slice::from_ref(field));
    let mut steps = vec![store(&mut method, 0)];
    if result.is_some() {
        let this = push(&mut method, Code::This(None));
        steps.push(push(&mut method, Code::Return(Some(this))));
    }
    push(&mut method, Code::Block(steps.into()));
    method
}

pub fn constructor(class: u32, fields: &[FieldDecl], span: Span) -> MethodDecl {
    let mut method = method(class, "new".into(), TypeName::plain("void"), span);
    method.kind = MethodKind::Constructor;
    take_parameters(&mut method, fields);
    store_parameters(&mut method);
    method
}

/// An initializer that gives a field a value of which nothing is known.
pub fn unknown_start(field: &FieldDecl) -> MethodDecl {
    let mut method = method(field.class, Name::default(), TypeName::plain("void"), field.span);
    method.kind = MethodKind::Initializer;
    let (target, value) = (push(&mut method, Code::Name(field.name)), push(&mut method, Code::Block(Nodes::default())));
    push(&mut method, Code::Assign { target, operator: None, value });
    method
}

/// A method that returns `new Made(…)`, from the fields that it names.
pub fn factory(class: u32, name: Name, made: Name, fields: &[FieldDecl], span: Span) -> MethodDecl {
    let mut method = method(class, name, TypeName::plain(made), span);
    let arguments = fields.iter().map(|field| push(&mut method, Code::Name(field.name))).collect();
    let value = push(&mut method, Code::New { ty: made, arguments, body: None });
    push(&mut method, Code::Return(Some(value)));
    method
}

/// Ends a constructor by storing each parameter in the field of its name.
pub fn store_parameters(method: &mut MethodDecl) {
    let mut steps: Vec<NodeId> = method.body().into_iter().collect();
    steps.extend((0..method.arity).map(|slot| store(method, slot)));
    push(method, Code::Block(steps.into()));
}

pub fn public() -> Modifiers {
    Modifiers { visibility: Visibility::Public, ..Modifiers::default() }
}

fn method(class: u32, name: Name, result: TypeName, span: Span) -> MethodDecl {
    MethodDecl {
        class,
        name,
        modifiers: public(),
        result,
        is_generated: true,
        name_span: span,
        span,
        ..MethodDecl::default()
    }
}

fn take_parameters(method: &mut MethodDecl, fields: &[FieldDecl]) {
    method.locals = fields.iter().map(|field| Local { name: field.name, ty: field.ty, scope_end: 0 }).collect();
    method.arity = fields.len() as u32;
}

fn store(method: &mut MethodDecl, slot: Slot) -> NodeId {
    let name = method.locals[slot as usize].name;
    let (target, value) = (push(method, Code::Name(name)), push(method, Code::Local(slot)));
    push(method, Code::Assign { target, operator: None, value })
}

fn push(method: &mut MethodDecl, code: Code) -> NodeId {
    method.nodes.push(Node { code, span: method.name_span });
    NodeId(method.nodes.len() as u32 - 1)
}
