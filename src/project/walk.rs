//! Lists a project's source files and modules.

use std::path::Path;
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};

use super::declared::Description;
use super::layout::{BUILD_FILES, may_be_source};
use super::root::{has_build_file, repository_of};
use super::{Project, Role, Settings, Skipped, file_name, files, files_below, parent, relative};

const BUILD_OUTPUTS: [&str; 5] = ["target", "build", "out", "bin", "dist"];

/// Where Maven and Gradle put generated production code, inside a module.
const GENERATED_FOLDERS: [&str; 3] = ["target/generated-sources", "build/generated", "build/generated-src"];

#[derive(Default)]
pub struct Listing {
    pub files: Vec<String>,
    pub modules: Vec<String>,
    pub skipped: Vec<Skipped>,
}

pub fn list(root: &Path, settings: &Settings, description: &mut Description) -> Listing {
    let mut listing = Listing::default();
    for outcome in visit(root, settings) {
        match outcome {
            Ok(path) if BUILD_FILES.contains(&file_name(&path)) => listing.modules.push(parent(&path).to_owned()),
            Ok(path) => listing.files.push(path),
            Err(skipped) => listing.skipped.push(skipped),
        }
    }
    description.take_unlisted_for_generated(root, &listing.files);
    listing.files.extend(generated(root, settings, description, &listing.modules));
    listing.files.sort_unstable();
    listing.files.dedup();
    listing
}

impl Project {
    /// The text of the files in `resources` folders that would be committed.
    pub fn resources(&self) -> Vec<String> {
        let mut walker = WalkBuilder::new(&self.root);
        walker.require_git(false).filter_entry(|entry| entry.depth() == 0 || !holds_no_sources(entry.path()));
        let files = walker.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        let is_resource = |entry: &DirEntry| relative(&self.root, entry.path()).split('/').any(|it| it == "resources");
        files.filter(is_resource).filter_map(|entry| files::read_source(entry.path()).ok()).collect()
    }
}

/// Whether a walk would leave out this file, git's ignore rules aside.
pub fn passes_over(root: &Path, settings: &Settings, path: &str) -> bool {
    let mut folders = Path::new(path).ancestors().skip(1).filter(|folder| folder.file_name().is_some());
    !may_be_source(path, settings)
        || settings.excludes(path, false)
        || folders.any(|folder| holds_no_sources(&root.join(folder)))
}

/// Source files and build files, in any order.
fn visit(root: &Path, settings: &Settings) -> mpsc::Receiver<Result<String, Skipped>> {
    let (sender, receiver) = mpsc::channel();
    walker(root, settings).build_parallel().run(|| {
        let sender = sender.clone();
        Box::new(move |entry| {
            let outcome = match entry {
                Ok(entry) if entry.path_is_symlink() && !may_follow(root, entry.path()) => {
                    let _ = refused_link(root, settings, &entry).map(|skipped| sender.send(Err(skipped)));
                    return WalkState::Skip;
                }
                Ok(entry) => wanted_path(root, settings, &entry).map(Ok),
                Err(error) => obstacle(root, &error).map(Err),
            };
            let _ = outcome.map(|outcome| sender.send(outcome));
            WalkState::Continue
        })
    });
    receiver
}

fn walker(root: &Path, settings: &Settings) -> WalkBuilder {
    let in_repository = repository_of(root).is_some();
    let (top, settings) = (root.to_owned(), settings.clone());
    let mut walker = WalkBuilder::new(root);
    // One person's global ignore file would make results differ between machines.
    walker.git_global(false).ignore(false).require_git(in_repository).parents(in_repository);
    walker.follow_links(true).threads(rayon::current_num_threads()).filter_entry(move |entry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        !(entry.path_is_symlink() && leads_back(&top, entry.path())
            || is_folder && (holds_no_sources(entry.path()) || settings.excludes(&relative(&top, entry.path()), true)))
    });
    walker
}

fn wanted_path(root: &Path, settings: &Settings, entry: &DirEntry) -> Option<String> {
    let path = entry.file_type()?.is_file().then(|| relative(root, entry.path()))?;
    let is_wanted = BUILD_FILES.contains(&file_name(&path)) || may_be_source(&path, settings);
    (is_wanted && !settings.excludes(&path, false)).then_some(path)
}

/// A link into the project would show its files twice, and a link to a folder above it would never end.
fn leads_back(root: &Path, link: &Path) -> bool {
    dunce::canonicalize(link).is_ok_and(|target| target.starts_with(root) || root.starts_with(&target))
}

/// Reports quote source, and are published. So a link, which anybody's pull request can add, must lead to the
/// repository's own code: to nothing outside it or hidden in it, and to no other kind of file.
fn may_follow(root: &Path, link: &Path) -> bool {
    let Ok(target) = dunce::canonicalize(link) else { return false };
    let is_hidden = |path: &Path| path.iter().any(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_inside = |top: &Path| target.strip_prefix(top).is_ok_and(|below| !is_hidden(below));
    (is_inside(root) || repository_of(root).is_some_and(is_inside))
        && (target.is_dir() || target.extension() == link.extension())
}

/// None if the link would have brought no source.
fn refused_link(root: &Path, settings: &Settings, link: &DirEntry) -> Option<Skipped> {
    let mut behind = walkdir::WalkDir::new(link.path()).into_iter().flatten();
    let reason = "a symbolic link that does not lead to source in this repository".to_owned();
    let path = relative(root, link.path());
    let brings_source = behind.any(|entry| may_be_source(&relative(root, entry.path()), settings));
    (brings_source && !settings.excludes(&path, false)).then_some(Skipped { path, reason })
}

fn holds_no_sources(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let is_module = |folder: &Path| has_build_file(folder) || folder.join("src").is_dir();
    name.starts_with('.')
        || name == "node_modules"
        || name.starts_with("bazel-") && folder.is_symlink()
        || BUILD_OUTPUTS.contains(&&*name) && folder.parent().is_some_and(is_module) && !has_build_file(folder)
}

/// Names what the walk could not enter, if it could have been Java.
fn obstacle(root: &Path, error: &ignore::Error) -> Option<Skipped> {
    match error {
        ignore::Error::WithDepth { err, .. } => obstacle(root, err),
        ignore::Error::Loop { child, .. } => {
            Some(Skipped { path: relative(root, child), reason: "a symbolic link to a folder that holds it".into() })
        }
        ignore::Error::WithPath { path, err } if path.is_dir() || path.extension().is_some_and(|end| end == "java") => {
            Some(Skipped { path: relative(root, path), reason: format!("cannot be read: {}", err.io_error()?) })
        }
        _ => None,
    }
}

/// Generated code is read though git ignores it, because values pass through it on their way to assertions.
fn generated(root: &Path, settings: &Settings, description: &Description, modules: &[String]) -> Vec<String> {
    let is_for_tests = |path: &str| path.split('/').any(|part| part == "test" || part.ends_with("Test"));
    let mut files = Vec::new();
    for folder in modules.iter().flat_map(|module| GENERATED_FOLDERS.map(|folder| root.join(module).join(folder))) {
        files.extend(files_below(&folder, ".java").into_iter().filter(|file| !is_for_tests(&relative(&folder, file))));
    }
    for (folder, _) in settings.roots.iter().filter(|(_, role)| *role == Role::Generated).chain(&description.generated)
    {
        files.extend(files_below(&root.join(folder), ".java"));
    }
    let paths = files.iter().filter(|file| may_follow(root, file)).map(|file| relative(root, file));
    paths.filter(|path| may_be_source(path, settings) && !settings.excludes(path, false)).collect()
}
