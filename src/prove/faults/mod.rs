//! Finds the faults of a file, by pairing the instructions that could take one with the source that they came from.
//! An instruction that no source accounts for is the compiler's own, and gets none.

mod edit;
mod spots;

use std::cmp::Reverse;

use edit::{Editor, is_zero, symbol, written_name};
pub use spots::Lines;
use spots::{Form, Spot};

use super::{Fault, Verdict};
use crate::project::Source;
use crate::runner::{Shape, Site};
use crate::syntax::{self, Code, MethodKind, Operator, Span};

/// A fault, and how to compile it in.
#[derive(Debug, Clone)]
pub struct Planned {
    pub fault: Fault,
    /// For each copy of its instruction, the cells of a `fault` line of the agent's configuration that follow its number.
    pub places: Vec<String>,
    pub nature: Nature,
}

/// What the faulty code is for, where that decides the cause of a survivor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    Plain,
    /// A call that can only throw. It matters on an input that it refuses.
    Guard,
    /// It gives a new object's field the value that the field starts with. No input makes that matter.
    Needless,
}

/// Fails with the reason why the source cannot be read.
pub fn find(source: &Source, mut sites: Vec<Site>) -> Result<Vec<Planned>, String> {
    let unit = syntax::lower(&source.text)?;
    let spots = spots::of(&unit, &source.text);
    if sites.is_empty() && spots.iter().any(|spot| matches!(spot.form, Form::Return(_)) && !spot.is_in_lambda) {
        return Err("the build made no class of it that has line numbers".to_owned());
    }
    // Class files list lambdas in any order, but number them as they come.
    sites.sort_by_key(|site| {
        site.method.strip_prefix("lambda$").and_then(|it| it.rsplit('$').next()?.parse::<u32>().ok())
    });
    let taken = pair(&spots, &sites);
    let is_logging = |(_, sites): &(&Spot, &Vec<&Site>)| sites.iter().any(|site| site.shape == Shape::Log);
    let logging: Vec<Span> = spots.iter().zip(&taken).filter(is_logging).map(|(spot, _)| span_of(spot)).collect();
    let mut faults = Vec::new();
    for (spot, sites) in spots.iter().zip(&taken) {
        let is_noise = spot.is_noise || logging.iter().any(|call| call.contains(span_of(spot)));
        let Some(&site) = sites.first().filter(|_| !is_noise) else { continue };
        for edit in (Editor { unit: &unit, text: &source.text, spot, site }).edits() {
            let place = |site: &&Site| {
                let Site { path, class, method, descriptor, index, .. } = site;
                format!("{path}\t{class}.{method}{descriptor}\t{index}\t{}", edit.variant)
            };
            let places = sites.iter().map(place).collect();
            let fault = Fault {
                path: source.path.clone(),
                line: site.line,
                kind: edit.kind,
                span: edit.span,
                replacement: edit.replacement,
                description: edit.description,
                class: site.class.clone(),
                method: site.method.clone(),
                descriptor: site.descriptor.clone(),
                skipped: edit.skipped,
                verdict: Verdict::NotRun,
                covering: 0,
                silence: None,
            };
            faults.push(Planned { fault, places, nature: nature(spot, site, &source.text) });
        }
    }
    faults.sort_by_key(|Planned { fault, .. }| (fault.line, fault.span.start, fault.kind));
    // In `return a > b`, a false condition and a false result are one edit.
    faults.dedup_by(|Planned { fault: later, .. }, Planned { fault, .. }| {
        (&later.span, &later.replacement) == (&fault.span, &fault.replacement)
    });
    Ok(faults)
}

fn nature(spot: &Spot, site: &Site, text: &str) -> Nature {
    match spot.method.node(spot.node).code {
        Code::Call { .. } if site.shape == Shape::Guard => Nature::Guard,
        Code::Assign { operator: None, value, .. }
            if site.shape == Shape::FirstWrite && is_zero(&text[spot.method.node(value).span.range()]) =>
        {
            Nature::Needless
        }
        _ => Nature::Plain,
    }
}

/// The instructions of each spot. Both lists are in the order in which they run, so the first that fits is the one.
fn pair<'a>(spots: &[Spot], sites: &'a [Site]) -> Vec<Vec<&'a Site>> {
    let mut taken: Vec<Vec<&Site>> = vec![Vec::new(); spots.len()];
    for site in sites {
        let is_open = |&index: &usize| {
            let spot = &spots[index];
            let is_free = spot.is_copied || taken[index].is_empty();
            spot.lines.contains(&site.line) && is_free && is_in_method(spot, site) && fits(spot, site)
        };
        let innermost = |&index: &usize| (Reverse(*spots[index].lines.start()), taken[index].len());
        if let Some(index) = (0..spots.len()).filter(is_open).min_by_key(innermost) {
            taken[index].push(site);
        }
    }
    taken
}

fn is_in_method(spot: &Spot, site: &Site) -> bool {
    let is_lambda = site.method.starts_with("lambda$");
    match spot.method.kind {
        _ if is_lambda || spot.is_in_lambda => is_lambda && spot.is_in_lambda,
        MethodKind::Method => spot.method.name == site.method.as_str(),
        _ => site.method == if spot.method.modifiers.is_static { "<clinit>" } else { "<init>" },
    }
}

fn fits(spot: &Spot, site: &Site) -> bool {
    let member = site.detail.rsplit('.').next().unwrap_or_default();
    // Before Java 11, a nested class reaches what is private through these.
    let is_accessor = matches!(site.shape, Shape::Effect | Shape::Guard) && member.starts_with("access$");
    let code = &spot.method.node(spot.node).code;
    let is_called = matches!(code, Code::Call { name, .. } if *name == member);
    match (site.shape, spot.form) {
        (Shape::Jump | Shape::Flag, Form::Comparison(operator)) => {
            site.detail == symbol(operator) || site.detail == symbol(opposite(operator))
        }
        (Shape::Flag, Form::Flag) | (Shape::Return, Form::Return(_)) | (Shape::Negate, Form::Negate) => true,
        (Shape::Jump | Shape::Flag, Form::Iteration) => true,
        (Shape::Effect | Shape::Guard, Form::Call(Some(_))) => is_called || is_accessor,
        (Shape::Effect, Form::Write(Some(_))) => is_accessor,
        (Shape::Change | Shape::Log, Form::Call(_)) => is_called,
        (Shape::Write | Shape::FirstWrite, Form::Write(_)) => written_name(spot) == Some(member),
        (Shape::Math, Form::Math(operator)) => site.detail == symbol(operator),
        (Shape::Step, Form::Math(Operator::Add | Operator::Subtract)) => {
            let (Code::Assign { target, .. } | Code::Increment { target, .. }) = code else { return false };
            matches!(spot.method.node(*target).code, Code::Local(_))
        }
        _ => false,
    }
}

fn opposite(comparison: Operator) -> Operator {
    match comparison {
        Operator::Equal => Operator::NotEqual,
        Operator::NotEqual => Operator::Equal,
        Operator::Less => Operator::GreaterOrEqual,
        Operator::GreaterOrEqual => Operator::Less,
        Operator::Greater => Operator::LessOrEqual,
        _ => Operator::Greater,
    }
}

fn span_of(spot: &Spot) -> Span {
    spot.method.node(spot.node).span
}
