//! What a change takes out of production code, and so excuses a test from checking.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::project::lexer::{self, Kind};
use crate::project::{Change, Role};
use crate::rules::Analysis;

/// A shorter text could be part of any other by chance.
const MIN_TEXT: usize = 4;

pub struct Removals {
    /// The names that the changed files spell less often than before, as properties.
    names: FxHashSet<String>,
    texts: Vec<String>,
}

impl Removals {
    pub fn of(before: &Analysis, after: &Analysis, change: &Change) -> Self {
        let mut balance: FxHashMap<&str, i32> = FxHashMap::default();
        for (analysis, step) in [(before, -1), (after, 1)] {
            let sources = change.paths().filter_map(|path| analysis.project.source(path));
            for source in sources.filter(|source| source.role != Role::Test) {
                let words = lexer::code(&source.text).filter(|token| token.kind != Kind::Mark);
                words.for_each(|token| *balance.entry(token.text).or_default() += step);
            }
        }
        let lost = balance.into_iter().filter(|&(_, balance)| balance < 0).map(|(word, _)| word);
        let (texts, names): (Vec<&str>, Vec<&str>) = lost.partition(|word| word.starts_with('"'));
        let texts = texts.into_iter().map(|text| text.trim_matches('"').to_owned()).collect();
        Self { names: names.into_iter().map(property).collect(), texts }
    }

    /// Whether one of these names or texts is among what was taken out.
    pub fn explain(&self, words: &[String]) -> bool {
        let overlaps = |long: &str, short: &str| long == short || short.len() >= MIN_TEXT && long.contains(short);
        words.iter().any(|word| {
            // The last part of a path such as `$.total` names a property.
            let name = word.rsplit('.').next().unwrap_or(word);
            self.names.contains(&property(name))
                || self.texts.iter().any(|text| overlaps(text, word) || overlaps(word, text))
        })
    }
}

/// `total`, for `getTotal`, `setTotal` and `total` alike.
fn property(name: &str) -> String {
    let rests = ["get", "set", "is", "with"].iter().filter_map(|verb| name.strip_prefix(verb));
    rests.into_iter().find(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name).to_lowercase()
}
