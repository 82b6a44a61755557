//! Runs git, and reads what it prints.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::root::repository_of;
use super::{files, relative};
use crate::error::{Context, Error, Result};

pub struct Git {
    top: PathBuf,
    /// The project's folder in the repository: empty, or ending in a slash.
    prefix: String,
}

/// One file of a diff, with paths relative to the project root.
pub struct Entry {
    pub old_path: String,
    pub path: String,
    /// The object that holds the old content; none for an added file.
    pub old_blob: Option<String>,
}

impl Git {
    pub fn open(root: &Path) -> Result<Self> {
        let top = repository_of(root).ok_or_else(|| {
            Error::new(format!("{} is not in a git repository", root.display())).with_help("run this in a clone")
        })?;
        Ok(Self { top: top.to_owned(), prefix: prefix_in_repository(root) })
    }

    /// The commit where the current branch left `reference`. What is being merged counts as part of the branch.
    pub fn merge_base(&self, reference: &str) -> Result<String> {
        let lacking = |message: String, help: &str| match self.line(&["rev-parse", "--is-shallow-repository"]) {
            Ok(answer) if answer == "true" => Error::new(message).with_help(self.how_to_deepen(reference)),
            Ok(_) => Error::new(message).with_help(help),
            Err(error) => error,
        };
        let commit = self.commit(reference).ok_or_else(|| {
            lacking(format!("git knows no commit `{reference}`"), "check its spelling, or run `git fetch`")
        })?;
        self.run(self.command(&["merge-base", &commit, "HEAD"]).args(self.merge_heads()))
            .map(|base| String::from_utf8_lossy(&base).trim_end().to_owned())
            .map_err(|_| lacking(format!("`{reference}` and HEAD share no commit"), "name the branch that yours left"))
    }

    /// The commits that an unfinished merge or cherry-pick brings in.
    pub fn incoming(&self) -> Vec<String> {
        [self.merge_heads(), self.commits_in("CHERRY_PICK_HEAD")].concat()
    }

    fn merge_heads(&self) -> Vec<String> {
        self.commits_in("MERGE_HEAD")
    }

    /// Read as a file, since an octopus merge lists several.
    fn commits_in(&self, state: &str) -> Vec<String> {
        let listing = self.git_path(state).and_then(|path| files::read_text(&path)).unwrap_or_default();
        listing.lines().map(str::to_owned).collect()
    }

    fn commit(&self, reference: &str) -> Option<String> {
        self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{reference}^{{commit}}")]).ok()
    }

    /// A shallow clone lacks old commits, and usually every branch but one.
    fn how_to_deepen(&self, reference: &str) -> String {
        let name = reference.split(['~', '^']).next().unwrap_or(reference);
        let remotes = self.line(&["remote"]).unwrap_or_default();
        let remote = remotes.lines().find(|&remote| remote == "origin").or(remotes.lines().next()).unwrap_or("origin");
        let in_remote = |remote| Some((remote, name.strip_prefix(remote)?.strip_prefix('/')?));
        let is_hash = name.len() >= 7 && name.bytes().all(|letter| letter.is_ascii_hexdigit());
        let fetch = "git fetch --unshallow";
        let command = match remotes.lines().find_map(in_remote) {
            Some((remote, branch)) => format!("`{fetch} {remote} {branch}:refs/remotes/{name}`"),
            None if self.commit(name).is_some() => format!("`{fetch}`"),
            None if is_hash && name.len() >= 40 => format!("`{fetch} {remote} {name}`"),
            // A server takes no abbreviation.
            None if is_hash => format!("`{fetch} {remote} '+refs/heads/*:refs/remotes/{remote}/*'`"),
            None => format!("`{fetch} {remote} {name}:{name}` for a branch or `{fetch} {remote} tag {name}` for a tag"),
        };
        format!("this clone is shallow: run {command}, or check out with `fetch-depth: 0`")
    }

    /// Runs `git diff` with `arguments` on the project's folder.
    pub fn diff(&self, arguments: &[&str]) -> Result<Vec<Entry>> {
        let format = ["diff", "--raw", "-z", "--no-abbrev", "--find-renames", "--ignore-submodules", "--no-relative"];
        let output = self.run(self.command(&format).args(arguments).args(self.pathspec()))?;
        let output = String::from_utf8_lossy(&output);
        let (mut fields, mut entries) = (output.split('\0'), Vec::new());
        while let (Some(summary), Some(old_path)) = (fields.next(), fields.next()) {
            let [old_mode, _, old_blob, _, status] = summary.split(' ').collect::<Vec<_>>()[..] else { continue };
            if status == "U" {
                return Err(Error::new(format!("{old_path} has an unresolved conflict")).with_help("finish the merge"));
            }
            let path = if status.starts_with(['R', 'C']) { fields.next().unwrap_or(old_path) } else { old_path };
            let old_blob = old_mode.starts_with(":100").then(|| old_blob.to_owned());
            entries.push(Entry { old_path: self.in_project(old_path), path: self.in_project(path), old_blob });
        }
        Ok(entries)
    }

