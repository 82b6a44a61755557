//! What Maven's Surefire and Failsafe leave out.

use globset::GlobSet;

use super::{OTHER_ENGINES, Selection, globs, has_only_jupiter};
use crate::project::declared::description::Module;
use crate::project::declared::pom::{Lineage, Poms};
use crate::project::declared::xml::Element;

const SUREFIRE_NAMES: [&str; 4] = ["**/Test*", "**/*Test", "**/*Tests", "**/*TestCase"];

/// Settings that choose tests in ways that are not read here.
const OTHER_WAYS: [&str; 5] = ["test", "includesFile", "excludesFile", "suiteXmlFiles", "suiteXmlFile"];

/// Their test libraries bring no engine along.
const KNOWN_GROUPS: [&str; 8] = [
    "junit",
    "org.junit.jupiter",
    "org.mockito",
    "org.testng",
    "org.testcontainers",
    "org.springframework",
    "org.springframework.security",
    "io.projectreactor",
];

type Version = (u32, u32);

/// None where a parent from elsewhere, or a setting that is not read here, may choose other tests.
pub fn selection(poms: &Poms, lineage: &Lineage, described: Option<&Module>) -> Option<Selection> {
    let top = lineage.0.last()?;
    let boot = match top.text_at(&["parent", "artifactId"]) {
        Some("spring-boot-starter-parent") => Some(version(lineage, top.text_at(&["parent", "version"])?)?),
        Some(_) if described.and_then(|module| module.effective_pom()).is_none() => return None,
        _ => None,
    };
    let surefire = lineage.plugins("maven-surefire-plugin");
    let plugins = [surefire.clone(), lineage.plugins("maven-failsafe-plugin")].concat();
    let settings = |name: &str| plugins.iter().flat_map(|plugin| plugin.below(name)).collect::<Vec<_>>();
    let properties = lineage.all_at(&["properties"]).into_iter().flat_map(|properties| &properties.children);
    let is_choice = |name: &str| {
        name == "test" || ["surefire.inc", "surefire.exc", "surefire.suite"].iter().any(|it| name.starts_with(it))
    };
    let is_other_runner = |plugin: &&Element| {
        plugin
            .text_at(&["artifactId"])
            .is_some_and(|it| ["junit", "tycho", "scalatest"].iter().any(|word| it.contains(word)))
    };
    if OTHER_WAYS.iter().any(|name| !settings(name).is_empty())
        || properties.into_iter().any(|property| is_choice(&property.name))
        || lineage.all_at(&["build", "plugins", "plugin"]).iter().any(is_other_runner)
    {
        return None;
    }
    let own_version = surefire.iter().find_map(|plugin| plugin.text_at(&["version"]));
    // From 2.1 to 4.0, Spring Boot manages a Surefire from 2.22 to 3.5.
    let managed = boot.filter(|boot| ((2, 1)..=(4, 0)).contains(boot)).map(|_| (3, 0));
    let runner =
        own_version.map_or(managed, |text| version(lineage, text)).filter(|_| settings("dependency").is_empty());
    let dependencies = lineage.all_at(&["dependencies", "dependency"]);
    let has = |artifacts: &[&str]| dependencies.iter().any(|it| artifacts.contains(&artifact(it)));
    let has_starter = has(&["spring-boot-starter-test"]) && boot.is_some_and(|boot| boot >= (2, 4));
    // Given only Jupiter's API, Surefire adds the engines itself. From 3.6 it always does.
    let has_only_jupiter = runner.is_some_and(|runner| ((2, 22)..(3, 6)).contains(&runner))
        && described.and_then(has_only_jupiter).unwrap_or_else(|| {
            (has_starter || has(&["junit-jupiter", "junit-jupiter-engine"]))
                && !dependencies.iter().any(|it| may_bring_an_engine(it, has_starter))
                && !shares_an_engine(poms)
        });
    let excludes = settings("excludes");
    Some(Selection {
        lacks_vintage: has_only_jupiter,
        has_vintage: runner.is_some_and(|runner| runner >= (2, 22)) && has(&["junit-vintage-engine"]),
        lacks_testng: has_only_jupiter,
        lacks_platform: runner.is_some_and(|runner| runner < (2, 22)) && has(&["junit"]),
        skips_nested_classes: excludes.is_empty(),
        names: names(lineage, &surefire, &[settings("includes"), excludes].concat()),
        names_methods: false,
    })
}

fn names(lineage: &Lineage, surefire: &[&Element], lists: &[&Element]) -> Option<GlobSet> {
    let own = lineage.0.iter().flat_map(|pom| pom.at(&["build", "plugins", "plugin"]));
    let mut own = own.filter(|&plugin| surefire.iter().any(|&it| std::ptr::eq(it, plugin)));
    let has_own = own.any(|plugin| !plugin.at(&["configuration", "includes", "include"]).is_empty());
    let listed =
        lists.iter().flat_map(|list| &list.children).map(|pattern| lineage.interpolate_for_all_profiles(&pattern.text));
    let listed: Vec<String> = listed.collect();
    let listed = listed.iter().flat_map(|patterns| patterns.split(',')).map(str::trim).filter(|it| !it.is_empty());
    globs(listed.chain(SUREFIRE_NAMES.into_iter().filter(|_| !has_own)))
}

/// A dependency's own dependencies cannot be seen, so one that is about testing may have an engine among them.
fn may_bring_an_engine(dependency: &Element, knows_spring_boot: bool) -> bool {
    let (group, name) = (dependency.text_at(&["groupId"]).unwrap_or_default(), artifact(dependency));
    let is_known = KNOWN_GROUPS.contains(&group) || knows_spring_boot && group == "org.springframework.boot";
    let is_for_tests = ["test", "junit", "$"].iter().any(|word| name.contains(word));
    !is_known && is_for_tests || dependency.text_at(&["type"]) == Some("pom")
}

/// A module passes on to its users an engine that it does not keep for its own tests.
fn shares_an_engine(poms: &Poms) -> bool {
    let own_poms = poms.folders().filter_map(|folder| poms.lineage(folder).0.first().copied());
    let dependencies = own_poms.flat_map(|pom| Lineage(vec![pom]).all_at(&["dependencies", "dependency"]));
    let is_engine = |it: &&Element| OTHER_ENGINES.contains(&artifact(it));
    dependencies.filter(is_engine).any(|engine| engine.text_at(&["scope"]) != Some("test"))
}

fn artifact(dependency: &Element) -> &str {
    dependency.text_at(&["artifactId"]).unwrap_or_default()
}

fn version(lineage: &Lineage, text: &str) -> Option<Version> {
    let text = lineage.interpolate_for_all_profiles(text);
    let mut numbers = text.split(['.', '-']).map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}
