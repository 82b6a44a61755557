//! The oracles of a whole test: its body, its helpers and its fixtures.

use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::intent::{self, Intent};
use super::oracles::{Helper, MethodOracles, Scan};
use super::suite::{self, Test, TestClass};
use super::{Expectation, Fault, Flow, Slack, expectations, slack};
use crate::library::Mark;
use crate::resolve::{Base, ClassId, Memo, MethodId, Place, Program};
use crate::syntax::{MethodKind, Name};

#[derive(Debug, Default, Clone)]
pub struct Assertions {
    /// Those in the body, its helpers and its teardown that can fail.
    pub sound: Vec<Place>,
    pub faulty: Vec<(Place, Fault)>,
    pub slack: Vec<(Place, Slack)>,
    /// In the test's own method.
    pub expectations: Vec<Expectation>,
    /// A fixture, a fake, an annotation or a library may fail the test.
    pub may_have_more: bool,
    /// Worked out only when there is no sound assertion.
    pub intent: Intent,
}

type Methods = SmallVec<[MethodId; 4]>;

pub struct OracleIndex {
    by_method: Vec<Memo<MethodOracles>>,
    /// The production packages that declare an `AssertionError` of their own.
    pub test_kits: Vec<Name>,
}

/// What the methods that some roots lead to hold together.
#[derive(Default)]
pub struct Gathered {
    assertions: Assertions,
    soft: Vec<Place>,
    collects: bool,
    stubs: bool,
}

/// What is the same for every test of a class.
pub struct Surroundings {
    setup: Gathered,
    teardown: Gathered,
}

impl OracleIndex {
    pub fn new(program: &Program<'_>) -> Self {
        let is_failure = |&class: &ClassId| {
            !program.is_test_class(class)
                && program[class]
                    .library_supertypes
                    .iter()
                    .any(|name| name.contains("Assertion") && name.ends_with("Error"))
        };
        let test_kits =
            program.class_ids().filter(is_failure).map(|class| program[program[class].file].package).collect();
        Self { by_method: program.method_ids().map(|_| Memo::default()).collect(), test_kits }
    }

    pub fn surroundings(&self, program: &Program<'_>, class: &TestClass) -> Surroundings {
        let declared = class
            .instances
            .iter()
            .flat_map(|&instance| &program[instance].ancestors)
            .flat_map(|&ancestor| &program[ancestor].methods);
        let is_wrapper = |&method: &MethodId| {
            program[method].decl.kind != MethodKind::Method
                || matches!(program[method].decl.name.as_str(), "runTest" | "runBare")
        };
        let extensions = class.instances.iter().flat_map(|&instance| suite::extensions(program, instance));
        let own_extensions =
            extensions.filter_map(|base| if let Base::Class(own) = base { Some(Helper::Class(own)) } else { None });
        let setup = declared.copied().filter(is_wrapper).chain(class.before.iter().map(|&(_, method)| method));
        Surroundings {
            setup: self.gather(program, class, setup.map(Helper::Method).chain(own_extensions).collect()),
            teardown: self.gather(
                program,
                class,
                class.after.iter().map(|&(_, method)| Helper::Method(method)).collect(),
            ),
        }
    }

    pub fn of_test(&self, flow: &Flow<'_>, class: &TestClass, around: &Surroundings, test: &Test) -> Assertions {
        let program = &flow.program;
        let Gathered { mut assertions, soft, collects, stubs } =
            self.gather(program, class, vec![Helper::Method(test.method)]);
        let decl = &program[test.method].decl;
        assertions.expectations = expectations(&Scan::new(program, test.method));
        let callback = slack::only_callback(&Scan::new(program, test.method))
            .filter(|_| around.teardown.assertions.sound.is_empty());
        assertions.slack.extend(callback.map(|span| (program.place_in(test.method, span), Slack::InCallback)));
        if collects || around.teardown.collects || around.setup.collects {
            assertions.sound.extend(soft);
        } else {
            assertions.faulty.extend(soft.into_iter().take(1).map(|place| (place, Fault::Uncollected)));
        }
        assertions.sound.extend(&around.teardown.assertions.sound);
        assertions.sound.extend(test.expects_exception.then(|| program.place_in(test.method, decl.name_span)));
        let starts_application =
            (decl.nodes.len() == 1 || decl.name.to_lowercase().contains("context") || decl.name.contains("main"))
                && class.instances.iter().any(|&instance| program.class_has_mark(instance, Mark::Application));
        if assertions.sound.is_empty() {
            assertions.intent = intent::of(flow, class, test.method);
        }
        assertions.may_have_more |= test.has_declared_oracle
            || starts_application
            || assertions.sound.is_empty() && self.uses_a_test_kit(program, test.method)
            || assertions.sound.is_empty() && intent::says_that_nothing_is_thrown(&decl.name)
            || class.has_strict_stubs && (stubs || around.setup.stubs)
            || !around.setup.assertions.sound.is_empty()
            || around.setup.assertions.may_have_more
            || around.teardown.assertions.may_have_more
            || class
                .instances
                .iter()
                .flat_map(|&instance| &program[instance].library_supertypes)
                .any(|name| program.is_unreadable(name));
        assertions
    }

