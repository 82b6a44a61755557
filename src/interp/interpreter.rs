//! Joins the parts of the interpreter to each other, and to a model.

use std::ops::{Deref, DerefMut};

use super::call::{Call, Outcome};
use super::host::{Host, Model, Reply};
use super::state::State;
use super::{calls, closures, frames, objects, statics};
use crate::domain::{ObjectId, Surroundings};
use crate::resolve::{ClassId, FieldId, MethodId};

pub struct Interpreter<'a, 'm> {
    pub state: State<'a>,
    pub model: &'m dyn Model<'a>,
}

impl<'a> Deref for Interpreter<'a, '_> {
    type Target = State<'a>;

    #[inline(always)]
    fn deref(&self) -> &State<'a> {
        &self.state
    }
}

impl<'a> DerefMut for Interpreter<'a, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut State<'a> {
        &mut self.state
    }
}

impl<'a> Host<'a> for Interpreter<'a, '_> {
    fn dispatch(&mut self, call: &Call<'a>) -> Outcome<'a> {
        calls::dispatch(self, call)
    }

    fn dispatch_to(&mut self, object: ObjectId, call: &Call<'a>) -> Outcome<'a> {
        calls::call_instance(self, object, call)
    }

    fn invoke(&mut self, method: MethodId, this: Option<ObjectId>, call: &Call<'a>) -> Outcome<'a> {
        frames::invoke(self, method, this, call)
    }

    fn call_function(&mut self, call: &Call<'a>) -> Outcome<'a> {
        closures::call_function(self, call)
    }

    fn construct(
        &mut self,
        class: ClassId,
        constructor: Option<MethodId>,
        outer: Option<ObjectId>,
        call: &Call<'a>,
    ) -> Outcome<'a> {
        let method = self.stack.first().map(|bottom| bottom.method);
        let surroundings = outer.zip(method).map(|(this, method)| Surroundings {
            method,
            this: Some(this.into()),
            reads: None,
            captured: &[],
        });
        let object = objects::allocate(self, class, surroundings);
        objects::run_constructor(self, object, Some(class), constructor, call).map(|_| object.into())
    }

    fn load_static(&mut self, field: FieldId) -> Outcome<'a> {
        statics::load(self, field)
    }

    fn ask_model(&mut self, call: &Call<'a>) -> Outcome<'a, Reply<'a>> {
        self.model.call(self, call)
    }
}
