//! Fills a test's fields as Mockito and a dependency injection container would.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::mocks::{Mock, Mocks, Style, mock_in};
use super::things::{Thing, Things};
use crate::domain::{Data, ObjectId, Origin, Value};
use crate::evidence::Unseen;
use crate::interp::containers::add_vaguely;
use crate::interp::{Arguments, Call, Host, Outcome, State, fields};
use crate::library::Mark;
use crate::resolve::{ClassId, FieldId, Type};
use crate::syntax::{Annotation, NEW, Name};

/// The one instance that a container has of each class.
pub type Beans<'a> = RefCell<FxHashMap<ClassId, Value<'a>>>;

pub fn inject_fields<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    mocks: &Mocks<'a>,
    beans: &Beans<'a>,
    test: ObjectId,
) -> Outcome<'a, ()> {
    let program = host.program;
    let is_annotated = |&field: &FieldId| !program[field].decl.modifiers.annotations.is_empty();
    let annotated: Vec<FieldId> = host.world[test]
        .class()
        .into_iter()
        .flat_map(|class| program.instance_fields(class))
        .filter(is_annotated)
        .collect();
    // Mocks exist before anything that they are injected into.
    for mark in [Mark::Mock, Mark::StrictMock, Mark::Captor, Mark::Spy, Mark::InjectMocks, Mark::Injected] {
        for &field in &annotated {
            let Some(&(_, annotation)) =
                program.marked(program[field].class, &program[field].decl.modifiers, mark).first()
            else {
                continue;
            };
            let (ty, present) = (program.field_type(field), fields::value_of(host, test, field));
            let value = match mark {
                Mark::Mock => annotated_mock(host, mocks, annotation, ty),
                Mark::StrictMock => mocks.make(host, ty, Style::Unmodelled),
                Mark::Captor => things.make(host, Thing::Captor(&[], true)),
                Mark::Injected => bean(host, mocks, beans, ty)?,
                Mark::Spy if present.data == Data::Null && is_for_a_container(annotation) => {
                    bean(host, mocks, beans, ty).map(|bean| spy(host, mocks, bean))?
                }
                Mark::Spy => filled(host, mocks, present, ty, false).map(|made| spy(host, mocks, made))?,
                _ => filled(host, mocks, present, ty, true)?,
            };
            fields::set(host, test, field, value);
            if let Some(mock) = mock_in(host, value).filter(|_| mark != Mark::Injected) {
                mocks.all.borrow_mut()[mock].field = Some((program[field].decl.name, is_for_a_container(annotation)));
            }
        }
    }
    // Any other annotation may ask a framework for a value.
    for field in annotated {
        if fields::value_of(host, test, field).data == Data::zero(program.field_type(field))
            && program[field].initializer.is_none()
        {
            fields::set(host, test, field, supplied(program.field_type(field)));
        }
    }
    Ok(())
}

/// The argument that a framework passes to a test's method or constructor.
pub fn supplied<'a>(ty: Type) -> Value<'a> {
    Value::default().converted(ty.primitive()).with_origin(Origin::INPUT.with(Origin::FOREIGN))
}

/// The one instance that a container has of a type, if the project's components settle which class it is.
pub fn bean<'a>(host: &mut dyn Host<'a>, mocks: &Mocks<'a>, beans: &Beans<'a>, ty: Type) -> Outcome<'a> {
    if let Some(mock) = mock_of_type(host, mocks, ty, None, true) {
        return Ok(mock);
    }
    let program = host.program;
    let heirs = || ty.class().into_iter().flat_map(|class| program[class].descendants.iter().copied());
    let components: Vec<ClassId> =
        heirs().filter(|&heir| program[heir].is_concrete() && program.class_has_mark(heir, Mark::Component)).collect();
    // A framework implements an interface that it is told about, as Feign does. The project's class is then a fallback.
    let is_generated = ty.class().is_some_and(|class| {
        program[class].is_interface()
            && program[class].decl.modifiers.annotations.iter().any(|annotation| !annotation.arguments.is_empty())
    });
    let (&[class], false) = (&components[..], is_generated) else {
        host.log.unseen.extend(heirs().map(Unseen::Instance));
        return Ok(supplied(ty).becoming(Data::Present));
    };
    if let Some(&bean) = beans.borrow().get(&class) {
        return Ok(bean);
    }
    beans.borrow_mut().insert(class, Data::Present.into());
    let made = assemble(host, class, &mut |host, ty| bean(host, mocks, beans, ty))?;
    // A bean outlives a test, so only its collaborators and its constants are known.
    for (object, field) in
        made.objects().flat_map(|object| program.instance_fields(class).map(move |field| (object, field)))
    {
        let (held, modifiers) = (fields::value_of(host, object, field), &program[field].decl.modifiers);
        match held.object() {
            _ if program.has_mark(program[field].class, modifiers, Mark::Injected) => {
                bean(host, mocks, beans, program.field_type(field))
                    .map(|value| fields::set(host, object, field, value))?
            }
            Some(inner) if host.world[inner].container().is_some() => {
                add_vaguely(host, inner, Some(Value::default()), Value::default())
            }
            None if !modifiers.is_final => fields::set(host, object, field, held.becoming(Data::Unknown)),
            _ => {}
        }
    }
    beans.borrow_mut().insert(class, made);
    Ok(made)
}

