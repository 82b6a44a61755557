//! Lowers classes, their members, modifiers and types.

use super::ir::*;
use super::scope::Lowering;
use super::tree::Branch;

impl Lowering {
    /// Does nothing unless the branch declares a type.
    pub fn type_declaration(&mut self, branch: Branch<'_>) {
        let kind = match branch.kind() {
            "class_declaration" => ClassKind::Class,
            "interface_declaration" => ClassKind::Interface,
            "enum_declaration" => ClassKind::Enum,
            "record_declaration" => ClassKind::Record,
            "annotation_type_declaration" => ClassKind::Annotation,
            _ => return,
        };
        let (Some(name), Some(body)) = (branch.field("name"), branch.field("body")) else { return };
        let mut modifiers = self.member_modifiers(branch);
        modifiers.is_static |= kind != ClassKind::Class || self.in_interface() && self.method.is_none();
        let interfaces = branch.field("interfaces").or(branch.child("extends_interfaces")).and_then(Branch::first);
        let supertypes = branch.field("superclass").into_iter().chain(interfaces).flat_map(Branch::children);
        let declaration = ClassDecl {
            name: name.name(),
            kind,
            modifiers,
            type_parameters: type_parameters(branch),
            supertypes: supertypes.map(type_name).collect(),
            has_value_equality: kind == ClassKind::Record,
            name_span: name.span(),
            ..ClassDecl::default()
        };
        self.class_body(declaration, branch.field("parameters"), body);
    }

    pub fn anonymous_class(&mut self, supertype: Name, body: Branch<'_>) -> u32 {
        let (supertypes, span) = (vec![TypeName::plain(supertype)], body.span());
        self.class_body(ClassDecl { supertypes, name_span: span, ..ClassDecl::default() }, None, body)
    }

    fn class_body(&mut self, declaration: ClassDecl, components: Option<Branch<'_>>, body: Branch<'_>) -> u32 {
        let index = self.unit.classes.len() as u32;
        self.unit.classes.push(ClassDecl { outer: self.class, within: self.method, ..declaration });
        let enclosing = (self.class.replace(index), self.method.take());
        self.scoped(body.span(), |lowering| {
            if enclosing.1.is_some() {
                let variables = body.all("field_declaration").flat_map(|field| field.fields("declarator"));
                variables.filter_map(|variable| variable.field("name")).for_each(|name| lowering.hide(name.name()));
            }
            components.into_iter().flat_map(Branch::children).for_each(|component| lowering.component(component));
            body.children().for_each(|member| lowering.member(member, components));
        });
        (self.class, self.method) = enclosing;
        index
    }

    fn member(&mut self, member: Branch<'_>, components: Option<Branch<'_>>) {
        match member.kind() {
            "field_declaration" | "constant_declaration" => self.fields(member),
            "method_declaration" => self.method(member, MethodKind::Method, member.field("parameters")),
            "constructor_declaration" => self.method(member, MethodKind::Constructor, member.field("parameters")),
            "compact_constructor_declaration" => self.method(member, MethodKind::Constructor, components),
            "enum_constant" => self.enum_constant(member),
            "enum_body_declarations" => member.children().for_each(|inner| self.member(inner, None)),
            "block" | "static_initializer" => {
                let block = member.child("block").filter(|_| member.kind() != "block");
                self.initializer(block.is_some(), member.span(), |lowering| {
                    lowering.statement(block.unwrap_or(member));
                });
            }
            _ => self.type_declaration(member),
        }
    }

    fn fields(&mut self, declaration: Branch<'_>) {
        let mut modifiers = self.member_modifiers(declaration);
        modifiers.is_static |= self.in_interface();
        modifiers.is_final |= self.in_interface();
        for variable in declaration.fields("declarator") {
            let (name, ty) = variable_of(variable, declaration.field("type"));
            let initializer = variable.field("value").map(|value| {
                self.initializer(modifiers.is_static, variable.span(), |lowering| {
                    let value = lowering.initial_value(Some(value), ty, variable.span());
                    lowering.assign_field(name, value, variable.span());
                })
            });
            let (class, modifiers, span) = (self.class.unwrap_or_default(), modifiers.clone(), variable.span());
            self.unit.fields.push(FieldDecl { class, name, ty, modifiers, initializer, is_enum_constant: false, span });
        }
    }

