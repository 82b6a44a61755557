//! The arguments of a parameterized test, where its annotations spell them out or name a provider.

use crate::domain::{Data, Origin, Shape, Value};
use crate::interp::operators::is_instance;
use crate::interp::{Call, Host, Outcome, State, data_of};
use crate::models::{Models, items_of};
use crate::resolve::{ClassId, FieldId, MethodId, Primitive, Program, Type};
use crate::syntax::{Annotation, ClassKind, Literal, Name, literal_in};

/// With more rows than this, the test is run once, on unknown arguments.
const MAX_ROWS: usize = 24;

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Value(Value<'a>),
    Constant(FieldId),
}

pub type Rows<'a> = Vec<Vec<Cell<'a>>>;

impl<'a> Cell<'a> {
    pub fn value(self, host: &mut impl Host<'a>) -> Outcome<'a> {
        let value = match self {
            Cell::Value(value) => value,
            Cell::Constant(field) => host.load_static(field)?,
        };
        Ok(value.with_origin(Origin::INPUT))
    }
}

/// None unless every source of the test's arguments is understood.
pub fn rows<'a>(state: &State<'a>, test: MethodId) -> Option<Rows<'a>> {
    let types = &state.program.signature(test).parameters;
    let (first, mut rows) = (*types.first()?, Vec::new());
    let empty = || first.is("java.lang.String").then(|| vec![known(Data::Text(&""))]);
    for annotation in &state.program[test].decl.modifiers.annotations {
        match annotation.name.rsplit('.').next()? {
            "ValueSource" => rows.extend(
                annotation
                    .arguments
                    .iter()
                    .map(|(_, source)| Some(vec![of_literal(state, literal_in(source)?, first)?]))
                    .collect::<Option<Rows<'a>>>()?,
            ),
            "CsvSource" => rows.extend(table(state, annotation, types)?),
            "EnumSource" => rows.extend(constants(state, annotation, first)?),
            "NullSource" => rows.push(vec![known(Data::Null)]),
            "EmptySource" => rows.push(empty()?),
            "NullAndEmptySource" => rows.extend([vec![known(Data::Null)], empty()?]),
            name if name.ends_with("Source") || name.ends_with("Sources") => return None,
            _ => {}
        }
    }
    (1..=MAX_ROWS).contains(&rows.len()).then_some(rows)
}

/// The rows that the test's provider returns. The state is of no use unless they are known.
pub fn provided<'a>(host: &mut dyn Host<'a>, models: &Models<'a>, test: MethodId) -> Option<Rows<'a>> {
    let (program, this) = (host.program, host.instances.last().copied());
    let (provider, types) = (provider(program, host.world[this?].class()?, test)?, &program.signature(test).parameters);
    let call = Call::implicit(program[provider].decl.name, None, &[], host.world.here);
    let source = host.invoke(provider, this.filter(|_| !program[provider].decl.modifiers.is_static), &call).ok()?;
    let rows = items_of(host, &models.things, source).ok()?.filter(|rows| (1..=MAX_ROWS).contains(&rows.len()))?;
    let row = |row: Value<'a>| {
        let array =
            row.object().and_then(|array| host.world[array].container()).filter(|array| array.shape == Shape::Array);
        let is_spread = host.runtime_type(row).element().is("java.lang.Object");
        let values = if is_spread { array.filter(|array| array.is_exact)?.items.clone() } else { vec![row] };
        // JUnit converts text to other types, and a value of no known type may be a whole row.
        let fits = |(value, &ty): (&Value<'a>, &Type)| {
            (is_spread || value.data.is_known())
                && (value.text().is_none() || is_instance(host, *value, ty) == Some(true))
        };
        values.iter().zip(types).all(fits).then(|| values.into_iter().map(Cell::Value).collect())
    };
    rows.into_iter().map(row).collect()
}

