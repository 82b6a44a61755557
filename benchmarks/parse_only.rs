//! Parses every Java file below a folder with tree-sitter, and does nothing else: the floor for a cold `check`.

use std::error::Error;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tree_sitter::Parser;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).ok_or("usage: parse-only FOLDER")?;
    let entries = walkdir::WalkDir::new(folder).into_iter().filter_entry(|entry| entry.file_name() != ".git");
    let mut files: Vec<PathBuf> = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "java"));
    let nodes =
        files.par_iter().map_init(Parser::new, |parser, file| count_nodes(parser, file)).sum::<Result<usize>>()?;
    println!("{} files, {nodes} nodes", files.len());
    Ok(())
}

fn count_nodes(parser: &mut Parser, file: &Path) -> Result<usize> {
    parser.set_language(&tree_sitter_java::LANGUAGE.into())?;
    let tree = parser.parse(std::fs::read(file)?, None).ok_or("the parser gave up")?;
    Ok(tree.root_node().descendant_count())
}