    fn component(&mut self, component: Branch<'_>) {
        let Some((name, ty)) = parameter(component) else { return };
        let modifiers = Modifiers { visibility: Visibility::Private, is_final: true, ..modifiers(component) };
        let (class, span) = (self.class.unwrap_or_default(), component.span());
        self.unit.fields.push(FieldDecl {
            class,
            name,
            ty,
            modifiers,
            initializer: None,
            is_enum_constant: false,
            span,
        });
    }

    fn enum_constant(&mut self, constant: Branch<'_>) {
        let (class, span) = (self.class.unwrap_or_default(), constant.span());
        let (name, ty) = variable_of(constant, None);
        let ty = TypeName { name: self.unit.classes[class as usize].name, ..ty };
        let initializer = Some(self.initializer(true, span, |lowering| {
            let arguments = lowering.arguments(constant);
            let body = constant.field("body").map(|body| lowering.anonymous_class(ty.name, body));
            let value = lowering.push(Code::New { ty: ty.name, arguments, body }, span);
            lowering.assign_field(name, value, span);
        }));
        let modifiers =
            Modifiers { visibility: Visibility::Public, is_static: true, is_final: true, ..Modifiers::default() };
        self.unit.fields.push(FieldDecl { class, name, ty, modifiers, initializer, is_enum_constant: true, span });
    }

    fn assign_field(&mut self, name: Name, value: NodeId, span: Span) {
        let target = self.push(Code::Name(name), span);
        self.push(Code::Assign { target, operator: None, value }, span);
    }

    fn initializer(&mut self, is_static: bool, span: Span, fill: impl FnOnce(&mut Self)) -> u32 {
        let modifiers = Modifiers { visibility: Visibility::Private, is_static, ..Modifiers::default() };
        let (kind, result) = (MethodKind::Initializer, TypeName::plain("void"));
        self.in_method(MethodDecl { kind, modifiers, result, name_span: span, span, ..MethodDecl::default() }, fill)
    }

    fn method(&mut self, branch: Branch<'_>, kind: MethodKind, parameters: Option<Branch<'_>>) {
        let Some(name) = branch.field("name") else { return };
        let mut result = branch.field("type").map_or_else(|| TypeName::plain("void"), type_name);
        result.dimensions = result.dimensions.saturating_add(dimensions(branch));
        let declaration = MethodDecl {
            name: if kind == MethodKind::Constructor { *NEW } else { name.name() },
            kind,
            modifiers: self.member_modifiers(branch),
            type_parameters: type_parameters(branch),
            result,
            is_variadic: parameters.is_some_and(|list| list.child("spread_parameter").is_some()),
            name_span: name.span(),
            span: branch.span(),
            ..MethodDecl::default()
        };
        let index = self.in_method(declaration, |lowering| {
            lowering.current().arity = lowering.parameters(parameters).len() as u32;
            branch
                .field("body")
                .map(|body| if body.has_error() { lowering.unreadable(body.span()) } else { lowering.statement(body) });
        });
        if branch.kind() == "compact_constructor_declaration" {
            super::generated::store_parameters(&mut self.unit.methods[index as usize]);
        }
    }

    /// A body with a syntax error stands for a call into a file that was skipped.
    fn unreadable(&mut self, span: Span) -> NodeId {
        let target = Some(self.push(Code::Name(UNREADABLE.into()), span));
        let call = self.push(Code::Call { target, name: "run".into(), arguments: Nodes::default() }, span);
        self.push(Code::Return(Some(call)), span)
    }

    pub fn parameters(&mut self, list: Option<Branch<'_>>) -> std::ops::Range<Slot> {
        let first = self.current().locals.len() as Slot;
        let single = list.filter(|list| list.kind() == "identifier");
        for (name, ty) in single.into_iter().chain(list.into_iter().flat_map(Branch::children)).filter_map(parameter) {
            self.declare(name, ty);
        }
        first..self.current().locals.len() as Slot
    }

    fn member_modifiers(&self, declaration: Branch<'_>) -> Modifiers {
        let mut modifiers = modifiers(declaration);
        if self.in_interface() && modifiers.visibility == Visibility::Package {
            modifiers.visibility = Visibility::Public;
        }
        modifiers
    }

    fn in_interface(&self) -> bool {
        let kind = self.class.map(|class| self.unit.classes[class as usize].kind);
        matches!(kind, Some(ClassKind::Interface | ClassKind::Annotation))
    }
}

/// The name of a declarator, and its type with any brackets that follow the name.
pub fn variable_of(variable: Branch<'_>, ty: Option<Branch<'_>>) -> (Name, TypeName) {
    let mut ty = ty.map(type_name).unwrap_or_default();
    ty.dimensions = ty.dimensions.saturating_add(dimensions(variable));
    (variable.field("name").map(Branch::name).unwrap_or_default(), ty)
}