pub fn provider(program: &Program<'_>, class: ClassId, test: MethodId) -> Option<MethodId> {
    let annotations = &program[test].decl.modifiers.annotations;
    let mut sources = annotations.iter().filter(|annotation| annotation.name.contains("Source"));
    let (name, is_by_annotation) = match (sources.next(), sources.next()) {
        (Some(only), None) if only.name.ends_with("MethodSource") && only.arguments.len() < 2 => {
            (only.values("value").next(), false)
        }
        (None, _) if annotations.iter().all(|annotation| annotation.values("dataProviderClass").next().is_none()) => {
            (Some(annotations.iter().find_map(|annotation| annotation.values("dataProvider").next())?), true)
        }
        _ => return None,
    };
    let is_named = |&method: &MethodId| {
        let decl = &program[method].decl;
        let given = decl
            .modifiers
            .annotations
            .iter()
            .find_map(|annotation| annotation.values("name").next())
            .filter(|_| is_by_annotation);
        decl.arity == 0
            && given.unwrap_or(decl.name.as_str()).trim_matches('"')
                == name.unwrap_or(program[test].decl.name.as_str()).trim_matches('"')
    };
    program.all_methods(class).find(is_named)
}

fn known(data: Data<'_>) -> Cell<'_> {
    Cell::Value(data.into())
}

fn of_literal<'a>(state: &State<'a>, literal: Literal, ty: Type) -> Option<Cell<'a>> {
    match literal {
        Literal::Text(text) => of_text(state, text.as_str(), ty),
        _ => ty.unboxed().map(|primitive| known(Value::from(data_of(state, literal)).converted(Some(primitive)).data)),
    }
}

/// As JUnit converts text to a parameter's type.
fn of_text<'a>(state: &State<'a>, text: &'a str, ty: Type) -> Option<Cell<'a>> {
    let data = match (ty.unboxed(), ty.class()) {
        _ if ty.is("java.lang.String") => state.world.lasting_text(text),
        (Some(Primitive::Boolean), _) => Data::Bool(text.parse().ok()?),
        (Some(Primitive::Char), _) => Data::Char(text.encode_utf16().next()?),
        (Some(Primitive::Float | Primitive::Double), _) => Data::Double(text.parse().ok()?),
        // A leading zero makes it octal.
        (Some(_), _) => Data::Long(text.parse().ok().filter(|number: &i64| number.to_string() == text)?),
        (_, Some(class)) => {
            return state
                .program
                .field(class, Name::from_existing(text)?)
                .filter(|&field| state.program[field].decl.is_enum_constant)
                .map(Cell::Constant);
        }
        _ => Data::Present,
    };
    Some(known(Value::from(data).converted(ty.unboxed()).data))
}

/// Only the default dialect is understood, without quotes.
fn table<'a>(state: &State<'a>, annotation: &Annotation, types: &[Type]) -> Option<Rows<'a>> {
    let mut rows = Vec::new();
    for (key, source) in &annotation.arguments {
        let Some(Literal::Text(text)) = literal_in(source).filter(|_| *key == "value" || *key == "textBlock") else {
            return None;
        };
        for line in text.as_str().lines().filter(|line| !line.trim().is_empty()) {
            let cell = |(text, &ty): (&'a str, &Type)| match text.trim() {
                "" => Some(known(Data::Null)),
                text => of_text(state, text, ty).filter(|_| !text.contains(['\'', '#'])),
            };
            rows.push(line.split(',').zip(types).map(cell).collect::<Option<_>>()?);
        }
    }
    Some(rows)
}

fn constants<'a>(state: &State<'a>, annotation: &Annotation, ty: Type) -> Option<Rows<'a>> {
    let program = state.program;
    let class = ty.class().filter(|&class| program[class].decl.kind == ClassKind::Enum)?;
    let names: Vec<&str> = annotation.values("names").map(|name| name.trim_matches('"')).collect();
    let is_chosen = |&field: &FieldId| {
        program[field].decl.is_enum_constant && (names.is_empty() || names.contains(&program[field].decl.name.as_str()))
    };
    let is_plain = annotation.arguments.iter().all(|(key, _)| *key == "value" || *key == "names");
    is_plain.then(|| {
        program[class].fields.iter().copied().filter(is_chosen).map(|field| vec![Cell::Constant(field)]).collect()
    })
}