fn is_for_a_container(annotation: &Annotation) -> bool {
    annotation.name.ends_with("Bean") || annotation.name.ends_with("InjectMock")
}

fn spy<'a>(state: &mut State<'a>, mocks: &Mocks<'a>, value: Value<'a>) -> Value<'a> {
    match value.object().filter(|&object| state.world[object].instance().is_some()) {
        Some(object) => mocks.attach(state, object, Style::Spy),
        None => {
            state.world.escape(value);
            Value::default()
        }
    }
}

/// The field's object, or else a new one. Mockito gives it mocks through its constructor, or failing that its fields.
fn filled<'a>(host: &mut dyn Host<'a>, mocks: &Mocks<'a>, present: Value<'a>, ty: Type, injects: bool) -> Outcome<'a> {
    let (program, mut has_arguments) = (host.program, false);
    let made = match ty.class().filter(|&class| program[class].is_concrete() && present.data == Data::Null) {
        Some(class) => assemble(host, class, &mut |host, ty| {
            has_arguments = true;
            Ok(mock_of_type(host, mocks, ty, None, false).unwrap_or(
                if ty.class().is_some() || ty.is("java.lang.String") { Data::Null } else { Data::Unknown }.into(),
            ))
        })?,
        None => present,
    };
    let Some((object, class)) = made.object().zip(host.class_of(made)) else {
        let unplaced: Vec<Mock> = mocks.all.borrow().iter().copied().filter(|_| injects).collect();
        unplaced.into_iter().for_each(|mock| host.world.escape(mock.object.into()));
        host.world.escape(made);
        return Ok(Value::default());
    };
    for field in program
        .instance_fields(class)
        .filter(|&field| injects && !has_arguments && !program[field].decl.modifiers.is_final)
    {
        if let Some(mock) = mock_of_type(host, mocks, program.field_type(field), Some(program[field].decl.name), false)
            .filter(|mock| mock.object() != Some(object))
        {
            fields::set(host, object, field, mock);
        }
    }
    Ok(made)
}

fn annotated_mock<'a>(state: &mut State<'a>, mocks: &Mocks<'a>, annotation: &Annotation, ty: Type) -> Value<'a> {
    let has_answer = annotation.arguments.iter().any(|(key, _)| *key == "answer" || *key == "answers");
    let mock = mocks.make(state, ty, if has_answer { Style::Unmodelled } else { Style::Plain });
    let is_lenient = annotation
        .arguments
        .iter()
        .any(|(key, value)| *key == "lenient" && *value == "true" || value.ends_with("LENIENT"));
    mocks.all.borrow_mut().last_mut().into_iter().for_each(|made| made.is_lenient = is_lenient);
    mock
}

/// The annotated mock that fits a type. Where several do and none has the name, they all escape.
fn mock_of_type<'a>(
    state: &mut State<'a>,
    mocks: &Mocks<'a>,
    ty: Type,
    name: Option<Name>,
    is_bean: bool,
) -> Option<Value<'a>> {
    let fits = |mock: &&Mock| {
        mock.field.is_some_and(|(_, for_container)| for_container == is_bean)
            && !ty.is("java.lang.Object")
            && state.program.is_subtype(state.world[mock.object].ty, ty) == Some(true)
    };
    let fitting: Vec<Mock> = mocks.all.borrow().iter().filter(fits).copied().collect();
    let named = fitting.iter().find(|mock| mock.field.map(|(own, _)| own) == name);
    if fitting.len() > 1 && named.is_none() {
        fitting.into_iter().for_each(|mock| state.world.escape(mock.object.into()));
        return Some(Value::default());
    }
    named.or(fitting.first()).map(|mock| Value::from(mock.object).with_origin(Origin::INPUT))
}

/// Runs the constructor with the most parameters.
fn assemble<'a>(
    host: &mut dyn Host<'a>,
    class: ClassId,
    supply: &mut dyn FnMut(&mut dyn Host<'a>, Type) -> Outcome<'a>,
) -> Outcome<'a> {
    let program = host.program;
    let constructor = program.constructors(class).iter().copied().max_by_key(|&method| program[method].decl.arity);
    let parameters = constructor.into_iter().flat_map(|method| program.signature(method).parameters.iter().copied());
    let arguments: Arguments<'a> = parameters.map(|ty| supply(host, ty)).collect::<Result<_, _>>()?;
    let call = Call::implicit(*NEW, None, &arguments, host.world.here);
    host.construct(class, constructor, None, &call)
}
