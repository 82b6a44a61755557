//! JUnit 3's tests, which no annotation marks: those named `test…`, and those that a suite lists by name.

use rustc_hash::FxHashSet;

use crate::library::{Kind, Mark};
use crate::resolve::{ClassId, MethodId, Program};
use crate::syntax::{Code, Literal, MethodKind, Name, NodeId};

/// A test class with the name of one of its methods.
pub type Listed = FxHashSet<(ClassId, Name)>;

pub fn is_test_case(program: &Program<'_>, class: ClassId) -> bool {
    let mut bases = program[class].library_supertypes.iter();
    extends_test_case(program, class)
        || bases.any(|base| may_be_test_case(program, base)) && !has_annotated_tests(program, class)
}

pub fn extends_test_case(program: &Program<'_>, class: ClassId) -> bool {
    program[class].library_supertypes.iter().any(|base| program.library.kind(base) == Some(Kind::TestCase))
}

/// A base class from a jar, such as `XMLTestCase`, or from a file that cannot be read, hides its own supertypes.
fn may_be_test_case(program: &Program<'_>, base: &str) -> bool {
    let is_named_so = base.rsplit('.').next().is_some_and(|name| name.contains("Test"));
    is_named_so && !program.library.knows(base) || program.is_unreadable(base)
}

fn has_annotated_tests(program: &Program<'_>, class: ClassId) -> bool {
    let is_test = |method| [Mark::Test, Mark::InheritedTest].iter().any(|&mark| program.method_has_mark(method, mark));
    program.all_methods(class).any(is_test)
}

/// The tests of `new CartTest("adds")` and `createTest(CartTest.class, "adds")`, in methods that build a suite.
pub fn listed(program: &Program<'_>) -> Listed {
    let builds_a_suite = |&method: &MethodId| {
        let decl = &program[method].decl;
        decl.modifiers.is_static
            && (decl.name == "suite" || decl.result.name.ends_with("Test") || decl.result.name.ends_with("TestSuite"))
    };
    let classes = program.class_ids().filter(|&class| program.is_test_class(class));
    let builders = classes.flat_map(|class| program[class].methods.iter().copied()).filter(builds_a_suite);
    builders.flat_map(|builder| listed_by(program, builder)).collect()
}

fn listed_by(program: &Program<'_>, builder: MethodId) -> Vec<(ClassId, Name)> {
    let (decl, owner) = (&program[builder].decl, program[builder].class);
    let made = |id: NodeId| match &decl.node(id).code {
        Code::New { arguments, .. } => Some((program.resolved(builder).ty(id).class()?, *arguments.first()?)),
        Code::Call { name, arguments, .. } if name == "createTest" => match decl.node(*arguments.first()?).code {
            Code::ClassLiteral(ty) => {
                Some((program.written_type(owner, Some(builder), ty).class()?, *arguments.get(1)?))
            }
            _ => None,
        },
        _ => None,
    };
    // A name that is no literal comes from a list in the method, or from a constant.
    let texts_nearby = || {
        let initializers =
            program[owner].methods.iter().filter(|&&it| program[it].decl.kind == MethodKind::Initializer);
        let nodes = initializers.chain([&builder]).flat_map(|&method| &program[method].decl.nodes);
        nodes.filter_map(|node| text(&node.code)).collect()
    };
    let mut listed = Vec::new();
    for (class, name) in decl.numbered_nodes().filter_map(|(id, _)| made(id)) {
        let names: Vec<Name> = text(&decl.node(name).code).map_or_else(texts_nearby, |name| vec![name]);
        listed.extend(names.into_iter().map(|name| (class, name)));
    }
    listed
}

fn text(code: &Code) -> Option<Name> {
    if let Code::Literal(Literal::Text(text)) = *code { Some(text) } else { None }
}
