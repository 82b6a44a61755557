//! What the other commands make of a proof. One proof serves them all, since it takes a build.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::{changed_lines, git};
use crate::support::Scratch;
use crate::trace::{brisk, expect};

const TILL: &str = "src/main/java/shop/Till.java";
const TEST: &str = "src/test/java/shop/TillTest.java";

#[test]
fn a_proof_is_reported_used_and_closed() {
    let project = Scratch::corpus("builds/survivors");
    git(&project, &["init", "--quiet"]);
    git(&project, &["add", "."]);
    let formats = ["json", "line", "markdown", "sarif", "github", "gitlab", "html", "stryker", "pit"];
    let reports = formats.map(|format| format!("--report={format}=target/{format}"));
    let terminal = expect(1, brisk(&project, &["prove", "--full"]).args(reports)).stdout;
    insta::assert_snapshot!("proof_terminal", terminal);

    each_format_shows_the_survivors(&project);
    check_asks_once_for_each_missing_assertion(&project);
    blind_lines_and_kills_come_from_the_proof(&project);
    let baseline = the_baseline_and_a_comment_silence_a_survivor(&project);
    fix_writes_few_assertions_and_no_arbitrary_one(&project);
    pruning_drops_the_survivors_that_are_killed_now(&project, &baseline);
}

fn report(project: &Scratch, format: &str) -> String {
    project.read(format!("target/{format}"))
}

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    value[key].as_array().unwrap().iter()
}

fn each_format_shows_the_survivors(project: &Scratch) {
    let json = |format| serde_json::from_str::<Value>(&report(project, format)).unwrap();
    for (format, variable) in [("sarif", "SARIF_SCHEMA"), ("stryker", "STRYKER_SCHEMA")] {
        let schema = std::env::var(variable).expect("source .ci/tools");
        let mut validate = Command::new("check-jsonschema");
        validate.args(["--regex-variant", "nonunicode", "--schemafile", &schema, &format!("target/{format}")]);
        expect(0, validate.current_dir(project.root()));
    }
    let (proof, stryker) = (json("json"), json("stryker"));
    let survivors = list(&proof, "faults").filter(|fault| fault["status"] == "survived").count();
    let occurrences = |format, text: &str| report(project, format).matches(text).count();
    let counts = [
        occurrences("line", "[surviving-fault]"),
        occurrences("markdown", "`diff\n"),
        json("sarif")["runs"][0]["results"].as_array().unwrap().len(),
        occurrences("github", " file="),
        json("gitlab").as_array().unwrap().len(),
        occurrences("html", "<article"),
        occurrences("stryker", "\"Survived\""),
        occurrences("pit", "status='SURVIVED'"),
    ];
    assert_eq!(counts, [survivors; 8]);

    let fare = list(&proof, "faults").find(|fault| fault["after"] == "return 200 - zones;").unwrap();
    assert_eq!(
        [&fare["cause"], &fare["difference"]["expected"], &fare["difference"]["actual"]],
        ["assertion", "203", "197"]
    );
    let is_fare = |mutant: &&Value| mutant["location"]["start"]["line"] == 27 && mutant["mutatorName"] == "arithmetic";
    let mutant = list(&stryker["files"][TILL], "mutants").find(is_fare).unwrap();
    let column = |end: &str| mutant["location"][end]["column"].as_u64().unwrap() as usize - 1;
    let mut line = project.read(TILL).lines().nth(26).unwrap().to_owned();
    line.replace_range(column("start")..column("end"), mutant["replacement"].as_str().unwrap());
    assert_eq!(line.trim(), fare["after"]);
    assert!(!report(project, "html").contains("<b>\"Thanks") && report(project, "html").contains("&lt;b&gt;"));
}

