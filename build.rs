//! Lists the agent's files, so that the executable can carry them.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=agent/src");
    let root = Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("set by cargo")).join("agent/src");
    let mut table = String::from("&[\n");
    for file in files_under(&root) {
        let name = file.strip_prefix(&root).expect("under the root").to_string_lossy().replace('\\', "/");
        table +=
            &format!("({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/agent/src/\", {name:?}))),\n");
    }
    let output = Path::new(&env::var_os("OUT_DIR").expect("set by cargo")).join("agent_files.rs");
    fs::write(output, table + "]").expect("a writable build folder");
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.to_owned()] };
    let mut files: Vec<_> = entries.flat_map(|entry| files_under(&entry.expect("a readable folder").path())).collect();
    files.sort();
    files
}
