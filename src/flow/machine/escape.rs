//! What happens to objects that are given to code which cannot be followed.

use fixedbitset::FixedBitSet;

use super::calls::{Arguments, Call};
use super::dependence::Use;
use super::heap::{Body, ObjectId};
use super::value::{Data, Value};
use super::{Jump, Machine, Outcome, Phase, reasons};
use crate::flow::Root;
use crate::flow::edges::has_callbacks;
use crate::flow::summary::Writes;
use crate::resolve::{ClassId, Meaning, MethodId, Place};
use crate::syntax::{Code, Name, Node, NodeId};

impl<'a> Machine<'a> {
    /// A call into a library that has no model. It may keep, read and change all that it is given.
    pub fn opaque(&mut self, call: &Call<'a>) -> Outcome<'a> {
        call.callee.owner.map_or(Ok(()), |owner| self.require_readable(owner))?;
        let is_test_instance =
            |value: &Value<'a>| value.object().is_some_and(|object| self.instances.contains(&object));
        let operands: Arguments<'a> = call
            .receiver
            .filter(|receiver| !is_test_instance(receiver))
            .into_iter()
            .chain(call.arguments.iter().copied())
            .collect();
        if call.receiver.is_some_and(|receiver| !receiver.data.is_known()) && !call.owner().starts_with("java.lang.S") {
            self.roots.insert(Root::Named(call.name));
        }
        if self.entry.is_none() {
            self.note_inputs(&call.arguments);
        }
        self.release_within_reach();
        let mut result = Value::default();
        for operand in operands {
            self.escape(operand);
            result.origin = result.origin.with(operand.origin);
        }
        self.may_throw();
        Ok(result.converted(call.result))
    }

    /// A call of the project's own code whose target is not known.
    pub fn unfollowed(&mut self, targets: &[MethodId], call: &Call<'a>) -> Outcome<'a> {
        self.give_up(targets, call, reasons::UNFOLLOWED)
    }

    pub fn give_up(&mut self, targets: &[MethodId], call: &Call<'a>, reason: &'static str) -> Outcome<'a> {
        self.roots.extend(targets.iter().copied().map(Root::Method));
        self.roots.extend(
            call.receiver
                .into_iter()
                .flat_map(Value::objects)
                .filter_map(|object| self.class_of(object))
                .map(Root::Instance)
                .collect::<Vec<_>>(),
        );
        // Code that is given no object can change only statics and what it makes itself, which is construction.
        let is_given_objects = call.receiver.is_some() && call.name != "new"
            || call
                .arguments
                .iter()
                .any(|argument| matches!(argument.data, Data::Object(_) | Data::Either(_) | Data::Unknown));
        let writes: Vec<Writes> =
            targets.iter().map(|&method| self.flow.summaries.may_write(self.program, method)).collect();
        if self.phase == Phase::Body
            && (writes.contains(&Writes::Statics) || is_given_objects && writes.contains(&Writes::Objects))
        {
            self.unknown = self.unknown.or(Some((reason, call.place)));
        }
        if writes.contains(&Writes::Statics) {
            self.forget_statics();
        }
        call.receiver.into_iter().for_each(|receiver| self.escape(receiver));
        self.opaque(&Call { receiver: None, ..call.clone() })
    }

    /// A call that reads its operands, and neither keeps nor changes them.
    pub fn pure(&mut self, call: &Call<'a>) -> Outcome<'a> {
        let mut result = Value::default();
        for &operand in call.receiver.iter().chain(&call.arguments) {
            // Arithmetic cannot crash, so its operands matter only as far as its result does.
            if !call.owner().ends_with("Math") {
                self.expose(operand, Use::Steered, call.place);
            }
            result = self.dependences.mix(result, operand);
        }
        self.may_throw();
        Ok(result.becoming(if call.owner() == "java.lang.System" || call.name.starts_with("get") {
            Data::Unknown
        } else {
            Data::Present
        }))
    }

    /// Unseen code may run now, here or on another thread, and read what escaped objects hold.
    pub fn release_within_reach(&mut self) {
        if !self.within_reach.is_empty() {
            std::mem::take(&mut self.within_reach).into_iter().for_each(|value| self.escape(value));
        }
    }

    pub fn require_readable(&self, library_type: Name) -> Outcome<'a, ()> {
        if self.program.is_unreadable(&library_type) { Err(Jump::Stop(reasons::UNREADABLE)) } else { Ok(()) }
    }

    /// Uses everything that a value reaches, as it is now. What has methods that a library can call escapes.
    pub fn expose(&mut self, value: Value<'a>, usage: Use, user: Place) {
        if value.objects().next().is_none() && (usage != Use::Asserted || !matches!(value.data, Data::Class(_))) {
            return self.dependences.mark(value.dependence, usage, user);
        }
        let (mut open, mut seen) = (Vec::with_capacity(64), FixedBitSet::with_capacity(self.heap.len()));
        open.push(value);
        while let Some(value) = open.pop() {
            self.dependences.mark(value.dependence, usage, user);
            if usage == Use::Asserted {
                self.note_class(value);
            }
            for object in value.objects().filter(|&object| !seen.put(object.index())) {
                self.steps_left = self.steps_left.saturating_sub(1);
                self.contents(object, |inner| open.push(inner));
                self[object].mock.into_iter().for_each(|mock| self.verify_all(mock));
                let is_active = self.class_of(object).is_some_and(|class| has_callbacks(self.program, class));
                match self[object].body {
                    Body::Closure(_) | Body::Iterator { .. } => self.escape(object.into()),
                    _ if is_active => self.lend(object, &mut open),
                    _ => {}
                }
            }
        }
    }

    /// A library may call the object's methods now, but does not keep it. Reading a collection leaves it as it was.
    fn lend(&mut self, object: ObjectId, open: &mut Vec<Value<'a>>) {
        let Some(class) = self.class_of(object) else { return };
        let is_consumed = self.program[class]
            .library_supertypes
            .iter()
            .any(|name| name.ends_with("Iterator") || name.ends_with("Enumeration") || name.starts_with("java.io."));
        if is_consumed || self.program[class].decl.within.is_some() {
            return self.escape(object.into());
        }
        self.roots.insert(Root::Callbacks(class));
        open.extend(
            self.instance(object)
                .and_then(|instance| instance.outer)
                .filter(|outer| !self.instances.contains(outer))
                .map(Value::from),
        );
    }

    pub fn escape(&mut self, value: Value<'a>) {
        let Some(user) = self.stack.last().map(|top| top.call) else { return };
        let mut open = smallvec::SmallVec::<[Value<'a>; 8]>::from_slice(&[value]);
        while let Some(value) = open.pop() {
            self.dependences.mark(value.dependence, Use::Escaped, user);
            self.note_class(value);
            for object in value.objects() {
                if !std::mem::replace(&mut self[object].has_escaped, true) {
                    self.contents(object, |inner| open.push(inner));
                    open.extend(self.release(object));
                }
            }
        }
    }

    /// Gives up on an object that has just escaped. Returns what escapes with it besides its contents.
    fn release(&mut self, object: ObjectId) -> Vec<Value<'a>> {
        let mut also = self[object].mock.map(|mock| self.release_mock(mock)).unwrap_or_default();
        let program = self.program;
        match &mut self[object].body {
            Body::Container(container) if !container.is_read_only => {
                container.is_exact = false;
                (container.items, container.keys) = (vec![Value::default()], vec![Value::default()]);
            }
            &mut Body::MapEntry { map, .. } => also.extend(map.map(Value::from)),
            Body::Closure(closure) => {
                let closure = closure.clone();
                self.roots.insert(Root::Lambda(closure.method, closure.node));
                match program[closure.method].decl.node(closure.node).code {
                    Code::MethodRef { .. } => also.extend(closure.this),
                    _ => {
                        let nodes = program[closure.method].decl.subtree(closure.node);
                        self.mentioned(
                            closure.method,
                            nodes,
                            closure.this.and_then(Value::object),
                            &closure.captured,
                            &mut also,
                        );
                    }
                }
            }
            Body::Instance(instance) => {
                let (outer, captured) = (instance.outer, instance.captured.clone());
                let Some(class) = self.class_of(object) else { return also };
                self.roots.insert(if has_callbacks(program, class) {
                    Root::Callbacks(class)
                } else {
                    Root::Instance(class)
                });
                also.extend(
                    captured
                        .iter()
                        .flat_map(|(_, values)| values.iter().copied())
                        .filter(|_| mentions_captured(self, class)),
                );
                for &method in program[class].methods.iter().filter(|_| outer.is_some()) {
                    self.mentioned(method, program[method].decl.numbered_nodes(), outer, &[], &mut also);
                }
            }
            _ => {}
        }
        also
    }

    /// What some code can get at: the captured variables that it names, and the parts of `this` that it uses.
    fn mentioned(
        &self,
        method: MethodId,
        nodes: impl Iterator<Item = (NodeId, &'a Node)>,
        this: Option<ObjectId>,
        captured: &[Value<'a>],
        found: &mut Vec<Value<'a>>,
    ) {
        let (program, resolved) = (self.program, self.program.resolved(method));
        let is_lambda = !captured.is_empty()
            || this.is_some_and(|this| {
                self[this].ty.class().is_some_and(|class| program.inherits(class, program[method].class))
            });
        let assigns = program[method].decl.nodes.iter().filter_map(|node| match node.code {
            Code::Assign { target, .. } | Code::Increment { target, .. } => Some(target),
            _ => None,
        });
        let assigned: Vec<NodeId> = assigns.collect();
        for (id, node) in nodes {
            match (&node.code, resolved.meaning(id)) {
                (&Code::Local(slot), _) => found.extend(captured.get(slot as usize)),
                (_, &Meaning::Field { field, is_static: true, .. }) => {
                    found.extend(self.statics.get(&field).filter(|_| program.is_test_code(method)))
                }
                (_, &Meaning::Field { field, through: through @ Some(_), .. }) => {
                    let owner = self.enclosing_instance(this, through);
                    let is_only_read = !assigned.contains(&id)
                        && (program[field].decl.modifiers.is_final || program.is_test_code(method));
                    found.extend(
                        owner.object().map(|object| if is_only_read { self.field_value(object, field) } else { owner }),
                    );
                }
                (Code::Call { target: None, .. }, Meaning::Call(callee))
                    if callee.owner.is_none()
                        && callee.method.is_none_or(|own| !program[own].decl.modifiers.is_static) =>
                {
                    found.push(self.enclosing_instance(this, callee.class));
                }
                (
                    Code::This(Some(_))
                    | Code::Super(Some(_))
                    | Code::Captured { .. }
                    | Code::New { body: Some(_), .. },
                    _,
                ) if is_lambda || !matches!(node.code, Code::Captured { .. }) => {
                    found.extend(this.map(Value::from).into_iter().chain(captured.iter().copied()));
                }
                (Code::This(None) | Code::Super(None), _) if is_lambda => found.extend(this.map(Value::from)),
                _ => {}
            }
        }
    }

    /// A library that has a class may make instances of it, and call any of their methods.
    fn note_class(&mut self, value: Value<'a>) {
        if let Data::Class(ty) = value.data {
            self.roots.extend(ty.class().map(Root::Class));
        }
    }

    fn forget_statics(&mut self) {
        let mut changeable: Vec<_> =
            self.statics.keys().copied().filter(|&field| !self.program[field].decl.modifiers.is_final).collect();
        changeable.retain(|&field| !self.program.is_test_class(self.program[field].class));
        for field in changeable {
            let old = self.statics.insert(field, Value::default());
            old.into_iter().for_each(|old| self.escape(old));
        }
    }
}

fn mentions_captured(machine: &Machine<'_>, class: ClassId) -> bool {
    let program = machine.program;
    !program[class].nested.is_empty()
        || program[class]
            .methods
            .iter()
            .any(|&method| program[method].decl.nodes.iter().any(|node| matches!(node.code, Code::Captured { .. })))
}
