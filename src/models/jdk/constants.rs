//! The static fields of libraries.

use std::hash::BuildHasher;

use super::factories::empty_of;
use crate::domain::{Data, Origin, Shape, Value, numbers};
use crate::interp::{Call, Outcome, Reply, State, arrays, unseen};
use crate::library::Kind;
use crate::resolve::{Primitive, Type, library_type};

pub fn read<'a>(state: &mut State<'a>, field: &Call<'a>) -> Outcome<'a, Reply<'a>> {
    let (owner, name) = (field.site.callee.owner.unwrap_or_default(), field.name);
    unseen::require_readable(state, owner)?;
    let element = name
        .strip_prefix("EMPTY_")
        .and_then(|rest| rest.strip_suffix("_ARRAY"))
        .filter(|_| owner == "org.apache.commons.lang3.ArrayUtils");
    let element = element.and_then(|element| match element {
        "STRING" => Some(library_type!("java.lang.String")),
        "OBJECT" => Some(library_type!("java.lang.Object")),
        primitive => Primitive::named(&primitive.to_lowercase()).map(Type::from),
    });
    Reply::total(match (owner.as_str(), name.as_str(), element) {
        (.., Some(element)) => arrays::listed(state, Type { dimensions: 1, ..element }, Vec::new()),
        ("java.util.Collections", "EMPTY_LIST", _) => empty(state, library_type!("java.util.List"), Kind::List),
        ("java.util.Collections", "EMPTY_SET", _) => empty(state, library_type!("java.util.Set"), Kind::Set),
        ("java.util.Collections", "EMPTY_MAP", _) => empty(state, library_type!("java.util.Map"), Kind::Map),
        ("org.apache.commons.lang3.StringUtils", "EMPTY", _) => Data::Text(&"").into(),
        // A field that a library class passes down may be null.
        ("", ..) => Value::default().with_origin(Origin::FOREIGN),
        _ => numbers::constant(&owner, &name)
            .unwrap_or(Data::Symbol(rustc_hash::FxBuildHasher.hash_one((owner, name)) | 1 << 63))
            .into(),
    })
}

fn empty<'a>(state: &mut State<'a>, ty: Type, kind: Kind) -> Value<'a> {
    let made = empty_of(state, ty, Shape::Of(kind));
    state.world[made].container_mut().into_iter().for_each(|container| container.is_read_only = true);
    // It stands for the one that the JDK shares.
    state.world[made].is_static = true;
    made.into()
}