    /// A project that ships a test library tests it with itself, and any call into its package may assert.
    fn uses_a_test_kit(&self, program: &Program<'_>, test: MethodId) -> bool {
        let mut called =
            program[test].decl.numbered_nodes().filter_map(|(node, _)| program.resolved(test).callee(node)?.class);
        called.any(|class| {
            let package = program[program[class].file].package;
            !program.is_test_class(class) && self.test_kits.iter().any(|kit| package.starts_with(kit.as_str()))
        })
    }

    fn gather(&self, program: &Program<'_>, class: &TestClass, roots: Vec<Helper>) -> Gathered {
        let mut gathered = Gathered::default();
        let mut seen = FxHashSet::with_capacity_and_hasher(24, FxBuildHasher);
        let (mut called, mut callbacks) = (roots, Vec::new());
        // Methods that are surely called come first, so that only the others count as mere possibilities.
        while let Some((helper, is_called)) =
            called.pop().map(|helper| (helper, true)).or_else(|| callbacks.pop().map(|helper| (helper, false)))
        {
            let is_object = matches!(helper, Helper::Class(_));
            if is_object && is_called {
                callbacks.push(helper);
                continue;
            }

            for method in
                methods_of(program, &class.instances, helper).into_iter().filter(|&method| seen.insert(method))
            {
                let found = self.by_method[method.index()].get_or_init(|| Scan::of(program, method));
                gathered.add(program, method, found, is_called);
                if is_called { &mut called } else { &mut callbacks }.extend(&found.helpers);
            }
        }
        gathered
    }
}

impl Gathered {
    fn add(&mut self, program: &Program<'_>, method: MethodId, found: &MethodOracles, is_called: bool) {
        let place = |&span| program.place_in(method, span);
        self.collects |= found.collects;
        self.stubs |= found.stubs;
        self.assertions.may_have_more |= found.may_have_more;
        if is_called {
            self.assertions.sound.extend(found.sound.iter().map(place));
            self.assertions.faulty.extend(found.faulty.iter().map(|(span, fault)| (place(span), *fault)));
            self.assertions.slack.extend(found.slack.iter().map(|(span, slack)| (place(span), *slack)));
            self.soft.extend(found.soft.iter().map(place));
        } else {
            self.assertions.may_have_more |= !found.sound.is_empty() || !found.soft.is_empty();
        }
    }
}

fn methods_of(program: &Program<'_>, instances: &[ClassId], helper: Helper) -> Methods {
    let targets = |method: MethodId| {
        let owner = program[method].class;
        let mut found: Methods = smallvec![method];
        match instances.iter().rev().find(|&&instance| program.inherits(instance, owner)) {
            Some(&instance) => found.push(program.dispatch(instance, method)),
            None => found.extend(program[owner].descendants.iter().map(|&heir| program.dispatch(heir, method))),
        }
        found
    };
    let mut methods: Methods = match helper {
        Helper::Method(method) => targets(method),
        Helper::Named(class, name) => program.methods_named(class, name).into_iter().flat_map(targets).collect(),
        Helper::Class(class) => program.all_code(class).collect(),
    };
    methods.retain(|&mut method| program.is_test_code(method));
    methods
}
