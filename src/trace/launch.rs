//! How a build started its test JVMs, as `Launch.java` recorded it. It holds for this machine alone, so it is no part
//! of a trace.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{Outcome, Trace, record};
use crate::error::{Context, Result};
use crate::project::{self, Project};

const FILE: &str = "launches.json";
const VERSION: u32 = 1;
const BUILD_FILES: [&str; 8] = [
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "settings.gradle",
    "settings.gradle.kts",
    "gradle.properties",
    "gradle/libs.versions.toml",
    "build.xml",
];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Launch {
    pub java: PathBuf,
    /// As in `1.8` or `17`.
    pub version: String,
    pub folder: PathBuf,
    pub options: Vec<String>,
    /// The `assert` keyword was on.
    pub asserts: bool,
    pub class_path: Vec<PathBuf>,
    /// `platform`, `testng`, both, or for plain JUnit neither.
    pub frameworks: Vec<String>,
    /// Those that the build tool set after the JVM had started.
    pub properties: Vec<(String, String)>,
    /// Only the variables that the build set.
    pub environment: Vec<(String, String)>,
    pub tests: BTreeSet<String>,
}

/// The launches of the last traced build.
#[derive(Debug, Serialize, Deserialize)]
pub struct Launches {
    version: u32,
    /// None if a plugin ran inside the build.
    pub command: Option<String>,
    setting: u64,
    sources: u64,
    classes: u64,
    pub all: Vec<Launch>,
}

#[derive(Deserialize)]
struct Record {
    launch: Launch,
}

/// Takes the records out of a folder. Forks that started alike become one launch.
pub fn read(folder: &Path) -> Result<Vec<Launch>> {
    let mut launches: Vec<Launch> = Vec::new();
    for file in project::files_below(folder, ".launch") {
        let cannot_read = || format!("cannot read {}", file.display());
        let Record { mut launch } = serde_json::from_str(&project::read_text(&file)?).context(cannot_read)?;
        fs::remove_file(&file).context(cannot_read)?;
        launch.environment.retain(|(name, value)| env::var(name).as_ref() != Ok(value));
        launch.class_path.retain(|entry| entry.exists());
        launch.options.retain(|option| !is_the_build_tools(option));
        launch.properties.retain(|(name, _)| !name.starts_with("org.gradle.") && !name.ends_with("class.path"));
        match launches.iter_mut().find(|other| other.is_like(&launch)) {
            Some(other) => other.absorb(launch),
            None => launches.push(launch),
        }
    }
    launches.sort_by(|one, other| (&one.folder, &one.tests).cmp(&(&other.folder, &other.tests)));
    Ok(launches)
}

fn is_the_build_tools(option: &str) -> bool {
    let is_coverage =
        option.starts_with("-javaagent:") && (option.contains("jacoco") || option.ends_with("agent.conf"));
    let starts = ["-Dassertgap.", "-Dorg.gradle.", "-Djava.security.manager=worker.", "-agentlib:jdwp", "-Xrunjdwp"];
    is_coverage || starts.iter().any(|start| option.starts_with(start))
}

impl Launch {
    /// A fork that loaded more of its framework has more jars at the end of its class path.
    fn is_like(&self, other: &Self) -> bool {
        let folders = |launch: &Self| launch.class_path.iter().filter(|it| it.is_dir()).cloned().collect::<Vec<_>>();
        (&self.java, &self.folder, &self.options, &self.properties, &self.environment, folders(self))
            == (&other.java, &other.folder, &other.options, &other.properties, &other.environment, folders(other))
    }

    pub(super) fn absorb(&mut self, other: Self) {
        let new = other.class_path.into_iter().filter(|entry| !self.class_path.contains(entry)).collect::<Vec<_>>();
        self.class_path.extend(new);
        self.frameworks.extend(other.frameworks);
        self.frameworks.sort();
        self.frameworks.dedup();
        self.tests.extend(other.tests);
    }
}

