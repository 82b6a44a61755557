//! Fills a test's fields as Mockito and a dependency injection container would.

use super::calls::Arguments;
use super::heap::{Body, Instance, ObjectId};
use super::matchers::Matcher;
use super::mocks::Style;
use super::value::{Data, Value};
use super::{Machine, Outcome};
use crate::flow::Root;
use crate::library::Mark;
use crate::resolve::{Callee, ClassId, FieldId, MethodId, Place, Type};
use crate::syntax::Annotation;

impl<'a> Machine<'a> {
    pub fn inject_fields(&mut self, test: ObjectId, class: ClassId, place: Place) -> Outcome<'a, ()> {
        let program = self.program;
        let annotated: Vec<FieldId> = program
            .instance_fields(class)
            .filter(|&field| !program[field].decl.modifiers.annotations.is_empty())
            .collect();
        // Mocks exist before anything that they are injected into.
        for mark in [Mark::Mock, Mark::StrictMock, Mark::Captor, Mark::Spy, Mark::InjectMocks, Mark::Injected] {
            for &field in &annotated {
                if let Some(&(_, annotation)) =
                    program.marked(program[field].class, &program[field].decl.modifiers, mark).first()
                {
                    let value = self.injected(
                        mark,
                        annotation,
                        self.field_value(test, field),
                        program.field_type(field),
                        place,
                    )?;
                    self.set_field(test, field, value);
                    if let Some(mock) =
                        value.object().and_then(|object| self[object].mock).filter(|_| mark != Mark::Injected)
                    {
                        self.mocks.all[mock].is_bean =
                            annotation.name.ends_with("Bean") || annotation.name.ends_with("InjectMock");
                    }
                }
            }
        }
        // Any other annotation may ask a framework for a value.
        for field in
            annotated.into_iter().filter(|&field| self.field_value(test, field).data == Data::Null).collect::<Vec<_>>()
        {
            self.set_field(test, field, Value::input(Data::Unknown));
        }
        Ok(())
    }

    /// The argument that a framework passes to a test's method or constructor.
    pub fn supplied(&self, ty: Type) -> Value<'a> {
        Value::input(Data::Unknown).converted(ty)
    }

    /// The one instance that a container has of a type, if the project's components settle which class it is.
    pub fn bean(&mut self, ty: Type, place: Place) -> Outcome<'a> {
        if let Some(mock) = self.mock_of_type(ty, true) {
            return Ok(mock);
        }
        let program = self.program;
        let heirs = ty.class().into_iter().flat_map(|class| program[class].descendants.iter().copied());
        let components: Vec<ClassId> = heirs
            .filter(|&heir| program[heir].is_concrete() && program.class_has_mark(heir, Mark::Component))
            .collect();
        let [class] = components[..] else {
            self.roots.extend(
                ty.class().into_iter().flat_map(|class| program[class].descendants.iter().copied()).map(Root::Instance),
            );
            return Ok(Data::Present.into());
        };
        if let Some(&bean) = self.beans.get(&class) {
            return Ok(bean);
        }
        self.beans.insert(class, Data::Present.into());
        let bean = self.assemble(class, Self::bean, place)?;
        if let Some(object) = bean.object() {
            // A bean outlives a test, so only its collaborators are known.
            for field in program.instance_fields(class) {
                let is_injected =
                    program.has_mark(program[field].class, &program[field].decl.modifiers, Mark::Injected);
                match self.field_value(object, field) {
                    _ if is_injected => {
                        self.bean(program.field_type(field), place).map(|value| self.set_field(object, field, value))?
                    }
                    held if held.object().is_some_and(|inner| self.container(inner).is_some()) => held
                        .objects()
                        .for_each(|inner| self.add_vaguely(inner, Some(Value::default()), Value::default())),
                    held if held.object().is_none() && !program[field].decl.modifiers.is_final => {
                        self.set_field(object, field, Value::default())
                    }
                    _ => {}
                }
            }
        }
        self.beans.insert(class, bean);
        Ok(bean)
    }

    fn injected(
        &mut self,
        mark: Mark,
        annotation: &Annotation,
        present: Value<'a>,
        ty: Type,
        place: Place,
    ) -> Outcome<'a> {
        let concrete = ty.class().filter(|&class| self.program[class].is_concrete());
        let made = match (mark, present.data, concrete) {
            (Mark::Mock, ..) => return Ok(self.annotated_mock(annotation, ty)),
            (Mark::StrictMock, ..) => return Ok(self.make_mock(ty, Style::Unmodelled)),
            (Mark::Captor, ..) => return Ok(self.make(Body::Matcher(Matcher::Captor(Vec::new(), true)))),
            (Mark::Injected, ..) => return self.bean(ty, place),
            (Mark::Spy, Data::Null, _) if annotation.name.ends_with("Bean") => self.bean(ty, place)?,
            (_, Data::Null, Some(class)) => self.assemble(
                class,
                |machine, ty, _| Ok(machine.mock_of_type(ty, false).unwrap_or(Data::Null.into())),
                place,
            )?,
            _ => present,
        };
        let Some((object, class)) = made.object().and_then(|object| Some((object, self.class_of(object)?))) else {
            self.escape(made);
            return Ok(Value::default());
        };
        if mark == Mark::Spy {
            return Ok(self.attach_mock(object, Style::Spy));
        }
        for field in self.program.instance_fields(class).filter(|&field| !self.program[field].decl.modifiers.is_final) {
            if let Some(mock) =
                self.mock_of_type(self.program.field_type(field), false).filter(|mock| mock.object() != Some(object))
            {
                self.set_field(object, field, mock);
            }
        }
        Ok(made)
    }

    fn annotated_mock(&mut self, annotation: &Annotation, ty: Type) -> Value<'a> {
        let has = |keys: &[&str]| annotation.arguments.iter().any(|(key, _)| keys.contains(&key.as_str()));
        let mock = self.make_mock(ty, if has(&["answer", "answers"]) { Style::Unmodelled } else { Style::Plain });
        let is_lenient = annotation
            .arguments
            .iter()
            .any(|(key, value)| key == "lenient" && value == "true" || value.ends_with("LENIENT"));
        self.mocks.all.last_mut().into_iter().for_each(|made| made.is_lenient = is_lenient);
        mock
    }

    /// The mock that fits a type. Where several do, Mockito goes by name, and they all escape.
    fn mock_of_type(&mut self, ty: Type, is_bean: bool) -> Option<Value<'a>> {
        let fits = |mock: &Value<'a>| {
            !ty.is("java.lang.Object") && self.program.is_subtype(self.runtime_type(*mock), ty) == Some(true)
        };
        let fitting: Vec<Value<'a>> = self
            .mocks
            .all
            .iter()
            .filter(|mock| mock.is_bean == is_bean)
            .map(|mock| mock.object.into())
            .filter(fits)
            .collect();
        if fitting.len() > 1 {
            fitting.into_iter().for_each(|mock| self.escape(mock));
            return Some(Data::Present.into());
        }
        fitting.first().copied()
    }

    /// Runs the constructor with the most parameters.
    fn assemble(
        &mut self,
        class: ClassId,
        mut supply: impl FnMut(&mut Self, Type, Place) -> Outcome<'a>,
        place: Place,
    ) -> Outcome<'a> {
        let constructor: Option<MethodId> =
            self.program.constructors(class).iter().copied().max_by_key(|&method| self.program[method].decl.arity);
        let parameters =
            constructor.into_iter().flat_map(|method| self.program.signature(method).parameters.iter().copied());
        let arguments: Arguments<'a> =
            parameters.collect::<Vec<_>>().into_iter().map(|ty| supply(self, ty, place)).collect::<Result<_, _>>()?;
        let mut call = self.internal_call(None, "new", arguments, place);
        call.callee = self.arena.alloc(Callee { method: constructor, class: Some(class), ..Callee::default() });
        self.construct(class, Instance::default(), &call)
    }
}
