//! Turns a trace's events into lapses, applying the exemptions that need source code: builders and observers.

use super::Traced;
use crate::flow::{
    Lapse, MockCall, Recipient, Subject, Unchecked, View, has_callbacks, is_builder, is_logger_or_metric,
};
use crate::resolve::{ClassId, FieldId, Place, Type};
use crate::rules::Case;
use crate::syntax::Code;
use crate::trace::{self, Event, EventKind, TestTrace};

/// One event, in the test that had it.
struct Scene<'a> {
    traced: &'a Traced<'a>,
    case: &'a Case,
    event: &'a Event,
}

impl Traced<'_> {
    pub(super) fn lapse(&self, case: &Case, run: &TestTrace, event: &Event) -> Option<Lapse> {
        let scene = Scene { traced: self, case, event };
        let site = &self.trace.sites[event.site as usize];
        let subject = match &event.kind {
            EventKind::UncheckedWrite => Subject::State(scene.state(self.field(&site.member)?)?),
            // Another call of the same setter did change something, so the test would notice it doing nothing.
            EventKind::UnchangedWrite if run.sites.contains(event.site) => return None,
            EventKind::UnchangedWrite => Subject::Unchanged(scene.state(self.field(&site.member)?)?),
            EventKind::UncheckedOutput(recipient) => scene.output(self.field(&site.member)?, recipient)?,
            EventKind::UnverifiedEffect => Subject::Effect(scene.mock_call(&site.member)?),
        };
        let place = self.flow.program.line_place(self.files[site.line.file as usize]?, site.line.number)?;
        Some(Lapse { call: scene.call()?, place, subject })
    }
}

impl Scene<'_> {
    /// The call on the event's line that names the method it entered, or else the outermost one there.
    fn call(&self) -> Option<Place> {
        let program = &self.traced.flow.program;
        let entry = &self.traced.trace.methods[self.event.entry as usize].name;
        let line = program.line_place(program[program[self.case.test.method].class].file, self.event.line)?;
        let decl = &program[self.case.test.method].decl;
        let calls = decl.nodes.iter().filter_map(|node| match node.code {
            Code::Call { name, .. } if node.span.start < line.span.end && line.span.start < node.span.end => {
                Some((name, node.span))
            }
            _ => None,
        });
        let named = calls.clone().find(|(name, _)| name.as_str() == entry);
        let span =
            named.or_else(|| calls.clone().rfind(|(_, span)| span.start >= line.span.start)).map(|(_, span)| span);
        // Overloads share one id, and the line may be another's.
        span.or(Some(line.span).filter(|&span| decl.span.contains(span))).map(|span| Place { span, ..line })
    }

    fn state(&self, field: FieldId) -> Option<Unchecked> {
        let (flow, program) = (self.traced.flow, &self.traced.flow.program);
        let mut path: Vec<FieldId> =
            self.event.path.iter().filter_map(|name| self.traced.field(name)).chain([field]).collect();
        let (mut receiver, mut view) = self.start(path[0])?;
        if self.enters_builder() || is_builder(program, view.class) || is_builder(program, program[field].class) {
            return None;
        }
        // The getter of a container gives no name for what is in it.
        let unnamed = self.event.path.iter().skip_while(|step| *step != Event::CONTAINER).count();
        let mut found = None;
        // Follow getters as far as they go, and keep the last object on the way that shows the field.
        loop {
            let observers = self.traced.observers(self.event, view, &path, field);
            if !observers.is_empty() {
                found = Some(Unchecked { field, receiver: receiver.clone(), observers });
            }
            let Some((accessor, declared)) = flow.accessor(view, path.remove(0)).filter(|_| path.len() > unnamed)
            else {
                return found;
            };
            receiver = receiver.map(|receiver| format!("{receiver}.{accessor}"));
            view = View { class: program[path[0]].class, declared, ..view };
        }
    }

    /// How the test names and sees the object at which the path starts.
    fn start(&self, first: FieldId) -> Option<(Option<String>, View)> {
        let (program, viewer) = (&self.traced.flow.program, self.case.class);
        if self.event.class.is_empty() {
            let class = program[first].class;
            return Some((
                Some(program[class].decl.name.to_string()),
                View { class, declared: Type::default(), viewer },
            ));
        }
        let declared =
            self.variables().find(|(name, _)| Some(*name) == self.event.variable.as_deref()).map(|(_, ty)| ty);
        let receiver = self.event.variable.clone().filter(|_| declared.is_some());
        Some((receiver, View { class: self.held_class()?, declared: declared.unwrap_or_default(), viewer }))
    }

    fn output(&self, field: FieldId, recipient: &trace::Recipient) -> Option<Subject> {
        let (flow, class) = (self.traced.flow, self.held_class()?);
        if self.enters_builder() || is_builder(&flow.program, class) || has_callbacks(&flow.program, class) {
            return None;
        }
        let (observer, _) = flow.accessor(View { class, declared: Type::default(), viewer: self.case.class }, field)?;
        let recipient = match recipient {
            trace::Recipient::Caller => Recipient::Caller,
            trace::Recipient::Response => Recipient::Response,
            trace::Recipient::Fake => Recipient::Fake,
            trace::Recipient::Mock(method) => Recipient::Mock(self.mock_call(method)?),
        };
        let unchecked = Unchecked { field, receiver: self.event.variable.clone(), observers: vec![observer] };
        Some(Subject::Output { unchecked, recipient })
    }

    /// None for loggers and metrics.
    fn mock_call(&self, method: &str) -> Option<MockCall> {
        let program = &self.traced.flow.program;
        let (owner, name) = method.rsplit_once('.')?;
        if is_logger_or_metric(program, owner, name) {
            return None;
        }
        let is_of_owner = |ty: Type| match ty.class() {
            Some(class) => program.binary_name(class) == owner,
            None => ty.is(&owner.replace('$', ".")),
        };
        let mut candidates = self.variables().filter(|&(_, ty)| is_of_owner(ty)).map(|(name, _)| name);
        let (first, second) = (candidates.next(), candidates.next());
        let mock = self.event.variable.as_deref().filter(|_| self.event.kind == EventKind::UnverifiedEffect);
        Some(MockCall {
            method: method.to_owned(),
            mock: mock.or(first.filter(|_| second.is_none())).map(str::to_owned),
        })
    }

    /// The names and types of the test's local variables, and then of the fields that it can see.
    fn variables(&self) -> impl Iterator<Item = (&str, Type)> {
        let program = &self.traced.flow.program;
        let locals =
            program[self.case.test.method].decl.locals.iter().zip(&program.resolved(self.case.test.method).locals);
        let fields = program.enclosing(self.case.class).flat_map(|class| program.all_fields(class));
        let viewer = program[self.case.test.method].class;
        let visible = fields.filter(move |&field| {
            program.is_visible(viewer, program[field].class, program[field].decl.modifiers.visibility)
        });
        (locals.map(|(local, &ty)| (local.name.as_str(), ty)))
            .chain(visible.map(|field| (program[field].decl.name.as_str(), program.field_type(field))))
    }

    fn held_class(&self) -> Option<ClassId> {
        // A spy's class is made up, and named after the real one.
        let name = self.event.class.split("$MockitoMock").next()?;
        self.traced.classes.get(name).copied()
    }

    fn enters_builder(&self) -> bool {
        let entry = &self.traced.trace.methods[self.event.entry as usize];
        self.traced.classes.get(&entry.class).is_some_and(|&class| is_builder(&self.traced.flow.program, class))
    }
}
