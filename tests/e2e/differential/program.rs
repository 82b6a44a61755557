//! A random small program with its tests. A draft of the tests notes each value, and the real ones then expect those.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::grammar::{BASE, FEATURES, Feature};

const IMPORTS: &str =
    "import java.util.*; import java.util.concurrent.atomic.*; import java.util.function.*; import java.util.stream.*;";
const TEST_IMPORTS: &str = "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*; \
    import static org.assertj.core.api.Assertions.assertThat;";

/// Deeper than this, a hole takes only templates that have no holes of a kind that could nest.
const MAX_DEPTH: usize = 2;

#[derive(Clone)]
pub struct Program {
    /// The lines of the body of `Box`.
    members: Vec<String>,
    tests: Vec<Vec<Step>>,
}

#[derive(Clone)]
struct Step {
    code: String,
    is_observation: bool,
    /// Chooses among the ways to write the check.
    style: u8,
}

struct Generator {
    random: ChaCha8Rng,
    features: Vec<&'static Feature>,
    /// A method calls only those before it, so every program ends.
    methods: usize,
    names: usize,
    in_test: bool,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let count = random.random_range(1..4);
        let features = [&BASE].into_iter().chain(FEATURES.sample(&mut random, count)).collect();
        let mut generator = Generator { random, features, methods: 0, names: 0, in_test: false };
        let mut members: Vec<String> = generator.features.iter().map(|feature| feature.members.into()).collect();
        for method in 0..generator.random.random_range(2..4) {
            members.push(generator.fill(&format!("int m{method}(int n, Box other) {{\n#S\n#S\nreturn #i;\n}}"), 0));
            generator.methods += 1;
        }
        generator.in_test = true;
        let tests = (0..generator.random.random_range(2..5)).map(|_| generator.test()).collect();
        Self { members: members.iter().flat_map(|member| member.lines()).map(str::to_owned).collect(), tests }
    }

    pub fn production(&self, package: &str) -> String {
        let mut depth = 1;
        let indent = |line: &String| {
            depth -= usize::from(line.starts_with('}'));
            let indented = format!("{}{line}\n", "    ".repeat(depth));
            depth += usize::from(line.ends_with('{'));
            indented
        };
        let members: String = self.members.iter().map(indent).collect();
        let order = "    public int compareTo(Box that) { return Integer.compare(b, that.b); }\n";
        match self.members.iter().any(|line| line.contains("TreeSet")) {
            true => {
                format!("package {package}; {IMPORTS}\nclass Box implements Comparable<Box> {{\n{members}{order}}}\n")
            }
            false => format!("package {package}; {IMPORTS}\nclass Box {{\n{members}}}\n"),
        }
    }

    /// Tests that tell the referee what each step gives or throws.
    pub fn draft(&self, package: &str) -> String {
        let note = "static void note(String key, Object value) throws Exception { \
            Class.forName(\"Referee\").getMethod(\"answer\", String[].class).invoke(null, (Object) new String[] { \
            \"value\", key, value instanceof String ? \"\\\"\" + value + \"\\\"\" : String.valueOf(value) }); }";
        self.test_class(package, note, " throws Exception", |key, step| {
            let code = if step.is_observation { format!("note(\"{key}\", {});", step.code) } else { step.code.clone() };
            format!("try {{ {code} }} catch (RuntimeException e) {{ note(\"{key}\", e.getClass()); }}")
        })
    }

    pub fn tests(&self, package: &str, values: &BTreeMap<String, String>) -> String {
        self.test_class(package, "", "", |key, step| step.expecting(values.get(key)))
    }

    /// The program without one test, step, line or block. It may not compile.
    pub fn smaller(&self, mut piece: usize) -> Option<Self> {
        let mut smaller = self.clone();
        let mut is_among = |count: usize| {
            (piece < count).then_some(piece).or_else(|| {
                piece -= count;
                None
            })
        };
        if let Some(test) = is_among(self.tests.len()) {
            smaller.tests.remove(test);
        } else if let Some((test, step)) =
            (0..self.tests.len()).find_map(|it| Some((it, is_among(self.tests[it].len())?)))
        {
            smaller.tests[test].remove(step);
        } else {
            // From the end, as a line is needed mostly by those after it.
            let first = self.members.len() - 1 - is_among(self.members.len())?;
            let mut depth = 0;
            let closes = |line: &String| {
                depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
                depth <= 0
            };
            smaller.members.drain(first..=first + self.members[first..].iter().position(closes)?);
        }
        Some(smaller)
    }

    fn test_class(&self, package: &str, helper: &str, throws: &str, write: impl Fn(&str, &Step) -> String) -> String {
        let mut text = format!(
            "package {package}; {IMPORTS} {TEST_IMPORTS}\nclass BoxTest {{\n    Box x = new Box(), y = new Box();{helper}\n"
        );
        if self.members.iter().any(|line| line == "static int total;") {
            text += "    @BeforeEach void reset() { Box.total = 0; }\n";
        }
        for (test, steps) in self.tests.iter().enumerate() {
            let lines = steps
                .iter()
                .enumerate()
                .map(|(at, step)| format!("        {}\n", write(&format!("{test}.{at}"), step)));
            text += &format!("    @Test void t{test}(){throws} {{\n{}    }}\n", lines.collect::<String>());
        }
        text + "}\n"
    }
}

