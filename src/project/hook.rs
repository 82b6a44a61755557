//! Installs and removes the plain git hook.

use std::fs;
use std::path::{Path, PathBuf};

use super::git::{Git, prefix_in_repository};
use super::{read_text, write_whole};
use crate::error::{Context, Error, Result};

const SIGNATURE: &str = "# Written by `assertgap hook install`.";
const KEPT_NAME: &str = "pre-commit.before-assertgap";

/// Returns a sentence on what was done.
pub fn install(root: &Path, options: &[&str]) -> Result<String> {
    let (hook, kept) = places(root)?;
    let project = format!("./{}", prefix_in_repository(root));
    let arguments = [&["check", "--staged"], options, &[&quoted(&project)]].concat().join(" ");
    if hook.symlink_metadata().is_ok() && !is_ours(&hook) {
        let help = format!("add this line to {} yourself: assertgap {arguments}", hook.display());
        // Hook managers link every hook to one script, which tells from its own name what to run.
        if read_text(&hook)
            .is_ok_and(|script| ["basename", "${0#", "husky", "/h\""].iter().any(|use_| script.contains(use_)))
        {
            return Err(
                Error::new("the present hook may depend on its file name, so it cannot be moved").with_help(help)
            );
        } else if kept.symlink_metadata().is_ok() {
            return Err(Error::new(format!("{} is in the way", kept.display())).with_help(help));
        }
        fs::rename(&hook, &kept).context(|| format!("cannot move {}", hook.display()))?;
    }
    write_whole(&hook, script(&arguments)?)?;
    make_executable(&hook).context(|| format!("cannot make {} executable", hook.display()))?;
    let keeping =
        if kept.exists() { format!(". Your earlier hook is now {KEPT_NAME}, and runs first") } else { String::new() };
    Ok(format!("Installed {}{keeping}", hook.display()))
}

/// Returns a sentence on what was done.
pub fn uninstall(root: &Path) -> Result<String> {
    let (hook, kept) = places(root)?;
    if !is_ours(&hook) {
        return Ok("No assertgap hook is installed".to_owned());
    }
    let has_kept = kept.symlink_metadata().is_ok();
    let outcome = if has_kept { fs::rename(&kept, &hook) } else { fs::remove_file(&hook) };
    outcome.context(|| format!("cannot remove {}", hook.display()))?;
    Ok(format!("{} {}", if has_kept { "Put your earlier hook back at" } else { "Removed" }, hook.display()))
}

fn places(root: &Path) -> Result<(PathBuf, PathBuf)> {
    let folder = Git::open(root)?.hooks_folder()?;
    Ok((folder.join("pre-commit"), folder.join(KEPT_NAME)))
}

fn is_ours(hook: &Path) -> bool {
    read_text(hook).is_ok_and(|script| script.contains(SIGNATURE))
}

/// Names this executable, because editors run hooks without the shell's PATH.
fn script(arguments: &str) -> Result<String> {
    let executable = std::env::current_exe().context(|| "cannot tell where assertgap is".to_owned())?;
    let executable = quoted(&executable.to_string_lossy());
    Ok(format!(
        r#"#!/bin/sh
{SIGNATURE} Skip it once with `git commit --no-verify`.
earlier="$(dirname "$0")/{KEPT_NAME}"
if [ -x "$earlier" ]; then "$earlier" "$@" || exit; fi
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