    /// The files and submodules in the index.
    pub fn tracked(&self) -> Result<Vec<String>> {
        let output = self.run(self.command(&["ls-files", "-z"]).args(self.pathspec()))?;
        Ok(String::from_utf8_lossy(&output).split_terminator('\0').map(|path| self.in_project(path)).collect())
    }

    /// The text of each blob, or the reason to skip it.
    pub fn texts(&self, blobs: &[&str]) -> Result<Vec<std::result::Result<String, String>>> {
        if blobs.is_empty() {
            return Ok(Vec::new());
        }
        let request = || {
            let mut file = tempfile::tempfile()?;
            writeln!(file, "{}", blobs.join("\n"))?;
            file.rewind().map(|()| file)
        };
        let request = request().context(|| "cannot write a temporary file".to_owned())?;
        let output = self.run(self.command(&["cat-file", "--batch=%(objectsize)"]).stdin(request))?;
        let mut rest = output.as_slice();
        let mut next = || {
            let (size, after) = rest.split_at(memchr::memchr(b'\n', rest)?);
            let size: usize = str::from_utf8(size).ok()?.parse().ok()?;
            let (content, after) = after[1..].split_at_checked(size)?;
            rest = after.get(1..)?;
            Some(files::check_size(size as u64).and_then(|()| files::decode(content.to_vec())))
        };
        let missing = |blob| Error::new(format!("git has no object {blob}")).with_help("run `git fetch`");
        blobs.iter().map(|blob| next().ok_or_else(|| missing(blob))).collect()
    }

    /// Makes `folder` the work tree of a repository with the same commits and refs. It only reads this one's objects.
    pub fn replicate(&self, folder: &Path) -> Result<()> {
        let run = |arguments: &[&str]| {
            let mut command = self.command(arguments);
            for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
                command.env_remove(variable);
            }
            self.run(command.current_dir(folder))
        };
        let clone = ["-c", "clone.defaultRemoteName=origin", "clone", "--quiet", "--mirror", "--shared", "--"];
        run(&[&clone[..], &[&self.top.to_string_lossy(), ".git"]].concat())?;
        let settings = ["config", "--file", ".git/config"];
        run(&[&settings[..], &["core.bare", "false"]].concat())?;
        run(&[&settings[..], &["--remove-section", "remote.origin"]].concat())?;
        run(&["read-tree", "HEAD"]).map(drop)
    }

    /// Honours worktrees and `core.hooksPath`.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        self.git_path("hooks")
    }

    /// Whether other repositories may run the hooks in this folder too.
    pub fn shares(&self, hooks: &Path) -> Result<bool> {
        let own = [self.top.clone(), self.top.join(self.line(&["rev-parse", "--git-common-dir"])?)];
        let is_set_for_all = |scope| {
            let setting = self.line(&["config", scope, "--includes", "--type=path", "core.hooksPath"]);
            setting.is_ok_and(|folder| Path::new(&folder).is_absolute() && Path::new(&folder) == hooks)
        };
        let is_inside = |folder: &PathBuf| resolved(hooks).starts_with(resolved(folder));
        Ok(!own.iter().any(is_inside) || ["--global", "--system"].into_iter().any(is_set_for_all))
    }

    fn git_path(&self, name: &str) -> Result<PathBuf> {
        Ok(self.top.join(self.line(&["rev-parse", "--git-path", name])?))
    }

    fn pathspec(&self) -> [&str; 2] {
        ["--", if self.prefix.is_empty() { "." } else { &self.prefix }]
    }

    fn in_project(&self, path: &str) -> String {
        path.strip_prefix(&self.prefix).unwrap_or(path).to_owned()
    }

    /// Runs at the top of the work tree, as hooks do: git gives them variables that hold only there.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(["--literal-pathspecs", "--no-optional-locks"]).args(arguments).current_dir(&self.top);
        command
    }

    fn run(&self, command: &mut Command) -> Result<Vec<u8>> {
        let Output { status, stdout, stderr } = command.output().context(|| "cannot run git".to_owned())?;
        let complaint = || Error::new(format!("git failed: {}", String::from_utf8_lossy(&stderr).trim()));
        if status.success() { Ok(stdout) } else { Err(complaint()) }
    }

    fn line(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run(&mut self.command(arguments))?).trim_end().to_owned())
    }
}

/// With links resolved, in as much of the path as exists.
fn resolved(path: &Path) -> PathBuf {
    let resolve = |start: &Path| Some(dunce::canonicalize(start).ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned())
}

/// What to put before a project's paths to make them relative to its repository: nothing, or a folder and a slash.
pub fn prefix_in_repository(root: &Path) -> String {
    let folder = repository_of(root).map(|top| relative(top, root)).filter(|folder| !folder.is_empty());
    folder.map(|folder| folder + "/").unwrap_or_default()
}
