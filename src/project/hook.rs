//! Installs and removes the plain git hook.

use std::fs;
use std::path::{Path, PathBuf};

use super::git::{Git, prefix_in_repository};
use super::{read_text, write_whole};
use crate::error::{Context, Error, Result};

const SIGNATURE: &str = "# Written by `assertgap hook install`.";
const KEPT_NAME: &str = "pre-commit.before-assertgap";
/// pre-commit's own hook runs the one of this name first. It also moves a hook there when it takes its place.
const BESIDE_PRE_COMMIT: &str = "pre-commit.legacy";

/// Returns a sentence on what was done.
pub fn install(root: &Path, options: &[&str]) -> Result<String> {
    let (git, project) = (Git::open(root)?, quoted(&format!("./{}", prefix_in_repository(root))));
    let (folder, arguments) = (git.hooks_folder()?, [&["check", "--staged"], options, &[&project]].concat().join(" "));
    if git.shares(&folder)? {
        let message = format!("other repositories may use the hooks in {} too", folder.display());
        return Err(Error::new(message).with_help(
            "`core.hooksPath` or a link leads there. Give this one its own: git config core.hooksPath \
             \"$(git rev-parse --path-format=absolute --git-common-dir)/hooks\"",
        ));
    }
    let (hook, kept) = places(&folder)?;
    if hook.symlink_metadata().is_ok() && !is_ours(&hook) {
        let help = format!("add this line to {} yourself: assertgap {arguments}", hook.display());
        // Hook managers link every hook to one script, which tells from its own name what to run.
        if mentions(&hook, &["basename", "${0#", "husky", "/h\""]) {
            return Err(
                Error::new("the present hook may depend on its file name, so it cannot be moved").with_help(help)
            );
        } else if kept.symlink_metadata().is_ok() {
            return Err(Error::new(format!("{} is in the way", kept.display())).with_help(help));
        }
        rename(&hook, &kept)?;
    }
    write_whole(&hook, script(&project, &arguments)?)?;
    make_executable(&hook).context(|| format!("cannot make {} executable", hook.display()))?;
    let keeping =
        if kept.exists() { format!(". Your earlier hook is now {KEPT_NAME}, and runs first") } else { String::new() };
    let runner = if hook.ends_with(BESIDE_PRE_COMMIT) { ", which pre-commit runs before its own hooks" } else { "" };
    Ok(format!("Installed {}{runner}{keeping}", hook.display()))
}

/// Returns a sentence on what was done.
pub fn uninstall(root: &Path) -> Result<String> {
    let (hook, kept) = places(&Git::open(root)?.hooks_folder()?)?;
    if !is_ours(&hook) {
        return Ok("No assertgap hook is installed".to_owned());
    }
    let has_kept = kept.symlink_metadata().is_ok();
    let outcome = if has_kept { fs::rename(&kept, &hook) } else { fs::remove_file(&hook) };
    outcome.context(|| format!("cannot remove {}", hook.display()))?;
    Ok(format!("{} {}", if has_kept { "Put your earlier hook back at" } else { "Removed" }, hook.display()))
}

/// Where our hook belongs, and where it keeps an earlier one.
fn places(folder: &Path) -> Result<(PathBuf, PathBuf)> {
    let (first, kept) = (folder.join("pre-commit"), folder.join(KEPT_NAME));
    let is_pre_commit = |hook: &Path| mentions(hook, &["hook-impl"]);
    // Kept as the earlier hook, pre-commit's would call ours, and ours would call it.
    if is_pre_commit(&kept) && (is_ours(&first) || is_pre_commit(&first)) {
        let beside = folder.join(BESIDE_PRE_COMMIT);
        if is_ours(&first) && !beside.exists() {
            rename(&first, &beside)?;
        }
        rename(&kept, &first)?;
    }
    Ok((if is_pre_commit(&first) { folder.join(BESIDE_PRE_COMMIT) } else { first }, kept))
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).context(|| format!("cannot move {}", from.display()))
}

fn mentions(hook: &Path, signs: &[&str]) -> bool {
    read_text(hook).is_ok_and(|script| signs.iter().any(|sign| script.contains(sign)))
}

fn is_ours(hook: &Path) -> bool {
    mentions(hook, &[SIGNATURE])
}

/// Names this executable, because editors run hooks without the shell's PATH.
fn script(project: &str, arguments: &str) -> Result<String> {
    let executable = std::env::current_exe().context(|| "cannot tell where assertgap is".to_owned())?;
    let executable = quoted(&executable.to_string_lossy());
    Ok(format!(
        r#"#!/bin/sh
{SIGNATURE} Skip it once with `git commit --no-verify`.
earlier="$(dirname "$0")/{KEPT_NAME}"
if [ -x "$earlier" ]; then "$earlier" "$@" || exit; fi
[ -d {project} ] || exit 0 # This branch lacks the project.
assertgap={executable}
[ -x "$assertgap" ] || assertgap=assertgap
exec "$assertgap" {arguments}
"#
    ))
}

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

/// Git for Windows runs any hook that starts with `#!`.
#[cfg(not(unix))]
fn make_executable(_path: &Path) -> std::io::Result<()> {
    Ok(())
}
