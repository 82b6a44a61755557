//! What a change takes out of production code or adds to it, which may excuse a test from checking.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::project::lexer::{self, Kind};
use crate::project::{Change, Role};
use crate::rules::Analysis;

/// A shorter text could be part of any other by chance.
const MIN_TEXT: usize = 4;

pub struct ProductionChange {
    /// The names that the changed files spell less often than before, as properties.
    names: FxHashSet<String>,
    texts: Vec<String>,
    /// The words that they spell more often.
    gained: FxHashSet<String>,
}

impl ProductionChange {
    pub fn of(before: &Analysis, after: &Analysis, change: &Change) -> Self {
        let mut balance: FxHashMap<&str, i32> = FxHashMap::default();
        for (analysis, step) in [(before, -1), (after, 1)] {
            let sources = change.paths().filter_map(|path| analysis.program().project.source(path));
            for source in sources.filter(|source| source.role != Role::Test) {
                let words = lexer::code(&source.text).filter(|token| token.kind != Kind::Mark);
                words.for_each(|token| *balance.entry(token.text).or_default() += step);
            }
        }
        let gained = balance.iter().filter(|&(_, &balance)| balance > 0).map(|(&word, _)| word.to_owned()).collect();
        let lost = balance.into_iter().filter(|&(_, balance)| balance < 0).map(|(word, _)| word);
        let (texts, names): (Vec<&str>, Vec<&str>) = lost.partition(|word| word.starts_with('"'));
        let texts = texts.into_iter().map(|text| text.trim_matches('"').to_owned()).collect();
        Self { names: names.into_iter().map(property).collect(), texts, gained }
    }

    pub fn has_gained(&self, name: &str) -> bool {
        self.gained.contains(name.trim_matches('"'))
    }

    /// Whether one of these names or texts is among what was taken out.
    pub fn has_lost(&self, words: &[String]) -> bool {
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
