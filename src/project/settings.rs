//! Reads `assertgap.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

use super::{Role, read_text};
use crate::error::{Context, Error, Result};

pub const FILE_NAME: &str = "assertgap.toml";
const VERSION: u32 = 1;

#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// A team's own assertion methods, as `pkg.Type#method`; `*` stands for any text.
    pub assertions: Vec<String>,
    /// A team's own library files, already read.
    pub libraries: Vec<LibraryFile>,
    /// A prebuilt agent, for machines that cannot build one. It may not exist.
    pub agent_jar: Option<PathBuf>,
    /// The build that runs the tests. When empty, it is told from the build files.
    pub build_command: Vec<String>,
    /// By rule name. The layer that knows the rules checks the names.
    pub levels: BTreeMap<String, Level>,
    pub roots: Vec<(String, Role)>,
    pub exclude: Option<Gitignore>,
}

#[derive(Debug, Clone)]
pub struct LibraryFile {
    pub path: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Off,
    /// Reported, and leaves the exit status alone.
    Warning,
    #[default]
    Error,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct SettingsFile {
    #[serde(rename = "version")]
    _version: u32,
    exclude: Vec<String>,
    assertions: Vec<String>,
    libraries: Vec<String>,
    sources: SourcesTable,
    trace: TraceTable,
    rules: BTreeMap<String, Level>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct SourcesTable {
    production: Vec<String>,
    tests: Vec<String>,
    generated: Vec<String>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct TraceTable {
    agent_jar: Option<String>,
    command: Vec<String>,
}

/// Read first and alone, because a later version may have keys that this one would call misspelt.
#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Settings {
    pub(super) fn read(root: &Path) -> Result<Self> {
        let path = root.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let file = parse(&read_text(&path)?)?;
        if let Some(bad) = file.assertions.iter().find(|assertion| !assertion.contains('#')) {
            return Err(Error::new(format!("{FILE_NAME}: the assertion `{bad}` names no method"))
                .with_help("write it as `pkg.Type#method`; `*` stands for any text"));
        }
        let read_library = |path: String| {
            let text = read_text(&root.join(&path)).context(|| format!("{FILE_NAME}: libraries"))?;
            Ok(LibraryFile { path, text })
        };
        Ok(Self {
            assertions: file.assertions,
            libraries: file.libraries.into_iter().map(read_library).collect::<Result<_>>()?,
            agent_jar: file.trace.agent_jar.map(|jar| root.join(jar)),
            build_command: file.trace.command,
            levels: file.rules,
            roots: source_roots(root, file.sources)?,
            exclude: Some(matcher(&file.exclude).context(|| format!("{FILE_NAME}: exclude"))?),
        })
    }

    pub(super) fn excludes(&self, path: &str, is_folder: bool) -> bool {
        self.exclude.as_ref().is_some_and(|exclude| exclude.matched_path_or_any_parents(path, is_folder).is_ignore())
    }
}

fn parse(text: &str) -> Result<SettingsFile> {
    let invalid = |cause: toml::de::Error| {
        let before = cause.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        Error::new(format!("{FILE_NAME}:{}: {}", before.matches('\n').count() + 1, cause.message().trim_end()))
            .with_help("mend or remove that line; docs/settings.md lists every setting")
    };
    match toml::from_str::<Versioned>(text).map_err(invalid)?.version {
        None | Some(VERSION) => toml::from_str(text).map_err(invalid),
        Some(other) => Err(Error::new(format!("{FILE_NAME} has version {other}, and this assertgap reads {VERSION}"))
            .with_help("upgrade assertgap")),
    }
}

fn source_roots(root: &Path, table: SourcesTable) -> Result<Vec<(String, Role)>> {
    let mut roots = Vec::new();
    for (folders, role) in
        [(table.production, Role::Production), (table.tests, Role::Test), (table.generated, Role::Generated)]
    {
        for folder in folders {
            let parts: Vec<&str> = folder.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
            // Generated sources are absent until the first build.
            if parts.contains(&"..") || role != Role::Generated && !root.join(parts.join("/")).is_dir() {
                return Err(Error::new(format!("{FILE_NAME}: the source root `{folder}` is no folder of the project"))
                    .with_help(format!("name a folder below the one that holds {FILE_NAME}")));
            }
            roots.push((parts.join("/"), role));
        }
    }
    Ok(roots)
}

fn matcher(patterns: &[String]) -> std::result::Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new("");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        builder.add_line(None, pattern.trim_start_matches("./"))?;
    }
    builder.build()
}
