//! Grows real traces into one of 50,000 tests over 500,000 lines.
//!
//! Each module is a copy of one real project, with a random sample of its tests. Half of those also run a real test
//! of an earlier module, as code that calls a shared library does, so that the modules do not fall apart.

#[allow(dead_code, reason = "the product's own types, of which this needs only the fields")]
#[path = "../src/trace/model.rs"]
mod model;

use std::error::Error;
use std::fs;
use std::io::Write;

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use model::{Line, Outcome, TestTrace, Trace};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use roaring::RoaringBitmap;

const TESTS: usize = 50_000;
const LINES: usize = 500_000;
const HEADER: &[u8] = b"assertgap trace 1\n";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A real trace, and where its tables start in the large one.
struct Module<'a> {
    real: &'a Trace,
    lines: u32,
    methods: u32,
    branches: u32,
    sites: u32,
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [output, inputs @ ..] = &arguments[..] else { return Err("usage: large-trace OUTPUT REAL-TRACE…".into()) };
    let real: Vec<Trace> = inputs.iter().map(|path| read(path)).collect::<Result<_>>()?;
    let (mut large, mut modules) = (Trace::default(), Vec::new());
    while large.lines.len() < LINES {
        let next = real.iter().cycle().nth(modules.len()).ok_or("name a real trace")?;
        modules.push(add_module(&mut large, next, modules.len()));
    }
    add_tests(&mut large, &modules);

    let mut encoder = GzEncoder::new(HEADER.to_vec(), Compression::fast());
    encoder.write_all(&rmp_serde::to_vec_named(&large)?)?;
    fs::write(output, encoder.finish()?)?;
    println!("{} tests, {} lines", large.tests.len(), large.lines.len());
    Ok(())
}

fn read(path: &str) -> Result<Trace> {
    let bytes = fs::read(path)?;
    let mut trace: Trace = rmp_serde::from_read(GzDecoder::new(bytes.strip_prefix(HEADER).ok_or("not a trace")?))?;
    trace.tests.retain(|test| test.outcome == Outcome::Passed);
    Ok(trace)
}

fn add_module<'a>(large: &mut Trace, real: &'a Trace, number: usize) -> Module<'a> {
    let [files, lines, methods, branches, sites] =
        [large.files.len(), large.lines.len(), large.methods.len(), large.branches.len(), large.sites.len()]
            .map(|length| length as u32);
    let moved = |line: Line| Line { file: line.file + files, ..line };
    for file in &real.files {
        large.files.push(model::TracedFile { path: format!("m{number:04}/{}", file.path), hash: None });
    }
    for method in &real.methods {
        let class = format!("m{number:04}.{}", method.class);
        large.methods.push(model::TracedMethod { class, line: moved(method.line), ..method.clone() });
    }
    large.lines.extend(real.lines.iter().copied().map(moved));
    large.branches.extend(real.branches.iter().map(|&branch| model::Branch { line: moved(branch.line), ..branch }));
    large.sites.extend(real.sites.iter().map(|site| model::Site { line: moved(site.line), ..site.clone() }));
    Module { real, lines, methods, branches, sites }
}

fn add_tests(large: &mut Trace, modules: &[Module]) {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let all =
        modules.iter().enumerate().flat_map(|(number, module)| module.real.tests.iter().map(move |t| (number, t)));
    let all: Vec<(usize, &TestTrace)> = all.collect();
    for &(number, real) in all.sample(&mut random, TESTS).collect::<Vec<_>>() {
        let mut test = modules[number].moved(real);
        test.id = format!("m{number:04}.{}", real.id);
        if number > 0 && random.random_bool(0.5) {
            // The lesser of two draws, since a few libraries are used by everyone.
            let library = &modules[random.random_range(0..number).min(random.random_range(0..number))];
            test.absorb(library.moved(&library.real.tests[random.random_range(0..library.real.tests.len())]));
        }
        large.tests.push(test);
    }
    large.tests.sort_by(|one, other| one.id.cmp(&other.id));
}

impl Module<'_> {
    fn moved(&self, test: &TestTrace) -> TestTrace {
        let moved = |set: &RoaringBitmap, by: u32| set.iter().map(|index| index + by).collect();
        TestTrace {
            nanos: test.nanos,
            assertions: test.assertions,
            covered: moved(&test.covered, self.lines),
            checked: moved(&test.checked, self.lines),
            reached: moved(&test.reached, self.lines),
            noticed: moved(&test.noticed, self.lines),
            expected: moved(&test.expected, self.lines),
            boundaries: moved(&test.boundaries, self.lines),
            returned_zero: moved(&test.returned_zero, self.lines),
            returned_other: moved(&test.returned_other, self.lines),
            methods: moved(&test.methods, self.methods),
            branches: moved(&test.branches, self.branches),
            sites: moved(&test.sites, self.sites),
            checked_sites: moved(&test.checked_sites, self.sites),
            noticed_sites: moved(&test.noticed_sites, self.sites),
            ..TestTrace::default()
        }
    }
}