pub fn type_name(branch: Branch<'_>) -> TypeName {
    let inner = |part: Option<Branch<'_>>| part.map(type_name).unwrap_or_default();
    match branch.kind() {
        "array_type" => {
            let element = inner(branch.field("element"));
            TypeName { dimensions: element.dimensions.saturating_add(dimensions(branch)), ..element }
        }
        "generic_type" => inner(branch.first()),
        "annotated_type" => inner(branch.children().last()),
        "scoped_type_identifier" => {
            TypeName::plain(format!("{}.{}", inner(branch.first()).name, inner(branch.children().last()).name))
        }
        _ if branch.text() == "var" => TypeName::default(),
        _ => TypeName::plain(branch.name()),
    }
}

pub fn dimensions(branch: Branch<'_>) -> u8 {
    let count = |part: Branch<'_>| if part.kind() == "dimensions" { part.text().matches('[').count() } else { 1 };
    branch.fields("dimensions").map(count).sum::<usize>().try_into().unwrap_or(u8::MAX)
}

fn parameter(branch: Branch<'_>) -> Option<(Name, TypeName)> {
    match branch.kind() {
        "formal_parameter" => Some(variable_of(branch, branch.field("type"))),
        "spread_parameter" => {
            let (name, ty) = variable_of(branch.child("variable_declarator")?, branch.field("type"));
            Some((name, TypeName { dimensions: ty.dimensions.saturating_add(1), ..ty }))
        }
        "identifier" => Some((branch.name(), TypeName::default())),
        _ => None,
    }
}

fn type_parameters(declaration: Branch<'_>) -> Vec<TypeParameter> {
    let parameter = |branch: Branch<'_>| {
        let bound = branch.child("type_bound").and_then(Branch::first).map(type_name);
        Some(TypeParameter { name: branch.child("type_identifier")?.name(), bound })
    };
    declaration.field("type_parameters").into_iter().flat_map(Branch::children).filter_map(parameter).collect()
}

fn modifiers(declaration: Branch<'_>) -> Modifiers {
    let mut modifiers = Modifiers::default();
    for part in declaration.child("modifiers").into_iter().flat_map(Branch::children) {
        if part.text().starts_with('@') {
            modifiers.annotations.extend(annotation(part));
            continue;
        }
        // The shorthand makes one token of a run of keywords.
        for word in part.text().split(' ') {
            match word {
                "public" => modifiers.visibility = Visibility::Public,
                "protected" => modifiers.visibility = Visibility::Protected,
                "private" => modifiers.visibility = Visibility::Private,
                "static" => modifiers.is_static = true,
                "final" => modifiers.is_final = true,
                "abstract" => modifiers.is_abstract = true,
                _ => {}
            }
        }
    }
    modifiers
}

fn annotation(branch: Branch<'_>) -> Option<Annotation> {
    let mut arguments = Vec::new();
    for argument in branch.field("arguments").into_iter().flat_map(Branch::children) {
        let pair = argument.field("key").zip(argument.field("value"));
        let (key, value) = pair.map_or(("value".into(), argument), |(key, value)| (key.name(), value));
        if value.kind() == "element_value_array_initializer" {
            arguments.extend(value.children().map(|item| (key, item.name())));
        } else {
            arguments.push((key, value.name()));
        }
    }
    let name = qualified_name(branch.field("name")?);
    // Nothing imports `java.lang`, so its annotations are known by their simple names.
    let simple = name.strip_prefix("java.lang.").filter(|rest| !rest.contains('.'));
    Some(Annotation { name: simple.map_or(name, Name::from), arguments })
}

pub fn qualified_name(branch: Branch<'_>) -> Name {
    if branch.text().contains(' ') { branch.text().replace(' ', "").into() } else { branch.text().into() }
}

/// None for the import of a module.
pub fn import(declaration: Branch<'_>) -> Option<Import> {
    let path = qualified_name(declaration.children().find(|part| part.kind().ends_with("identifier"))?);
    let (from, name) = match (declaration.child("asterisk"), path.rsplit_once('.')) {
        (None, Some((from, name))) => (from.into(), Some(name.into())),
        _ => (path, None),
    };
    let words = declaration.text();
    (!words.starts_with("import module ")).then(|| Import {
        from,
        name,
        is_static: words.starts_with("import static "),
    })
}
