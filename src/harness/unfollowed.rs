//! What a test may run when it cannot be followed.

use crate::evidence::{Doubt, Evidence, Remark, Unseen};
use crate::flow::{Test, TestClass, glances};
use crate::library::Mark;
use crate::resolve::{FieldId, MethodId, Program};

/// It may run and notice all that it can reach.
pub fn evidence(program: &Program<'_>, class: &TestClass, test: &Test, doubt: Doubt) -> Evidence {
    let fixtures = class.before.iter().chain(&class.after).map(|&(_, method)| method);
    let mut unseen: Vec<Unseen> = fixtures.chain([test.method]).map(Unseen::Method).collect();
    for &instance in &class.instances {
        unseen.extend(program.constructing_code(instance).map(Unseen::Method));
        unseen.push(Unseen::Callbacks(instance));
        let is_injected = |&field: &FieldId| {
            let modifiers = &program[field].decl.modifiers;
            !modifiers.annotations.is_empty() && !program.has_mark(program[field].class, modifiers, Mark::Mock)
        };
        let injected =
            program.instance_fields(instance).filter(is_injected).filter_map(|field| program.field_type(field).class());
        unseen.extend(injected.flat_map(|class| {
            program.constructors(class).iter().copied().map(Unseen::Method).chain([Unseen::Instance(class)])
        }));
    }
    unseen.extend(providers(program, class, test.method));
    let remarks = Some(glances(program, test.method).into_iter().map(Remark::Glance).collect());
    Evidence { unknown: Some(doubt), unseen, remarks, ..Evidence::default() }
}

/// The methods that may supply the arguments of a test or of its class.
pub fn providers<'f>(
    program: &'f Program<'_>,
    class: &'f TestClass,
    test: MethodId,
) -> impl Iterator<Item = Unseen> + 'f {
    let has_parameters = program[test].decl.arity > 0 || program.class_has_mark(class.class, Mark::Extension);
    let methods =
        class.instances.iter().filter(move |_| has_parameters).flat_map(|&instance| program.all_methods(instance));
    let is_provider = move |&method: &MethodId| {
        let decl = &program[method].decl;
        decl.arity == 0
            && !decl.returns_nothing()
            && (decl.modifiers.is_static && program[test].decl.arity > 0
                || program.method_has_mark(method, Mark::Callback))
    };
    methods.filter(is_provider).map(Unseen::Method)
}
