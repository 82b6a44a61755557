//! Builds the agent from the sources in this executable, once, into the user's cache.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use xxhash_rust::xxh3::Xxh3;

use super::tool::{BuildCommand, Tool};
use super::{Progress, Watcher, log, make_folder, process};
use crate::error::{Context, Error, Result};
use crate::project::{self, Project};

/// Every file under `agent/src`, by its path below that folder.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/agent_files.rs"));

/// The jar's manifest names the jar, so the name is fixed.
const JAR: &str = "assertgap-agent.jar";
/// Its name in a Maven repository, which the manifest has too.
const PUBLISHED_JAR: &str = concat!("assertgap-agent-", env!("CARGO_PKG_VERSION"), ".jar");

const OFFLINE_HELP: &str =
    "without a network, copy the agent from another machine and name it in the setting `trace.agent-jar`";

pub fn find_or_build(project: &Project, command: &BuildCommand, watcher: Watcher) -> Result<PathBuf> {
    if let Some(jar) = prebuilt(project)? {
        return Ok(jar);
    }
    let cache = dirs::cache_dir().unwrap_or_else(env::temp_dir).join("assertgap");
    let folder = cache.join(format!(
        "agent-{:016x}",
        fingerprint(FILES.iter().map(|&(_, content)| content).chain([PUBLISHED_JAR.as_bytes()]))
    ));
    if !folder.join(JAR).is_file() {
        let javac = find_javac()?;
        watcher(Progress::Stage(&format!("Building the agent, once, into {}", folder.display())));
        let libraries = cache.join(format!("libraries-{:016x}", fingerprint([embedded("packaging/pom.xml")])));
        if !libraries.is_dir() {
            produce(&libraries, |work| fetch_libraries(project, command, work))?;
        }
        produce(&folder, |work| compile(&javac, &libraries, work))?;
    }
    Ok(folder.join(JAR))
}

/// As the project's usual build gets it.
pub fn agent(project: &Project, watcher: Watcher) -> Result<PathBuf> {
    find_or_build(project, &BuildCommand::choose(project, &[])?, watcher)
}

/// The one in the settings, or else the one that a plugin has fetched.
pub fn prebuilt(project: &Project) -> Result<Option<PathBuf>> {
    match &project.settings.agent_jar {
        Some(jar) if !jar.is_file() => {
            Err(Error::new(format!("the setting `trace.agent-jar` names no file: {}", jar.display())))
        }
        jar => Ok(jar.clone().or_else(|| project.layout.declared.description.agent_jar.clone())),
    }
}

pub fn embedded(name: &str) -> &'static [u8] {
    FILES.iter().find(|file| file.0 == name).expect("a file under agent/src").1
}

fn fingerprint<'a>(contents: impl IntoIterator<Item = &'a [u8]>) -> u64 {
    let mut hasher = Xxh3::new();
    contents.into_iter().for_each(|content| hasher.update(content));
    hasher.digest()
}

/// Fills `folder` in one step, from the folder that `make` returns. Of two runs that race, either may win.
fn produce(folder: &Path, make: impl FnOnce(&Path) -> Result<PathBuf>) -> Result<()> {
    let cache = folder.parent().expect("a folder in the cache");
    make_folder(cache)?;
    let work = tempfile::tempdir_in(cache).context(|| format!("cannot write to {}", cache.display()))?;
    for (name, content) in FILES {
        project::write_whole(&work.path().join(name), content)?;
    }
    match fs::rename(make(work.path())?, folder) {
        Err(_) if folder.is_dir() => Ok(()),
        renamed => renamed.context(|| format!("cannot write {}", folder.display())),
    }
}

fn find_javac() -> Result<PathBuf> {
    let in_java_home = env::var_os("JAVA_HOME").and_then(|home| which::which(Path::new(&home).join("bin/javac")).ok());
    in_java_home.or_else(|| which::which("javac").ok()).ok_or_else(|| {
        Error::new("no JDK: `javac` is neither in JAVA_HOME nor on PATH").with_help("install a JDK, version 8 or later")
    })
}

