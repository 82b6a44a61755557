//! Calls that find, read, write or replace members by name.

use crate::domain::Value;
use crate::effects::reflection;
use crate::evidence::Unseen;
use crate::interp::{Call, Host, Outcome, Reply, fields};
use crate::resolve::Type;
use crate::syntax::Name;

pub fn call<'a>(host: &mut dyn Host<'a>, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (program, name, target) = (host.program, call.name.as_str(), call.argument(0));
    let field =
        call.argument(1).text().and_then(Name::from_existing).and_then(|name| fields::field_named(host, target, name));
    match (
        name,
        target.object().zip(field.filter(|&field| !program[field].decl.modifiers.is_static)),
        call.arguments.len(),
    ) {
        ("setField" | "setInternalState", Some((_, field)), 3) => {
            let value = call.argument(2).converted(program.field_type(field).primitive());
            return Reply::value(fields::store(host, target, Some(field), value)?);
        }
        ("getField" | "getInternalState", Some((object, field)), 2) => {
            return Reply::total(fields::value_of(host, object, field));
        }
        _ if name.starts_with("set") || name.starts_with("write") && name != "writeObject" => {
            target.objects().for_each(|object| host.world[object].is_tampered = true)
        }
        ("forName", ..) => {
            let named = target.text().into_iter().flat_map(|name| program.classes_named(name));
            host.log.unseen.extend(named.map(Unseen::Class));
        }
        _ => {}
    }
    let classes: Vec<_> = call.operands().filter_map(Value::class).filter_map(Type::class).collect();
    if call.receiver.is_none() && ["mock", "spy", "when"].iter().any(|start| name.starts_with(start)) {
        host.replaced.extend(&classes);
    }
    host.log.unseen.extend(classes.into_iter().map(Unseen::Class));
    host.log.unseen.extend(
        call.site.node.map_or(Some(Unseen::Reflection(None)), |(method, node)| reflection(program, method, node)),
    );
    Ok(Reply::Unmodelled)
}