impl Launches {
    /// Whether the sources and the compiled classes are as the build left them.
    pub fn is_fresh(&self, project: &Project) -> bool {
        let is_here = |launch: &Launch| launch.folder.is_dir() && launch.class_path.iter().all(|entry| entry.exists());
        self.sources == sources_hash(project)
            && self.all.iter().all(is_here)
            && self.classes == classes_hash(project, &self.all)
    }

    /// Whether they show how to run each test that passed. A build that took results from a cache started no JVM for them.
    pub fn serve(&self, trace: &Trace) -> bool {
        let mut passed = trace.tests.iter().filter(|test| test.outcome == Outcome::Passed);
        !self.all.is_empty() && passed.all(|test| self.all.iter().any(|launch| launch.tests.contains(&test.id)))
    }
}

/// Only its owner may read the file, since a build can hand secrets to its tests.
pub fn save(project: &Project, all: Vec<Launch>, command: Option<String>) -> Result<()> {
    let (setting, sources, classes) = (setting_hash(project)?, sources_hash(project), classes_hash(project, &all));
    let folder = project.own_folder()?;
    let cannot_write = || format!("cannot write {}", folder.join(FILE).display());
    let text = serde_json::to_vec(&Launches { version: VERSION, command, setting, sources, classes, all })
        .context(cannot_write)?;
    let mut draft = tempfile::NamedTempFile::new_in(&folder).context(cannot_write)?;
    draft.write_all(&text).context(cannot_write)?;
    draft.persist(folder.join(FILE)).map(drop).context(cannot_write)
}

/// None unless only Java sources and classes have changed since the build.
pub fn load(project: &Project) -> Option<Launches> {
    let stored: Launches = serde_json::from_slice(&fs::read(project.root.join(".assertgap").join(FILE)).ok()?).ok()?;
    (stored.version == VERSION && stored.setting == setting_hash(project).ok()?).then_some(stored)
}

/// Of all but the Java sources that decides what a build records here.
fn setting_hash(project: &Project) -> Result<u64> {
    Ok(project::digest((surroundings_hash(project), &project.root, record::fingerprint(project)?)))
}

fn sources_hash(project: &Project) -> u64 {
    let mut hasher = Xxh3::new();
    // Which generated files are read depends on who ran the build, and their classes count anyway.
    for source in project.sources.iter().filter(|source| source.role != project::Role::Generated) {
        hasher.update(source.path.as_bytes());
        hasher.update(&source.hash().to_le_bytes());
    }
    hasher.digest()
}

/// Of what any test may depend on besides Java sources: build files, resources, and code in other languages.
pub fn surroundings_hash(project: &Project) -> u64 {
    let modules = project.sources.iter().flat_map(|source| Path::new(&source.module).ancestors());
    let mut files = BTreeSet::new();
    for module in modules.collect::<BTreeSet<_>>().into_iter().map(|module| project.root.join(module)) {
        files.extend(BUILD_FILES.map(|name| module.join(name)));
        files.extend(project::files_below(&module.join("src"), ""));
    }
    files.retain(|file| file.extension() != Some("java".as_ref()) && !file.iter().any(|part| part == "node_modules"));
    contents_hash(project, files)
}

fn classes_hash(project: &Project, launches: &[Launch]) -> u64 {
    let entries = launches.iter().flat_map(|launch| &launch.class_path).collect::<BTreeSet<_>>();
    let own = entries.into_iter().filter(|entry| entry.starts_with(&project.root));
    let files = own.flat_map(|entry| project::files_below(entry, if entry.is_dir() { ".class" } else { "" }));
    contents_hash(project, files)
}

fn contents_hash(project: &Project, files: impl IntoIterator<Item = PathBuf>) -> u64 {
    let mut hasher = Xxh3::new();
    for (file, content) in files.into_iter().filter_map(|file| fs::read(&file).ok().map(|content| (file, content))) {
        file.strip_prefix(&project.root)
            .unwrap_or(&file)
            .iter()
            .for_each(|part| hasher.update(part.as_encoded_bytes()));
        hasher.update(&content);
    }
    hasher.digest()
}