impl Step {
    fn expecting(&self, value: Option<&String>) -> String {
        let code = &self.code;
        let Some(value) = value else { return code.clone() };
        let statement = if self.is_observation { format!("Object value = {code};") } else { code.clone() };
        match (value.strip_prefix("class "), value.as_str(), self.style) {
            (Some(thrown), _, 0) => format!("try {{ {statement} fail(); }} catch ({thrown} expected) {{ }}"),
            (Some(thrown), _, 1) => format!("try {{ {statement} }} catch ({thrown} ignored) {{ }}"),
            (Some(thrown), ..) => format!("assertThrows({thrown}.class, () -> {{ {statement} }});"),
            (_, _, 0) => format!("assertThat({code}).isEqualTo({value});"),
            (_, _, 1) => format!("if (!Objects.equals({value}, {code})) {{ fail(); }}"),
            (_, "true", _) => format!("assertTrue({code});"),
            (_, "false", _) => format!("assertFalse({code});"),
            _ => format!("assertEquals({value}, {code});"),
        }
    }
}

impl Generator {
    fn test(&mut self) -> Vec<Step> {
        let length = self.random.random_range(2..7);
        let mut step = |at: usize| {
            let is_observation = at + 1 == length || at > 0 && self.random.random_bool(0.4);
            let code = self.choose(|feature| if is_observation { feature.observations } else { feature.actions }, 0);
            Step { code, is_observation, style: self.random.random_range(0..6) }
        };
        (0..length).map(&mut step).collect()
    }

    fn choose(&mut self, kind: impl Fn(&Feature) -> &'static [&'static str], depth: usize) -> String {
        let may_nest = |template: &str| {
            template.contains("#S") || template.starts_with('(') || template.ends_with(')') && template.contains("#i")
        };
        let fits = |template: &&str| {
            (depth < MAX_DEPTH || !may_nest(template)) && (self.methods > 0 || !template.contains("#m"))
        };
        let templates: Vec<&str> =
            self.features.iter().flat_map(|feature| kind(feature)).copied().filter(fits).collect();
        let template = *templates.choose(&mut self.random).unwrap();
        self.fill(template, depth + 1)
    }

    fn fill(&mut self, template: &str, depth: usize) -> String {
        self.names += 1;
        let (name, mut parts) = (format!("v{}", self.names), template.split('#'));
        let mut text = parts.next().unwrap().to_owned();
        for (hole, rest) in parts.map(|part| part.split_at(1)) {
            text += &match hole {
                "S" => (0..self.random.random_range(1..3))
                    .map(|_| self.choose(|it| it.statements, depth))
                    .collect::<Vec<_>>()
                    .join("\n"),
                "i" => self.choose(|feature| feature.ints, depth),
                "c" => self.choose(|feature| feature.conditions, depth),
                "b" if self.in_test => ["x", "x", "y"].choose(&mut self.random).unwrap().to_string(),
                "b" => self.choose(|feature| feature.boxes, depth),
                "f" => ["a", "b", "c"].choose(&mut self.random).unwrap().to_string(),
                "k" => self.random.random_range(0..4).to_string(),
                "m" => format!("m{}", self.random.random_range(0..self.methods)),
                _ => name.clone(),
            };
            text += rest;
        }
        text
    }
}
