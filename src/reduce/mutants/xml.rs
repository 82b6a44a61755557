//! Reads PIT's `mutations.xml`, one element at a time: a full matrix can run to gigabytes.

use std::io::BufRead;

use quick_xml::events::Event;
use quick_xml::{Reader, escape::unescape};
use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;

use super::{Mutant, Mutants, names};

pub enum Problem {
    Malformed(String),
    NotPit,
    NoFullMatrix,
}

impl<E: std::error::Error> From<E> for Problem {
    fn from(cause: E) -> Self {
        Self::Malformed(cause.to_string())
    }
}

pub fn read(input: impl BufRead) -> Result<Mutants, Problem> {
    let mut reader = Reader::from_reader(input);
    let (mut buffer, mut text) = (Vec::new(), Vec::new());
    let (mut all, mut tests) = (Vec::<Mutant>::new(), Tests::default());
    let mut is_open = false;
    loop {
        buffer.clear();
        text.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) if tag.name().0 == "mutations" => is_open = true,
            Event::Empty(tag) if tag.name().0 == "mutations" => break,
            Event::End(tag) if tag.name().0 == "mutations" => break,
            Event::Eof if is_open => return Err(Problem::Malformed("it ends before `</mutations>`".into())),
            Event::Start(_) | Event::Empty(_) | Event::Eof if !is_open => return Err(Problem::NotPit),
            Event::Start(tag) | Event::Empty(tag) if tag.name().0 == "killingTest" => {
                return Err(Problem::NoFullMatrix);
            }
            Event::Start(tag) if tag.name().0 == "mutation" => {
                let survived = tag.try_get_attribute("status")?.is_some_and(|status| status.value == "SURVIVED");
                all.push(Mutant { survived, ..Mutant::default() });
            }
            Event::Start(tag) => {
                let content = reader.read_text_into(tag.name(), &mut text)?;
                let mutant = all.last_mut().ok_or(Problem::NotPit)?;
                set(mutant, tag.name().0, &plain(&content)?, &mut tests)?;
            }
            _ => {}
        }
    }
    Ok(Mutants { all, tests: tests.ids })
}

fn set(mutant: &mut Mutant, element: &str, text: &str, tests: &mut Tests) -> Result<(), Problem> {
    match element {
        "sourceFile" => mutant.file = text.to_owned(),
        "mutatedClass" => mutant.class = text.to_owned(),
        "lineNumber" => mutant.line = text.parse()?,
        "description" => mutant.description = text.to_owned(),
        "killingTests" => mutant.killers = tests.named(text),
        "succeedingTests" => mutant.passers = tests.named(text),
        _ => {}
    }
    Ok(())
}

/// PIT's older releases wrap text in CDATA, and its newer ones escape it.
fn plain(content: &str) -> Result<std::borrow::Cow<'_, str>, Problem> {
    let content = content.trim();
    match content.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>")) {
        Some(text) => Ok(text.into()),
        None => Ok(unescape(content)?),
    }
}

#[derive(Default)]
struct Tests {
    ids: Vec<String>,
    by_id: FxHashMap<String, u32>,
    by_name: FxHashMap<String, Option<u32>>,
}

impl Tests {
    fn named(&mut self, names: &str) -> RoaringBitmap {
        names.split('|').filter_map(|name| self.index(name)).collect()
    }

    fn index(&mut self, name: &str) -> Option<u32> {
        if let Some(&known) = self.by_name.get(name) {
            return known;
        }
        let index = names::test_id(name).map(|id| {
            *self.by_id.entry(id).or_insert_with_key(|id| {
                self.ids.push(id.clone());
                self.ids.len() as u32 - 1
            })
        });
        self.by_name.insert(name.to_owned(), index);
        index
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    const REPORT: &str = "<mutations><mutation status='KILLED'><lineNumber>7</lineNumber>\
        <killingTests><![CDATA[a.B.größe(a.B)|a.B.[engine:e]/[class:a.B]/[method:m()]]]></killingTests>\
        <succeedingTests>a.B.n[&lt;1&gt;](a.B)</succeedingTests></mutation></mutations>";

    #[test]
    fn reads_escapes_and_cdata() {
        let Ok(mutants) = super::read(REPORT.as_bytes()) else { panic!("refused") };
        assert_eq!(mutants.tests, ["a.B#größe", "a.B#m", "a.B#n"]);
    }

    #[test]
    fn a_damaged_report_is_refused_or_consistent() {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for _ in 0..3000 {
            let mut bytes = REPORT.as_bytes().to_vec();
            let [from, to, cut] = [(); 3].map(|()| random.random_range(0..bytes.len()));
            bytes[to] = bytes[from];
            bytes.drain(cut..bytes.len().min(cut + random.random_range(0..9)));
            if let Ok(mutants) = super::read(&bytes[..]) {
                let mut named = mutants.all.iter().flat_map(|mutant| &mutant.killers | &mutant.passers);
                assert!(named.all(|test| mutants.tests[test as usize].contains('#')));
            }
        }
    }
}
