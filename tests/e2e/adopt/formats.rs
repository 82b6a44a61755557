//! What each format of `check` holds, and that a project's text stays text in it.

use std::process::Command;

use serde_json::Value;

use super::shop::*;
use crate::support::{Run, Scratch};

pub const HOSTILE: &str = "</script><script>alert(1)</script> `a` | %0A ::error:: @mention [x](y) {0} \u{1b}[2J";
pub const HOSTILE_FOLDER: &str = "=1,`a`|%0A\n::warning::<img src=x onerror=alert(1)> @mention";

/// A gap whose folder, call and write all hold text that some format could take for its own syntax.
pub fn hostile_shop() -> Scratch {
    let scratch = Scratch::empty();
    let test = tests("CartTest", &[("adds", CHECKS_COUNT), ("feigns", &format!("assertNotNull(\"{HOSTILE}\");"))]);
    let cart = CART.replace("total += price;", &format!("total += price /* {HOSTILE} */;"));
    scratch.write("settings.gradle", "").write(format!("{HOSTILE_FOLDER}/{CART_PATH}"), cart);
    scratch.write(format!("{HOSTILE_FOLDER}/{TEST_PATH}"), test.replace("add(5)", &format!("add(5 /* {HOSTILE} */)")));
    scratch
}

fn printed(scratch: &Scratch, format: &str) -> String {
    let run = scratch.run(&["check", "--format", format]);
    assert_eq!(run.status, 1, "the format never changes the status: {run:#?}");
    run.stdout
}

#[test]
fn one_diagnostic_covers_every_field_of_a_call_and_every_heir_of_a_test() {
    let scratch = shop(&[("adds", "assertNotNull(cart);")]);
    edit(&scratch, TEST_PATH, "class CartTest", "abstract class CartTest");
    for heir in ["BigTest", "SmallTest"] {
        scratch.write(
            format!("src/test/java/shop/{heir}.java"),
            format!("package shop; class {heir} extends CartTest {{}}"),
        );
    }
    let text = scratch.run(&["check", "--strict"]).stdout;
    assert_eq!(text.matches("unchecked-state in shop.BigTest#adds and 1 other test\n").count(), 1, "{text}");
    for shown in ["cart.add(5);", "count += 1;", "total += price;", "getCount()", "getTotal()", "(1 unchecked-state"] {
        assert!(text.contains(shown), "{shown} in {text}");
    }
    assert_eq!(findings(&scratch, &["--strict"]).iter().filter(|each| each.starts_with("unchecked")).count(), 4);
}

#[test]
fn the_terminal_draws_a_windows_file_as_it_draws_a_clean_one() {
    let scratch = shop(&[("adds", CHECKS_COUNT), ("idles", "")]);
    let clean = printed(&scratch, "terminal");
    for path in [CART_PATH, TEST_PATH] {
        scratch.write(path, format!("\u{feff}{}", scratch.read(path).replace('\n', "\r\n").replace("    ", "\t")));
    }
    assert_eq!(printed(&scratch, "terminal"), clean);
    edit(&scratch, TEST_PATH, "cart.add(5);", &format!("{}cart.add(5);", " ".repeat(70_000)));
    assert!(printed(&scratch, "terminal").contains(&format!("  at {TEST_PATH}:")), "a huge line is not drawn");
}

#[test]
fn colour_follows_the_environment() {
    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    let has_colour = |no_color, force| {
        let variables = [("NO_COLOR", no_color), ("CLICOLOR_FORCE", force)];
        Run::of(scratch.command(&["check"]).envs(variables)).stdout.contains('\u{1b}')
    };
    assert_eq!([has_colour("", ""), has_colour("", "1"), has_colour("1", "1")], [false, true, false]);
}

#[test]
fn sarif_fits_the_official_schema_and_leads_to_the_write() {
    let scratch = hostile_shop();
    scratch.write("Wide.java", b"\xff\xfe").write("report.sarif", printed(&scratch, "sarif"));
    let schema = std::env::var("SARIF_SCHEMA").expect("SARIF_SCHEMA names the schema: source .ci/tools");
    succeed(
        Command::new("check-jsonschema")
            .args(["--regex-variant", "nonunicode", "--schemafile", &schema, "report.sarif"])
            .current_dir(scratch.root()),
    );

    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    edit(&scratch, TEST_PATH, "cart.add(5);", "/*😀*/cart.add(5);");
    let sarif: Value = serde_json::from_str(&printed(&scratch, "sarif")).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    let region = &result["locations"][0]["physicalLocation"]["region"];
    assert_eq!([&region["startLine"], &region["startColumn"], &region["endColumn"]], [11, 15, 26]);
    let write = &result["relatedLocations"][0]["physicalLocation"];
    assert_eq!((&write["artifactLocation"]["uri"], &write["region"]["startLine"]), (&CART_PATH.into(), &9.into()));
    assert_eq!(result["codeFlows"][0]["threadFlows"][0]["locations"][1]["location"]["physicalLocation"], *write);
    assert!(result["message"]["text"].as_str().unwrap().contains("[Cart.java:9](1)"));
    let pages = sarif["runs"][0]["tool"]["driver"]["rules"].to_string();
    assert!(pages.contains("only has to run") && pages.split("](").skip(1).all(|link| link.starts_with("http")));
}