fn check_asks_once_for_each_missing_assertion(project: &Scratch) {
    let found = |arguments: &[&str]| {
        let report = project.json(&[&["check"], arguments].concat());
        let proved = list(&report, "findings").filter(|finding| finding["evidence"] == "proof");
        let lines =
            |finding: &Value| list(finding, "writes").map(|it| it["line"].to_string()).collect::<Vec<_>>().join(",");
        proved.map(|it| format!("{} {} {} {}\n", it["rule"], it["test"], it["field"], lines(it))).collect::<String>()
    };
    insta::assert_snapshot!("proof_findings", found(&[]));
    assert_eq!(found(&["--static"]), "");

    let test = project.read(TEST);
    project.write(TEST, test.replace("assertTrue(fare > 0);", "assertEquals(203, fare);"));
    assert!(!found(&[]).contains("chargesAFare"));
    project.write(TEST, test);
}

fn blind_lines_and_kills_come_from_the_proof(project: &Scratch) {
    let coverage = project.json(&["coverage", TILL]);
    assert!(list(&coverage["files"][0], "blind").any(|line| line == 12), "{coverage:#}");

    let reduction = project.json(&["reduce", "--keep", "kills", "--mutations", "target/pit"]);
    let kills = list(&reduction, "criteria").find(|criterion| criterion["name"] == "kills").unwrap();
    assert_eq!([&kills["after"], &reduction["mutations"]["killed"]], [&kills["before"]; 2]);
    assert!(kills["before"].as_u64() > Some(0) && reduction["mutations"]["lost"] == 0, "{reduction:#}");

    let live = |arguments: &[&str]| {
        project.json(&[&["study", "--suites", "3"], arguments].concat())["tables"]["live_mutants"].clone()
    };
    assert!(live(&[])[0].is_object());
    assert_eq!(live(&[]), live(&["--mutations", "target/pit"]));
}

fn the_baseline_and_a_comment_silence_a_survivor(project: &Scratch) -> String {
    expect(0, &mut project.command(&["baseline"]));
    expect(0, &mut project.command(&["check"]));
    assert!(expect(0, &mut brisk(project, &["prove"])).stdout.contains(" 0 survived"));
    expect(1, &mut brisk(project, &["prove", "--no-baseline"]));
    let baseline = project.read("assertgap-baseline.json");
    expect(0, &mut project.command(&["baseline", "--prune", "--static"]));
    assert_eq!(project.read("assertgap-baseline.json"), baseline);
    fs::remove_file(project.root().join("assertgap-baseline.json")).unwrap();

    project.write(TILL, project.read(TILL).replace("cents > 1000;", "cents > 1000; // assertgap:ignore"));
    git(project, &["add", TILL]);
    let proof: Value =
        serde_json::from_str(&expect(1, &mut brisk(project, &["prove", "--format", "json"])).stdout).unwrap();
    let silenced = list(&proof, "faults").filter(|fault| fault["silenced"] == "comment");
    assert_eq!(silenced.map(|fault| fault["line"].as_u64()).max(), Some(Some(23)));
    assert!(!project.run(&["check"]).stdout.contains("unused-suppression"));
    baseline
}

fn fix_writes_few_assertions_and_no_arbitrary_one(project: &Scratch) {
    let filed = project.root().join("filed");
    let run = expect(1, brisk(project, &["fix"]).env("SLIP_FILE", &filed));
    insta::assert_snapshot!("proof_fixes", format!("{}\n{}", changed_lines(project), run.stdout));
    assert!(!filed.exists() && !run.stderr.contains("Building a copy"), "{run:#?}");

    let proof: Value =
        serde_json::from_str(&expect(1, &mut brisk(project, &["prove", "--format", "json"])).stdout).unwrap();
    let left = list(&proof, "faults").filter(|fault| fault["cause"] == "assertion").map(|fault| &fault["method"]);
    assert_eq!(left.filter(|method| *method != "header").collect::<Vec<_>>(), [""; 0]);
}

fn pruning_drops_the_survivors_that_are_killed_now(project: &Scratch, baseline: &str) {
    project.write("assertgap-baseline.json", baseline);
    expect(0, &mut project.command(&["baseline", "--prune"]));
    let has = |text: &str| ["fare", "header"].map(|method| text.contains(method));
    assert_eq!([has(baseline), has(&project.read("assertgap-baseline.json"))], [[true, true], [false, true]]);
}
