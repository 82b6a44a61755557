//! Narrows lapses to gaps: the statements that no test would notice missing, each at the test best placed to close it.

use std::collections::BTreeMap;

use super::footprint::{Footprint, Statement};
use super::guards::{Guards, Witness};
use super::lapse::Lapse;
use super::{Analysis, Case, Facts};
use crate::evidence::Site;
use crate::library;
use crate::resolve::{MethodId, Place};
use crate::syntax::{Code, Literal, Node};

impl Analysis<'_> {
    /// The lapses to show for each case.
    pub(super) fn gaps(&self) -> Vec<Vec<&Lapse>> {
        let mut best = BTreeMap::new();
        for (index, case) in self.cases.iter().enumerate() {
            for lapse in case.facts.lapses.iter().filter(|lapse| self.is_gap(lapse)) {
                let candidate = (self.unfitness(case, lapse), index);
                let known = best.entry((lapse.rule(), lapse.sites(self.program())[0])).or_insert((candidate, lapse));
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
            .filter(|&method| guards.unseen.contains(&method) && !program.is_test_code(method))
            .map(|method| {
                let place = program.place_in(method, program[method].decl.name_span);
                (place.file, program.line(place), Some(program[method].decl.name))
            });
        noticed
            .chain(unseen)
            .map(|(file, line, name)| (program[file].source.path.as_str(), line, name.unwrap_or_default().to_string()))
    }

    fn is_gap(&self, lapse: &Lapse) -> bool {
        self.is_unnoticed(lapse) && !self.may_run_unseen(lapse.place)
    }

    /// The same from source, for a lapse of a class that has not run.
    pub(super) fn is_gap_at(&self, statement: &Statement) -> bool {
        self.is_unnoticed_at(statement) && !self.may_run_unseen(statement.place)
    }

    pub(super) fn is_unnoticed(&self, lapse: &Lapse) -> bool {
        let (program, guards) = (self.program(), self.guards());
        // A trace from an earlier release does not say who called a setter.
        let in_setter =
            lapse.assignment.map(|place| Site::at(program, place, lapse.unchecked().map(|unchecked| unchecked.field)));
        self.is_unnoticed_at(&Statement::of(program, lapse))
            && !in_setter.is_some_and(|site| {
                [site, Site { field: None, ..site }].iter().any(|site| guards.traced.contains(site))
            })
    }

    fn is_unnoticed_at(&self, statement: &Statement) -> bool {
        !statement.sites.iter().any(|site| self.guards().noticed.contains(site))
            && !self.lets_go_at_the_end(statement.place)
    }

    pub(super) fn may_run_unseen(&self, place: Place) -> bool {
        self.methods_around(place).any(|method| self.guards().unseen.contains(&method))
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

    /// They are worked out in parallel, so the first to ask must not be one of several parallel tasks.
    pub(super) fn guards(&self) -> &Guards {
        self.guards.get_or_init(|| match &self.overlay {
            Some(overlay) => {
                let of_cases = self.cases.iter().map(|Case { class, facts: Facts { evidence, .. }, .. }| Witness {
                    class: *class,
                    noticed: &evidence.noticed,
                    unseen: &evidence.unseen,
                    is_traced: evidence.is_traced,
                });
                Guards::of(&self.flow, &of_cases.collect::<Vec<_>>(), &overlay.noticed)
            }
            None => {
                let of_classes = self.classes.iter().filter_map(|class| {
                    let Footprint { noticed, unseen, .. } = class.footprint.as_ref()?;
                    Some(Witness { class: class.id(), noticed, unseen, is_traced: false })
                });
                Guards::of(&self.flow, &of_classes.collect::<Vec<_>>(), &[])
            }
        })
    }
}
