//! The Maven and Gradle plugins, as a Java team gets them: from a repository, on a machine without Rust.

mod gradle;
mod maven;
mod tutorial;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use crate::adopt::shop::succeed;
use crate::support::{Run, Scratch, repository};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const SECRET: &str = "correct horse battery staple";
const BRISK_JVM: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

/// A team's repository and home folder, outside the checkout.
struct Machine {
    folder: Scratch,
}

impl Machine {
    fn new() -> Self {
        let folder = Scratch::empty();
        succeed(Command::new("cp").arg("-R").arg(published()).arg(folder.root().join("repository")));
        // Maven keeps a release for ever. So it gets a local repository with all of the usual one but ours.
        let (usual, local) = (dirs::home_dir().unwrap().join(".m2/repository"), folder.root().join("m2"));
        fs::create_dir(&local).unwrap();
        for group in fs::read_dir(usual).unwrap().map(Result::unwrap).filter(|group| group.file_name() != "assertgap") {
            std::os::unix::fs::symlink(group.path(), local.join(group.file_name())).unwrap();
        }
        Self { folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.root().join(name)
    }

    fn repository_url(&self) -> String {
        format!("file://{}", self.path("repository").display()).replace(' ', "%20")
    }

    /// `corpus/builds/plugins`, with only the build files of one tool.
    fn project(&self, root_build_file: &str) -> Scratch {
        let project = Scratch::corpus("builds/plugins");
        let text = project.read(root_build_file);
        project.write(root_build_file, text.replace("REPOSITORY", &self.repository_url()).replace("VERSION", VERSION));
        let others = if root_build_file == "pom.xml" { "gradle" } else { "xml" };
        let files = walkdir::WalkDir::new(project.root()).into_iter().map(|entry| entry.unwrap().into_path());
        files.filter(|file| file.extension() == Some(others.as_ref())).for_each(|file| fs::remove_file(file).unwrap());
        project
    }

    fn command(&self, program: impl AsRef<Path>, project: &Scratch) -> Command {
        let path = env::var_os("PATH").unwrap();
        let has_rust = |folder: &PathBuf| ["cargo", "assertgap"].iter().any(|name| folder.join(name).exists());
        let mut command = Command::new(program.as_ref());
        command.env("PATH", env::join_paths(env::split_paths(&path).filter(|it| !has_rust(it))).unwrap());
        command.current_dir(project.root()).env("XDG_CACHE_HOME", self.path("cache"));
        command.env("MAVEN_OPTS", BRISK_JVM).env("GRADLE_OPTS", BRISK_JVM).env("DEPLOY_TOKEN", SECRET);
        command
    }

    fn assert_built_no_agent_and_kept_no_secret(&self, project: &Scratch) {
        assert!(!self.path("cache/assertgap").exists());
        // Gradle's own folder is Gradle's business.
        let mut search = Command::new("grep");
        let run = Run::of(search.args(["-rl", "--exclude-dir=.gradle", SECRET]).arg(project.root()));
        assert_eq!((run.status, run.stdout.as_str()), (1, ""));
    }
}

fn published() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("repository");
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        let processor = env::consts::ARCH.replace("aarch64", "aarch_64");
        let executable = format!("linux-{processor}={}", env!("CARGO_BIN_EXE_assertgap"));
        let mut publish = Command::new(repository().join("plugins/publish"));
        succeed(publish.arg(&folder).arg(executable).env("MAVEN_OPTS", BRISK_JVM).env("JAVA_OPTS", BRISK_JVM));
        folder
    })
}

/// All that a build printed.
struct Log(String);

impl Log {
    #[track_caller]
    fn of(status: i32, command: &mut Command) -> Self {
        let run = Run::of(command);
        assert_eq!(run.status, status, "{}{}", run.stdout, run.stderr);
        Self(run.stdout + &run.stderr)
    }

    #[track_caller]
    fn has(&self, text: &str) -> &Self {
        assert!(self.0.contains(text), "wanted `{text}` in:\n{}", self.0);
        self
    }

    #[track_caller]
    fn lacks(&self, text: &str) -> &Self {
        assert!(!self.0.contains(text), "wanted no `{text}` in:\n{}", self.0);
        self
    }
}

fn absolute(project: &Scratch, path: &str) -> String {
    project.root().canonicalize().unwrap().join(path).display().to_string()
}

/// What only the build's description, and its runs taken together, can give.
#[track_caller]
fn assert_whole_coverage(lcov: &str) {
    let lines = |file: &str| {
        let record = lcov.split("end_of_record").find(|record| record.contains(file));
        record.unwrap_or_else(|| panic!("no {file} in {lcov}")).to_owned()
    };
    // The tests of `core` check the first line, those of `till` the second, and none the third.
    assert!(lines("core/spec/shop/Counter.java").contains("DA:9,1\nDA:10,1\nDA:11,0\n"), "{lcov}");
    assert!(lines("idle/src/main/java/shop/Sign.java").contains("DA:5,0\n"), "{lcov}");
    assert!(!lcov.contains("Scale.java"), "{lcov}");
}
