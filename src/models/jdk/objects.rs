//! What every object has, what instances have from `Enum` and `Record`, and `java.util.Objects`.

use super::super::things::Things;
use super::arrays::hash_of_all;
use super::equality::{default_equals, equals, hash_code, inherits_equality};
use super::factories::spread;
use super::items::read_all;
use super::iteration::listed;
use super::maps::by_presence;
use crate::domain::{Body, Data, ObjectId, Shape, Value};
use crate::interp::operators::string_of;
use crate::interp::{Call, Host, Outcome, Reply, apply, arrays};
use crate::library::Kind;
use crate::resolve::{Base, FieldId, Program, Type, library_type};
use crate::syntax::ClassKind;

/// A method that an instance has from a library.
pub fn call_inherited<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    object: ObjectId,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let (program, Some(class)) = (host.program, host.world[object].class()) else { return Ok(Reply::Unmodelled) };
    let constant_of = |host: &dyn Host<'a>, value: Value<'a>| host.world[value.object()?].instance()?.constant;
    // Lombok or a library may have given it a `toString` or `hashCode` that reads its fields.
    let reads_fields = || program[class].decl.has_value_equality || inherits_equality(host, class);
    let is_annotated =
        || program[class].ancestors.iter().any(|&ancestor| !program[ancestor].decl.modifiers.annotations.is_empty());
    match (call.name.as_str(), &call.arguments[..], constant_of(host, object.into())) {
        ("name" | "toString", [], Some(field)) => {
            Reply::total(host.world.lasting_text(program[field].decl.name.as_str()))
        }
        ("ordinal", [], Some(field)) => Reply::total(Data::Int(ordinal(program, field))),
        ("compareTo", &[other], Some(field)) => Reply::value(
            constant_of(host, other)
                .map_or(Data::Present, |other| Data::Int(ordinal(program, field) - ordinal(program, other))),
        ),
        ("equals", &[other], _) => Reply::total(Data::truth(default_equals(host, things, object, other, 4)?)),
        ("hashCode", [], _) if !reads_fields() => Reply::total(identity_hash(object)),
        ("toString", [], _)
            if !reads_fields()
                && !is_annotated()
                && program[class].library_supertypes.iter().all(|name| !name.ends_with("Exception")) =>
        {
            Reply::total(Data::Present)
        }
        ("hashCode" | "toString", [], _) => Reply::total(read_all(host, call.operands())),
        ("notify" | "notifyAll", [], _) => Reply::nothing(),
        ("clone", [], _)
            if program[class].library_supertypes.iter().all(|name| !name.contains("Abstract"))
                && !host.world[object].has_escaped() =>
        {
            let (ty, body) = (host.world[object].ty, host.world[object].body.clone());
            Reply::value(host.world.allocate(ty, body))
        }
        _ => super::skeletons::call(host, things, class, call),
    }
}

pub fn identity_hash<'a>(object: ObjectId) -> Data<'a> {
    Data::Symbol(std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, object) | 1 << 62)
}

fn ordinal(program: &Program<'_>, constant: FieldId) -> i32 {
    program[program[constant].class].fields.iter().position(|&own| own == constant).unwrap_or_default() as i32
}

/// A method of `Object`, on anything that has no better model of it.
pub fn call_any<'a>(
    host: &mut dyn Host<'a>,
    things: &Things<'a>,
    receiver: Value<'a>,
    call: &Call<'a>,
) -> Outcome<'a, Reply<'a>> {
    let (ty, object) = (host.runtime_type(receiver), receiver.object());
    match (call.name.as_str(), &call.arguments[..], object) {
        ("getClass", [], _) if ty.class().is_some() || object.is_none() && receiver.data.is_known() => {
            Reply::total(Data::Class(host.world.arena.alloc(ty)))
        }
        ("getClass", [], _) => Reply::total(Data::Present),
        ("equals", &[other], _) if host.class_of(receiver).is_none() => {
            Reply::total(Data::truth(equals(host, things, receiver, other)?))
        }
        ("hashCode", [], Some(object))
            if ty.is("java.lang.Object")
                || ty.dimensions > 0
                || matches!(host.world[object].body, Body::Closure(_)) =>
        {
            Reply::total(identity_hash(object))
        }
        ("hashCode", [], Some(object)) if host.world[object].shape() == Some(Shape::Of(Kind::List)) => {
            match things.view(host, receiver).and_then(|view| listed(host, things, view)) {
                Some(items) => Reply::total(hash_of_all(host, &items)?),
                None => Reply::total(read_all(host, call.operands())),
            }
        }
        ("hashCode" | "toString", [], Some(_)) => Reply::total(read_all(host, call.operands())),
        _ => Ok(Reply::Unmodelled),
    }
}

pub fn call_static<'a>(host: &mut dyn Host<'a>, things: &Things<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (first, second) = (call.argument(0), call.argument(1));
    match (call.name.as_str(), call.arguments.len()) {
        ("equals", 2) => Reply::total(Data::truth(equals(host, things, first, second)?)),
        ("isNull" | "nonNull", 1) => {
            Reply::total(Data::truth(first.data.is_null().map(|is_null| is_null == (call.name == "isNull"))))
        }
        ("requireNonNull", _) => {
            Reply::value(by_presence(host, first, |_| Ok(first), |host| Err(host.null_pointer()))?)
        }
        ("requireNonNullElse", 2) => Reply::value(by_presence(host, first, |_| Ok(first), |_| Ok(second))?),
        ("requireNonNullElseGet", 2) => {
            Reply::value(by_presence(host, first, |_| Ok(first), |host| apply(host, second, &[]))?)
        }
        ("toString", 1) => Reply::total(string_of(host, first)?),
        ("toString", 2) => Reply::total(by_presence(host, first, |host| string_of(host, first), |_| Ok(second))?),
        ("hashCode", 1) => Reply::total(hash_code(host, first)?),
        ("hash", _) => {
            let array = spread(host, call, 0);
            let items = things.view(host, array).and_then(|view| listed(host, things, view));
            items.map_or(Ok(Reply::Unmodelled), |items| Reply::total(hash_of_all(host, &items)?))
        }
        _ => Ok(Reply::Unmodelled),
    }
}

/// `values()` and `valueOf`, which an enum has without declaring them.
pub fn call_enum<'a>(host: &mut dyn Host<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let program = host.program;
    let Some(class) = call.site.receiver_type.class().filter(|&class| program[class].decl.kind == ClassKind::Enum)
    else {
        return Ok(Reply::Unmodelled);
    };
    let mut constants = program[class].fields.iter().copied().filter(|&field| program[field].decl.is_enum_constant);
    match (call.name.as_str(), call.argument(0).text()) {
        ("values", _) => {
            let items = constants.map(|field| host.load_static(field)).collect::<Result<_, _>>()?;
            Reply::total(arrays::listed(host, Type { base: Base::Class(class), dimensions: 1 }, items))
        }
        ("valueOf", Some(name)) => {
            let field = constants
                .find(|&field| program[field].decl.name == name)
                .ok_or_else(|| host.throw(library_type!("java.lang.IllegalArgumentException")))?;
            Reply::value(host.load_static(field)?)
        }
        _ => Ok(Reply::Unmodelled),
    }
}
