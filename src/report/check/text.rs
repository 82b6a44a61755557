//! Small pieces of text that several formats share.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::diagnostic::Diagnostic;
use crate::project::Project;
use crate::rules::Location;
use crate::triage::{Marker, Review};

/// As in `1 test` and `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Keeps a name or a piece of source from ending a line or steering a terminal. Offsets into the text still hold.
pub fn printable(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter.is_control() && letter != '\t' {
            true => plain.extend(std::iter::repeat_n(' ', letter.len_utf8())),
            false => plain.push(letter),
        }
    }
    plain
}

/// The bytes of the line that holds `offset`, without its line end.
pub fn line_around(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let start = memchr::memrchr(b'\n', before).map_or(0, |index| index + 1);
    start..before.len() + memchr::memchr2(b'\r', b'\n', after).unwrap_or(after.len())
}

/// From 1, in UTF-16 units, as editors count.
pub fn column(text: &str, offset: usize) -> usize {
    text.get(line_around(text, offset).start..offset).unwrap_or_default().encode_utf16().count() + 1
}

/// The columns of a location's first line. The end is exclusive.
pub fn columns(project: &Project, location: &Location) -> Range<usize> {
    let text = project.source(&location.path).map_or("", |source| &source.text);
    let Range { start, end } = location.span;
    column(text, start)..column(text, end.min(line_around(text, start).end))
}

/// For each diagnostic, a distinct id that moved lines and reformatting leave alone. Code hosts track findings by it.
pub fn fingerprints(review: &Review, diagnostics: &[Diagnostic]) -> Vec<String> {
    let (mut marker, mut seen) = (Marker::new(review.project), rustc_hash::FxHashMap::default());
    let fingerprint = |diagnostic: &Diagnostic| {
        let mark = marker.marks(diagnostic.findings[0], review.scope).swap_remove(0);
        let hash =
            xxh3_64([mark.rule.name(), &mark.test, &mark.subject, &mark.method, &mark.code].join("\n").as_bytes());
        format!("{hash:016x}:{}", seen.entry(hash).and_modify(|repeats| *repeats += 1).or_insert(1))
    };
    diagnostics.iter().map(fingerprint).collect()
}

pub fn pretty_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("reports have only string keys") + "\n"
}
