//! The members that Lombok's annotations generate. A call to one that is missing here is a call that cannot be
//! followed, so it is unknown and never wrong.

use super::generated::{
    add_unless_declared, constructor, factory, getter, instance_fields, public, setter, unknown_start,
};
use super::ir::*;

const LOGGERS: [&str; 8] = ["Slf4j", "XSlf4j", "Log", "Log4j", "Log4j2", "CommonsLog", "Flogger", "JBossLog"];

pub fn add_members(unit: &mut Unit) {
    let modifiers = unit.classes.iter().map(|class| &class.modifiers);
    let annotations = modifiers.chain(unit.fields.iter().map(|field| &field.modifiers)).flat_map(|it| &it.annotations);
    let mut names = unit.imports.iter().map(|import| import.from).chain(annotations.map(|annotation| annotation.name));
    if !names.any(is_in_lombok) {
        return;
    }
    for class in 0..unit.classes.len() as u32 {
        let on_class = unit.classes[class as usize].modifiers.clone();
        add_accessors(unit, class, &on_class);
        add_constructors(unit, class, &on_class);
        if find(&on_class, &["Builder"]).is_some() {
            add_builder(unit, class);
        }
        if find(&on_class, &LOGGERS).is_some() {
            add_logger(unit, class);
        }
        unit.classes[class as usize].has_value_equality |=
            find(&on_class, &["Data", "Value", "EqualsAndHashCode"]).is_some();
    }
}

fn add_accessors(unit: &mut Unit, class: u32, on_class: &Modifiers) {
    let own_type = TypeName::plain(unit.classes[class as usize].name);
    for field in unit.fields.iter().filter(|field| field.class == class).cloned().collect::<Vec<_>>() {
        let inherited = |names: &[&str]| find(on_class, names).filter(|_| !field.modifiers.is_static);
        let visibility = |names: &[&str]| find(&field.modifiers, &names[..1]).or(inherited(names)).and_then(access);
        let style = find(&field.modifiers, &["Accessors"]).or(inherited(&["Accessors"]));
        let has_style = |key: &str| style.is_some_and(|style| style.values(key).any(|value| value == "true"));
        let (get, set) = if has_style("fluent") { (field.name, field.name) } else { accessor_names(&field) };
        let result = (has_style("fluent") || has_style("chain")).then_some(own_type);
        let readable = visibility(&["Getter", "Data", "Value"]).map(|visibility| (getter(&field, get), visibility));
        let writable = visibility(&["Setter", "Data"]).filter(|_| !field.modifiers.is_final);
        for (mut method, visibility) in
            readable.into_iter().chain(writable.map(|visibility| (setter(&field, set, result), visibility)))
        {
            method.modifiers.visibility = visibility;
            add_unless_declared(unit, method);
        }
    }
}

fn add_constructors(unit: &mut Unit, class: u32, on_class: &Modifiers) {
    let has = |names: &[&str]| find(on_class, names).is_some();
    let has_none = !has(&["NoArgsConstructor", "RequiredArgsConstructor", "AllArgsConstructor"])
        && !unit.methods.iter().any(|method| method.class == class && method.kind == MethodKind::Constructor);
    let all = settable_fields(unit, class);
    let is_required = |field: &&FieldDecl| {
        field.initializer.is_none() && (field.modifiers.is_final || find(&field.modifiers, &["NonNull"]).is_some())
    };
    let required: Vec<FieldDecl> = all.iter().filter(is_required).cloned().collect();
    let wanted: [(bool, &[FieldDecl]); 3] = [
        (has(&["NoArgsConstructor"]), &[]),
        (has(&["RequiredArgsConstructor"]) || has_none && has(&["Data"]) && !has(&["Builder"]), &required),
        (has(&["AllArgsConstructor"]) || has_none && has(&["Value", "Builder"]), &all),
    ];
    for (_, fields) in wanted.into_iter().filter(|(is_wanted, _)| *is_wanted) {
        unit.methods.push(constructor(class, fields, unit.classes[class as usize].name_span));
    }
}

fn add_builder(unit: &mut Unit, class: u32) {
    let (built, span) = (unit.classes[class as usize].name, unit.classes[class as usize].name_span);
    let name = Name::from(format!("{built}Builder"));
    let mut fields = settable_fields(unit, class);
    if unit.classes.iter().any(|declared| declared.name == name) {
        return;
    }
    let builder = unit.classes.len() as u32;
    let modifiers = Modifiers { is_static: true, ..public() };
    unit.classes.push(ClassDecl { name, modifiers, outer: Some(class), name_span: span, ..ClassDecl::default() });
    for field in &mut fields {
        let has_default = find(&field.modifiers, &["Default", "Singular"]).is_some();
        let modifiers = Modifiers { visibility: Visibility::Private, ..Modifiers::default() };
        *field = FieldDecl { class: builder, modifiers, initializer: None, ..*field };
        unit.methods.extend(has_default.then(|| unknown_start(field)));
        unit.methods.push(setter(field, field.name, Some(TypeName::plain(name))));
    }
    unit.methods.push(factory(builder, "build".into(), built, &fields, span));
    unit.fields.extend(fields);
    let mut start = factory(class, "builder".into(), name, &[], span);
    start.modifiers.is_static = true;
    add_unless_declared(unit, start);
}

fn add_logger(unit: &mut Unit, class: u32) {
    let (ty, span) = (TypeName::plain("org.slf4j.Logger"), unit.classes[class as usize].name_span);
    let modifiers = Modifiers { visibility: Visibility::Private, is_static: true, ..Modifiers::default() };
    unit.fields.push(FieldDecl {
        class,
        name: "log".into(),
        ty,
        modifiers,
        initializer: None,
        is_enum_constant: false,
        span,
    });
}

fn settable_fields(unit: &Unit, class: u32) -> Vec<FieldDecl> {
    let mut fields = instance_fields(unit, class);
    fields.retain(|field| {
        !field.modifiers.is_final || field.initializer.is_none() || find(&field.modifiers, &["Default"]).is_some()
    });
    fields
}

fn accessor_names(field: &FieldDecl) -> (Name, Name) {
    let is_flag = field.ty == TypeName::plain("boolean");
    let stem = field.name.strip_prefix("is").filter(|rest| is_flag && rest.starts_with(char::is_uppercase));
    let mut letters = stem.unwrap_or(&field.name).chars();
    let stem: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    (format!("{}{stem}", if is_flag { "is" } else { "get" }).into(), format!("set{stem}").into())
}

fn access(annotation: &Annotation) -> Option<Visibility> {
    match annotation.values("value").next().and_then(|level| level.rsplit('.').next()) {
        Some("NONE") => None,
        Some("PRIVATE") => Some(Visibility::Private),
        Some("PACKAGE") => Some(Visibility::Package),
        Some("PROTECTED") => Some(Visibility::Protected),
        _ => Some(Visibility::Public),
    }
}

/// Lombok's annotation with the earliest of these names.
fn find<'m>(modifiers: &'m Modifiers, names: &[&str]) -> Option<&'m Annotation> {
    let own =
        || modifiers.annotations.iter().filter(|it| is_in_lombok(it.name) || it.name.starts_with(char::is_uppercase));
    names.iter().find_map(|name| own().find(|found| found.name.rsplit('.').next() == Some(name)))
}

fn is_in_lombok(name: Name) -> bool {
    name.split('.').next() == Some("lombok")
}
