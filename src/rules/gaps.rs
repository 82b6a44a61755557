//! Narrows lapses to gaps: the statements that no test would notice missing, each at the test best placed to close it.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::rule_of;
use super::{Analysis, Case};
use crate::flow::{Lapse, Root, Site};
use crate::library::{self, Mark};
use crate::project::Role;
use crate::resolve::{ClassId, MethodId, Place};
use crate::syntax::{Code, Literal, Name, Node};

/// The production code in which no gap can be claimed.
pub struct Guards {
    noticed: FxHashSet<Site>,
    /// The methods that a test may run unseen.
    unseen: FixedBitSet,
}

impl Analysis<'_> {
    /// The lapses to show for each case.
    pub(super) fn gaps(&self) -> Vec<Vec<&Lapse>> {
        let mut best = BTreeMap::new();
        for (index, case) in self.cases.iter().enumerate() {
            for lapse in case.facts.lapses.iter().filter(|lapse| self.is_gap(lapse)) {
                let candidate = (self.unfitness(case, lapse), index);
                let known = best.entry((rule_of(lapse), lapse.sites(self.program())[0])).or_insert((candidate, lapse));
                if candidate <= known.0 {
                    *known = (candidate, lapse);
                }
            }
        }
        let mut shown = vec![Vec::new(); self.cases.len()];
        best.into_values().for_each(|((_, index), lapse)| shown[index].push(lapse));
        shown
    }

    /// Every place of production code where no gap can be claimed: a path, a line, and a field's or method's name.
    pub fn guarded(&self) -> impl Iterator<Item = (&str, u32, String)> {
        let (program, guards) = (self.program(), self.guards());
        let noticed =
            guards.noticed.iter().map(|site| (site.file, site.line, site.field.map(|field| program[field].decl.name)));
        let unseen = program
            .method_ids()
            .filter(|&method| guards.unseen.contains(method.index()) && !program.is_test_code(method))
            .map(|method| {
                let place = program.place_in(method, program[method].decl.name_span);
                (place.file, program.line(place), Some(program[method].decl.name))
            });
        noticed
            .chain(unseen)
            .map(|(file, line, name)| (program[file].source.path.as_str(), line, name.unwrap_or_default().to_string()))
    }

    /// How many statements of the selected code would be gaps, were it not for tests that could not be followed.
    pub fn unproved_gaps(&self) -> usize {
        let program = self.program();
        let is_selected = |place: Place| self.project.selects(&program[place.file].source.path);
        let lapses = self.cases.iter().flat_map(|case| &case.facts.lapses);
        let unproved = lapses.filter(|lapse| is_selected(lapse.call) || is_selected(lapse.place));
        let unproved = unproved.filter(|lapse| self.is_unnoticed(lapse) && self.may_run_unseen(lapse.place));
        unproved.map(|lapse| lapse.place).collect::<FxHashSet<Place>>().len()
    }

    fn is_gap(&self, lapse: &Lapse) -> bool {
        self.is_unnoticed(lapse) && !self.may_run_unseen(lapse.place)
    }

    fn is_unnoticed(&self, lapse: &Lapse) -> bool {
        !lapse.sites(self.program()).iter().any(|site| self.guards().noticed.contains(site))
            && !self.lets_go_at_the_end(lapse.place)
    }

    fn may_run_unseen(&self, place: Place) -> bool {
        self.methods_around(place).any(|method| self.guards().unseen.contains(method.index()))
    }

    /// Dropping a reference as an object closes serves the garbage collector, and nobody tests for it.
    fn lets_go_at_the_end(&self, place: Place) -> bool {
        const ENDINGS: [&str; 5] = ["close", "dispose", "destroy", "shutdown", "finalize"];
        let mut around = self.methods_around(place).map(|method| &self.program()[method].decl);
        around.any(|decl| {
            let stores_null = |node: &Node| {
                matches!(node.code, Code::Assign { value, .. } if matches!(decl.node(value).code, Code::Literal(Literal::Null)))
            };
            ENDINGS.contains(&decl.name.as_str())
                && decl.nodes.iter().any(|node| place.span.contains(node.span) && stores_null(node))
        })
    }

    fn methods_around(&self, place: Place) -> impl Iterator<Item = MethodId> {
        let program = self.program();
        let methods = program[place.file].classes.iter().flat_map(|&class| program[class].methods.iter().copied());
        // A generated getter shares its span with the setter, and writes nothing.
        let may_write = move |&method: &MethodId| !program[method].decl.is_generated || program[method].decl.arity > 0;
        methods.filter(move |&method| program[method].decl.span.contains(place.span)).filter(may_write)
    }

    /// Least for a test that expects success, is about this very call, is its class's own, and already asserts something.
    fn unfitness(&self, case: &Case, lapse: &Lapse) -> impl Ord + Copy + use<> {
        let (program, test) = (self.program(), &self.program()[case.test.method]);
        let name = test.decl.name.to_lowercase();
        let is_about = |member: &str| member.len() > 2 && name.contains(&member.to_lowercase());
        let names_method = self.methods_around(lapse.place).any(|method| is_about(&program[method].decl.name));
        let names_field = lapse.unchecked().is_some_and(|unchecked| is_about(&program[unchecked.field].decl.name));
        let tested =
            program[lapse.place.file].classes.first().map(|&class| program[class].decl.name).unwrap_or_default();
        let is_its_class =
            program.enclosing(case.class).any(|class| program[class].decl.name.contains(tested.as_str()));
        (
            self.expects_failure(case),
            !is_its_class,
            test.class != case.class,
            !names_method,
            !names_field,
            case.assertions.sound.is_empty(),
            test.decl.nodes.len(),
        )
    }

    fn expects_failure(&self, case: &Case) -> bool {
        let (decl, resolved) = (&self.program()[case.test.method].decl, self.program().resolved(case.test.method));
        let mut roles = decl.numbered_nodes().filter_map(|(node, _)| resolved.callee(node)?.role());
        case.test.expects_exception || roles.any(|role| role == library::Role::AssertThrows)
    }

    fn guards(&self) -> &Guards {
        self.guards.get_or_init(|| {
            let mut by_class: FxHashMap<ClassId, Vec<Root>> = FxHashMap::default();
            for case in &self.cases {
                by_class.entry(case.class).or_default().extend(&case.facts.unfollowed);
            }
            let mut groups: Vec<Vec<Root>> = by_class.into_values().chain([self.foreign_roots()]).collect();
            // The application is the same for all, and large, so the classes that reach it are searched together.
            let remote: Vec<Root> =
                groups.extract_if(.., |roots| roots.contains(&Root::Application)).flatten().collect();
            groups.push(remote);
            groups.retain(|roots| roots.iter().any(|root| !matches!(root, Root::Instance(_))));
            let reached = groups.into_par_iter().map(|roots| self.flow.reachable(roots.into_iter()));
            let union = |mut all: FixedBitSet, more| {
                all.union_with(&more);
                all
            };
            let noticed = self.cases.iter().flat_map(|case| &case.facts.noticed).chain(&self.overlay.noticed);
            let (noticed, unseen) =
                rayon::join(|| noticed.copied().collect(), || reached.reduce(FixedBitSet::new, union));
            Guards { noticed, unseen }
        })
    }

    /// What tests that are not Java, or do not parse, may run: the classes that they name, and step definitions.
    fn foreign_roots(&self) -> Vec<Root> {
        let (project, program) = (self.project, self.program());
        let unparsed = program
            .skipped
            .iter()
            .filter_map(|skipped| project.source(&skipped.path))
            .filter(|source| source.role == Role::Test);
        let texts = project.foreign_tests.iter().chain(unparsed).map(|source| source.text.as_str());
        let words: FxHashSet<&str> =
            texts.flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')).collect();
        let has_steps = |class: ClassId| {
            program[class].role == Role::Test
                && program[class].methods.iter().any(|&method| {
                    program[method].decl.returns_nothing() && program.method_has_mark(method, Mark::Callback)
                })
        };
        let mut roots: Vec<Root> = program
            .class_ids()
            .filter(|&class| {
                words.contains(program[class].decl.name.as_str()) && !program[class].decl.name.is_empty()
                    || has_steps(class)
            })
            .map(Root::Class)
            .collect();
        if !words.is_empty() {
            // Any method may be called on what those classes return.
            roots.extend(words.iter().filter_map(|word| Name::from_existing(word)).map(Root::Named));
            roots.extend(
                ["SpringBootTest", "MockMvc", "WebMvcTest", "QuarkusTest", "Scenario"]
                    .iter()
                    .any(|word| words.contains(word))
                    .then_some(Root::Requests(None)),
            );
        }
        roots
    }
}