#[test]
fn sarif_holds_as_many_results_as_github_keeps_and_errors_first() {
    let names: Vec<_> = (0..5_000).map(|number| format!("@Test void idles{number}() {{}}\n")).collect();
    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    let idle =
        format!("import org.junit.Test;\npublic class ATest {{\n{}}}", names.concat().replace("void", "public void"));
    scratch.write("src/test/java/ATest.java", idle).write("assertgap.toml", "[rules]\nno-assertion = 'warning'");
    let run = &serde_json::from_str::<Value>(&printed(&scratch, "sarif")).unwrap()["runs"][0];
    let results = run["results"].as_array().unwrap();
    assert_eq!((results.len(), &results[0]["ruleId"]), (5_000, &"unchecked-state".into()));
    assert!(run["invocations"].to_string().contains("the first 5000 are left out"));
    let hashes =
        results.iter().map(|result| result["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap());
    assert_eq!(hashes.collect::<std::collections::BTreeSet<_>>().len(), 5_000);
}

#[test]
fn gitlab_fingerprints_are_distinct_and_survive_moved_lines() {
    let scratch = shop(&[("adds", CHECKS_COUNT), ("idles", ""), ("rests", "")]);
    let column = |key: &str| {
        let report: Vec<Value> = serde_json::from_str(&printed(&scratch, "gitlab")).unwrap();
        report.iter().map(|entry| entry.pointer(key).unwrap().to_string()).collect::<std::collections::BTreeSet<_>>()
    };
    let (fingerprints, lines) = (column("/fingerprint"), column("/location/lines/begin"));
    assert_eq!(fingerprints.len(), 3);
    edit(&scratch, TEST_PATH, "class", "\n\nclass");
    assert_eq!(column("/fingerprint"), fingerprints);
    assert_ne!(column("/location/lines/begin"), lines);
}

#[test]
fn hostile_text_stays_text_in_logs() {
    let scratch = hostile_shop();
    for format in ["terminal", "line"] {
        let text = printed(&scratch, format);
        let is_safe = |line: &str| !line.trim_start().starts_with([':', '=']) && !line.contains('\u{1b}');
        assert!(text.lines().all(is_safe), "{text}");
    }
    let annotations = printed(&scratch, "github");
    let commands: Vec<_> = annotations.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(commands, ["::error", "::error", "::notice"]);
    assert!(annotations.starts_with("::error file==1%2C`a`|%250A%0A%3A%3Awarning%3A%3A<img"), "{annotations}");
    assert_eq!(scratch.json(&["check"])["findings"][0]["path"], format!("{HOSTILE_FOLDER}/{TEST_PATH}"));
}

#[test]
fn hostile_text_stays_text_in_markdown() {
    let scratch = hostile_shop();
    scratch.write("comment.md", printed(&scratch, "markdown"));
    let page = succeed(Command::new("markdown-it").arg(scratch.root().join("comment.md"))).stdout;
    let targets: Vec<&str> = page.split("<a href=\"").skip(1).collect();
    assert!(targets.len() == 3 && targets.iter().all(|target| target.contains("%3Cimg%20src%3Dx")), "{page}");
    let outside_code: String = page.split("<code>").map(|part| part.rsplit("</code>").next().unwrap()).collect();
    for markup in ["<script", "<img", "@mention"] {
        assert!(!outside_code.contains(markup), "{markup} in {page}");
    }
}

#[test]
fn markdown_stays_within_the_limit_of_a_comment() {
    let names: Vec<_> = (0..600).map(|number| format!("idlesOnDay{number}OfTheYear")).collect();
    let scratch = shop(&names.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>());
    let comment = printed(&scratch, "markdown");
    assert!(comment.starts_with("### assertgap: 601 to fix\n"), "{comment}");
    assert!(comment.len() < 65_536 && comment.contains("more, left out for size"));
}

#[test]
fn one_run_writes_several_files_each_whole_or_not_at_all() {
    let scratch = shop(&[("adds", CHECKS_COUNT)]);
    let run = scratch.run(&["check", "--format", "json", "--output", "out/a.json", "--report", "markdown=out/b=c.md"]);
    assert_eq!((run.status, run.stdout.as_str()), (1, ""));
    assert_eq!(scratch.read("out/a.json"), printed(&scratch, "json"));
    assert_eq!(scratch.read("out/b=c.md"), printed(&scratch, "markdown"));
    assert_refused(&scratch.run(&["check", "--report", "pdf=x"]), &["sarif"]);

    // The shell caps the size of files, so the write fails half way.
    let capped = "trap '' XFSZ; ulimit -f 1; exec assertgap check --format html --output out/a.json";
    let run =
        Run::of(Command::new("sh").args(["-c", capped]).current_dir(scratch.root()).env("PATH", path_with_assertgap()));
    assert_refused(&run, &["cannot write out/a.json"]);
    assert_eq!(scratch.read("out/a.json"), printed(&scratch, "json"));
    assert_eq!(std::fs::read_dir(scratch.root().join("out")).unwrap().count(), 2);
}
