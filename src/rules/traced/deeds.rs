//! Turns a trace's events into deeds, by finding their calls, fields and variables in the source.

use super::Traced;
use crate::evidence::{Act, Circumstances, Deed, MockCall, Output, Property, Recipient, Route, Write};
use crate::resolve::{ClassId, FieldId, Place, Type};
use crate::rules::Case;
use crate::syntax::Code;
use crate::trace::{self, Event, EventKind, SiteKind, TestTrace};

/// One event, in the test that had it.
struct Scene<'a> {
    traced: &'a Traced<'a>,
    case: &'a Case,
    event: &'a Event,
}

impl<'a> Traced<'a> {
    pub(super) fn deed(&self, case: &Case, run: &TestTrace, event: &'a Event) -> Option<Deed> {
        let scene = Scene { traced: self, case, event };
        let (site, entry) = (&self.trace.sites[event.site as usize], &self.trace.methods[event.entry as usize]);
        let write = || {
            let field = self.field(&site.member)?;
            Some(Write { field, route: scene.route(field), writers: self.writers.of_field(&event.class, &site.member) })
        };
        let act = match &event.kind {
            EventKind::UncheckedWrite => Act::Write(write()?),
            // Another call of the same setter did change something, so the test would notice it doing nothing.
            EventKind::UnchangedWrite if run.sites.contains(event.site) => return None,
            EventKind::UnchangedWrite => Act::Rewrite(write()?),
            EventKind::UncheckedOutput(recipient) if site.kind == SiteKind::Property => {
                let (owner, name) =
                    site.member.split_once('#').map(|(owner, name)| (owner.to_owned(), name.to_owned()))?;
                Act::Property(Property {
                    owner,
                    name,
                    variable: event.variable.clone(),
                    recipient: scene.recipient(recipient)?,
                })
            }
            EventKind::UncheckedOutput(recipient) => Act::Output(scene.output(self.field(&site.member)?, recipient)?),
            EventKind::UnverifiedEffect => Act::Call(scene.mock_call(&site.member)?),
        };
        Some(Deed {
            call: scene.call()?,
            place: self.flow.program.line_place(self.files[site.line.file as usize]?, site.line.number)?,
            assignment: None,
            entry: self.classes.get(&entry.class).copied(),
            is_query: !entry.descriptor.ends_with(")V"),
            act,
            circumstances: Circumstances::default(),
            doubt: None,
        })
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

    fn route(&self, field: FieldId) -> Option<Route> {
        let (program, event) = (&self.traced.flow.program, self.event);
        let path = event.path.iter().filter_map(|name| self.traced.field(name)).chain([field]);
        let mut steps: Vec<(ClassId, FieldId)> = path.map(|field| (program[field].class, field)).collect();
        let named = event.path.iter().position(|step| step == Event::CONTAINER).unwrap_or(steps.len());
        if event.class.is_empty() {
            return Some(Route {
                start: Some(program[steps[0].0].decl.name.to_string()),
                declared: Type::default(),
                steps,
                named,
            });
        }
        steps[0].0 = self.held_class()?;
        let declared = self.variables().find(|(name, _)| Some(*name) == event.variable.as_deref()).map(|(_, ty)| ty);
        Some(Route {
            start: event.variable.clone().filter(|_| declared.is_some()),
            declared: declared.unwrap_or_default(),
            steps,
            named,
        })
    }

    fn output(&self, field: FieldId, recipient: &trace::Recipient) -> Option<Output> {
        let (variable, recipient) = (self.event.variable.clone(), self.recipient(recipient)?);
        Some(Output { class: self.held_class()?, field, variable, recipient })
    }

    fn recipient(&self, recipient: &trace::Recipient) -> Option<Recipient> {
        Some(match recipient {
            trace::Recipient::Caller => Recipient::Caller,
            trace::Recipient::Response => Recipient::Response,
            trace::Recipient::Fake => Recipient::Fake,
            trace::Recipient::Mock(method) => Recipient::Mock(self.mock_call(method)?),
        })
    }

    fn mock_call(&self, method: &str) -> Option<MockCall> {
        let (program, (owner, _)) = (&self.traced.flow.program, method.rsplit_once('.')?);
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
}
