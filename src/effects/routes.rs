//! Which handler serves an HTTP request.

use crate::library::Mark;
use crate::project::Role;
use crate::resolve::{ClassId, MethodId, Program};
use crate::syntax::{Annotation, Code, Literal, TypeName};

pub struct Route {
    pub controller: ClassId,
    pub handler: MethodId,
    /// In lower case; empty for any verb.
    verbs: Vec<String>,
    /// None when a path is computed.
    segments: Option<Vec<String>>,
}

impl Route {
    pub fn accepts(&self, verb: &str) -> bool {
        self.verbs.is_empty() || self.verbs.iter().any(|own| own == verb)
    }
}

pub fn all(program: &Program<'_>) -> Vec<Route> {
    let mut routes = Vec::new();
    for controller in
        program.class_ids().filter(|&class| program[class].role != Role::Test && program[class].is_concrete())
    {
        let on_class = program.class_marked(controller, Mark::Route).next();
        let prefixes =
            on_class.map_or(vec![Some(String::new())], |(scope, annotation)| paths(program, scope, annotation));
        for method in program.all_methods(controller) {
            for (scope, annotation) in
                program.marked(program[method].class, &program[method].decl.modifiers, Mark::Route)
            {
                for (prefix, path) in prefixes
                    .iter()
                    .flat_map(|prefix| paths(program, scope, annotation).into_iter().map(move |path| (prefix, path)))
                {
                    let segments = prefix
                        .as_ref()
                        .zip(path)
                        .map(|(prefix, path)| segments(prefix).chain(segments(&path)).map(str::to_owned).collect());
                    routes.push(Route {
                        controller,
                        handler: program.dispatch(controller, method),
                        verbs: verbs(annotation),
                        segments,
                    });
                }
            }
        }
    }
    routes
}

/// The one route that serves the request, if exactly one fits best.
pub fn find<'r>(routes: impl Iterator<Item = &'r Route>, verb: &str, url: &str) -> Option<&'r Route> {
    let wanted: Vec<&str> = segments(url.split('?').next().unwrap_or(url)).collect();
    let mut fitting: Vec<(usize, &Route)> = Vec::new();
    for route in routes.filter(|route| route.accepts(verb)) {
        let own = route.segments.as_ref()?;
        let is_variable = |segment: &str| segment.contains(['{', '*']);
        if own.len() == wanted.len() && own.iter().zip(&wanted).all(|(own, wanted)| is_variable(own) || own == wanted) {
            fitting.push((own.iter().filter(|segment| is_variable(segment)).count(), route));
        }
    }
    fitting.sort_by_key(|(variables, _)| *variables);
    match fitting[..] {
        [(best, first), (next, second), ..] if best == next && first.handler != second.handler => None,
        _ => fitting.first().map(|&(_, route)| route),
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

fn verbs(annotation: &Annotation) -> Vec<String> {
    let last = |name: &str| name.rsplit('.').next().unwrap_or(name).to_lowercase();
    match last(&annotation.name).trim_end_matches("mapping") {
        "request" => annotation.values("method").map(last).collect(),
        verb => vec![verb.to_owned()],
    }
}

fn paths(program: &Program<'_>, scope: ClassId, annotation: &Annotation) -> Vec<Option<String>> {
    let values = annotation.values("value").chain(annotation.values("path"));
    let found: Vec<Option<String>> =
        values.map(|value| value.split('+').map(|part| constant(program, scope, part.trim())).collect()).collect();
    if found.is_empty() { vec![Some(String::new())] } else { found }
}

/// A literal, or a field that is set to one.
fn constant<'t>(program: &Program<'_>, scope: ClassId, source: &'t str) -> Option<&'t str> {
    if let Some(quoted) = source.strip_prefix('"') {
        return quoted.strip_suffix('"');
    }
    let (class, name) = match source.rsplit_once('.') {
        Some((class, name)) => (program.written_type(scope, None, TypeName::plain(class)).class()?, name),
        None => (scope, source),
    };
    let initializer = program[program.field(class, name.into())?].initializer?;
    match &program[initializer].decl.nodes[..] {
        [value, _, _] => {
            if let Code::Literal(Literal::Text(text)) = value.code {
                Some(text.as_str())
            } else {
                None
            }
        }
        _ => None,
    }
}
