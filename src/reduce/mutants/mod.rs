//! A mutation matrix, from PIT or from a proof: the faults by which a reduced suite is judged.

mod names;
mod proved;
mod xml;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use roaring::RoaringBitmap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::matrix::Matrix;
use crate::error::{Context, Error, Result};
use crate::trace::{Origin, Trace};

const RUN_PIT: &str = "run `mvn test-compile org.pitest:pitest-maven:mutationCoverage -DfullMutationMatrix=true \
                       -DoutputFormats=XML` on this code, and pass target/pit-reports/mutations.xml";

#[derive(Debug, Clone)]
pub struct Mutants {
    pub all: Vec<Mutant>,
    /// The id of every test that the report names.
    pub tests: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Mutant {
    pub class: String,
    /// The source file's name, without its folder.
    pub file: String,
    pub line: u32,
    pub description: String,
    /// Tests ran it, and all passed.
    pub survived: bool,
    /// Indexes into [`Mutants::tests`]. PIT names no killer for a mutant that timed out.
    pub killers: RoaringBitmap,
    /// The tests that ran it and passed.
    pub passers: RoaringBitmap,
}

impl Mutant {
    /// The end of its file's path, as in `shop/Cart.java`.
    pub fn path(&self) -> String {
        match self.class.rsplit_once('.') {
            Some((package, _)) => format!("{}/{}", package.replace('.', "/"), self.file),
            None => self.file.clone(),
        }
    }
}

impl Mutants {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let file = File::open(path).context(|| format!("cannot read {name}")).map_err(|e| e.with_help(RUN_PIT))?;
        let message = match xml::read(BufReader::with_capacity(1 << 16, file)) {
            Ok(mutants) if mutants.all.is_empty() => format!("{name} has no mutants"),
            Ok(mutants) => return Ok(mutants),
            Err(xml::Problem::Malformed(cause)) => format!("cannot read {name}: {cause}"),
            Err(xml::Problem::NotPit) => format!("{name} is not a PIT report"),
            Err(xml::Problem::NoFullMatrix) => format!("{name} lacks the full matrix: it names one killer per mutant"),
        };
        Err(Error::new(message).with_help(RUN_PIT))
    }

    /// Has a row for each test of the trace, which holds the mutants that it kills.
    pub fn kills(&self, trace: &Trace) -> Result<Matrix> {
        self.require_tests(trace.tests.iter().map(|test| test.id.as_str()))?;
        if trace.origin == Origin::Agent {
            self.require_lines(trace)?;
        }
        Ok(self.kills_unchecked(trace))
    }

    /// The same for mutants that are known to be of the traced code.
    pub fn kills_unchecked(&self, trace: &Trace) -> Matrix {
        let rows: FxHashMap<&str, usize> = trace.tests.iter().zip(0..).map(|(test, row)| (&*test.id, row)).collect();
        let row_of: Vec<Option<usize>> = self.tests.iter().map(|id| rows.get(id.as_str()).copied()).collect();
        let mut kills = Matrix { rows: vec![RoaringBitmap::new(); trace.tests.len()] };
        for (index, mutant) in self.all.iter().enumerate() {
            for row in mutant.killers.iter().filter_map(|killer| row_of[killer as usize]) {
                kills.rows[row].insert(index as u32);
            }
        }
        kills
    }

    /// The tests that the report names and `known` lacks.
    pub fn unknown_tests<'a>(&self, known: impl Iterator<Item = &'a str>) -> Vec<&str> {
        let known: FxHashSet<&str> = known.collect();
        self.tests.iter().map(String::as_str).filter(|id| !known.contains(id)).collect()
    }

    pub fn require_tests<'a>(&self, known: impl Iterator<Item = &'a str>) -> Result<()> {
        let unknown = self.unknown_tests(known);
        if self.tests.is_empty() {
            return Err(Error::new("the PIT report names no test method").with_help(RUN_PIT));
        }
        if unknown.len() * 2 > self.tests.len() {
            let (count, all, example) = (unknown.len(), self.tests.len(), unknown[0]);
            return Err(from_other_code(&format!("{count} of its {all} tests are unknown here, such as {example}")));
        }
        Ok(())
    }

    /// Edits move code, so mutants of another revision fall on lines that cannot run.
    fn require_lines(&self, trace: &Trace) -> Result<()> {
        let name = |file: u32| trace.files[file as usize].path.rsplit('/').next().unwrap_or_default();
        let lines: FxHashSet<(&str, u32)> = trace.lines.iter().map(|line| (name(line.file), line.number)).collect();
        let was_run = |mutant: &&Mutant| mutant.survived || !mutant.killers.is_empty();
        let (placed, strays): (Vec<&Mutant>, Vec<&Mutant>) =
            self.all.iter().filter(was_run).partition(|mutant| lines.contains(&(mutant.file.as_str(), mutant.line)));
        if strays.len() * 4 > placed.len() {
            let (count, example, line) = (strays.len(), strays[0].path(), strays[0].line);
            return Err(from_other_code(&format!("{count} mutants are on no traced line, such as {example}:{line}")));
        }
        Ok(())
    }
}

fn from_other_code(evidence: &str) -> Error {
    Error::new(format!("the PIT report is from other code: {evidence}")).with_help(RUN_PIT)
}

/// Chen et al.'s measures of a reduction. A ratio with nothing to divide by is none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Losses {
    pub tests: usize,
    pub removed: usize,
    pub killed: u64,
    pub lost: u64,
}

impl Losses {
    pub fn of(kills: &Matrix, suite: &[usize], kept: &[usize]) -> Self {
        let killed = kills.met_by(suite).len();
        Self { tests: suite.len(), removed: suite.len() - kept.len(), killed, lost: killed - kills.met_by(kept).len() }
    }

    /// Formula 2.
    pub fn size_reduction(self) -> Option<f64> {
        ratio(self.removed as u64, self.tests as u64)
    }

    /// Formula 3.
    pub fn loss(self) -> Option<f64> {
        ratio(self.lost, self.killed)
    }

    /// Formula 4.
    pub fn density(self) -> Option<f64> {
        ratio(self.lost, self.removed as u64)
    }
}

pub fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}
