//! Third-party jars, which Maven fetches once for each version of the pom that names them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Run, repository};

const PLUGIN: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1";

/// The folder that a goal of Maven's dependency plugin fills for a pom.
pub fn fetch(goal: &str, pom: &str) -> PathBuf {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let folder = cache.join(format!("jars-{:x}", xxh3_64(pom.as_bytes())));
    if !folder.exists() {
        let draft = tempfile::tempdir_in(cache).unwrap();
        fs::write(draft.path().join("pom.xml"), pom).unwrap();
        let run = Run::of(Command::new("mvn").args(["-B", "-q", &format!("{PLUGIN}:{goal}")]).current_dir(&draft));
        assert_eq!(run.status, 0, "{}", run.stdout);
        // Another test may have been quicker.
        let _ = fs::rename(draft.path().join("target/dependency"), &folder);
    }
    folder
}

/// Compiles the Java files below some folders of the repository, and gives the class path that runs them.
pub fn compile(folders: &[&str], jars: &Path, output: &Path) -> std::ffi::OsString {
    let class_path = std::env::join_paths([output, &jars.join("*")]).unwrap();
    let entries = folders.iter().flat_map(|folder| walkdir::WalkDir::new(repository().join(folder)));
    let files = entries.map(|entry| entry.unwrap().into_path()).filter(|it| it.extension() == Some("java".as_ref()));
    let mut javac = Command::new("javac");
    javac.args(["-J-XX:TieredStopAtLevel=1", "-proc:none", "-cp"]).arg(&class_path).arg("-d").arg(output);
    let run = Run::of(javac.args(files));
    assert_eq!(run.status, 0, "{}", run.stderr);
    class_path
}

/// For the newest syntax and API.
pub fn newest_java() -> PathBuf {
    Path::new(&std::env::var_os("JAVA25_HOME").expect("JAVA25_HOME names a JDK 25")).join("bin/java")
}