/// Through the project's own build tool, so that its mirrors and credentials apply.
fn fetch_libraries(project: &Project, build: &BuildCommand, work: &Path) -> Result<PathBuf> {
    let (root, packaging) = (&project.root, work.join("packaging"));
    let libraries = packaging.join("libraries");
    let installed;
    let build = if build.tool == Tool::Other {
        installed = BuildCommand::new(root, "mvn", &[])
            .map_err(|_| Error::new("Maven is needed, once, to fetch ASM for the agent").with_help(OFFLINE_HELP))?;
        &installed
    } else {
        build
    };
    let mut command = build.bare(root);
    command.arg("-q").args(repository_options(&build.arguments));
    if build.tool == Tool::Maven {
        command.env("MAVEN_BASEDIR", root).arg("-f").arg(packaging.join("pom.xml"));
        command.args(["dependency:copy-dependencies", &format!("-DoutputDirectory={}", libraries.display())]);
    } else {
        command.arg("--init-script").arg(packaging.join("fetch.gradle"));
        command.args(["help", &format!("-Dassertgap.folder={}", packaging.display())]);
    }
    let finished = process::run(command)?;
    if finished.succeeded && libraries.is_dir() {
        return Ok(libraries);
    }
    Err(Error::new(format!("cannot fetch ASM for the agent:\n{}", log::excerpt(&finished.log))).with_help(OFFLINE_HELP))
}

/// The part of a build's arguments that may say where its dependencies come from.
fn repository_options(arguments: &[String]) -> impl Iterator<Item = &String> {
    let takes_file = |word: &str| {
        ["-s", "--settings", "-gs", "--global-settings", "-I", "--init-script", "-g", "--gradle-user-home"]
            .contains(&word)
    };
    let stands_alone = |word: &str| word.starts_with("-D") || ["-o", "--offline", "--no-daemon"].contains(&word);
    let kept = move |&(index, word): &(usize, &String)| {
        stands_alone(word) || takes_file(word) || index > 0 && takes_file(&arguments[index - 1])
    };
    arguments.iter().enumerate().filter(kept).map(|(_, word)| word)
}

fn compile(javac: &Path, libraries: &Path, work: &Path) -> Result<PathBuf> {
    let (classes, output) = (work.join("classes"), work.join("output"));
    make_folder(&classes)?;
    make_folder(&output)?;
    let jars = project::files_below(libraries, ".jar");
    let class_path =
        env::join_paths(jars.iter().chain([&classes])).context(|| "cannot name the cache folder".into())?;

    // Java 8 class files run on whichever JDK a later build uses. The compiler is too short-lived to gain from C2.
    let mut compiler = Command::new(javac);
    compiler.args(["-J-XX:TieredStopAtLevel=1", "-nowarn", "-proc:none", "-encoding", "UTF-8"]);
    compiler.args(java_8_options(javac)).arg("-cp").arg(&class_path).arg("-d").arg(&classes).current_dir(work);
    compiler.args(FILES.iter().map(|&(name, _)| name).filter(|name| name.ends_with(".java")));
    run_step(compiler)?;

    let mut packager = Command::new(javac.with_file_name("java"));
    packager
        .arg("-cp")
        .arg(&class_path)
        .arg("Packager")
        .arg(output.join(JAR))
        .arg(PUBLISHED_JAR)
        .arg(&classes)
        .args(&jars);
    packager.args(Some(work.join("main/resources")).filter(|resources| resources.is_dir()));
    run_step(packager)?;
    Ok(output)
}

/// JDK 8 needs no option, and does not know this one.
fn java_8_options(javac: &Path) -> &'static [&'static str] {
    let mut command = Command::new(javac);
    command.arg("-version");
    let version = process::run(command);
    if version.is_ok_and(|version| version.log.contains("javac 1.8")) { &[] } else { &["--release", "8"] }
}

fn run_step(command: Command) -> Result<()> {
    let finished = process::run(command)?;
    match finished.succeeded {
        true => Ok(()),
        false => Err(Error::new(format!("cannot build the agent:\n{}", log::excerpt(&finished.log)))),
    }
}
