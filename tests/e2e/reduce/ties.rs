//! A tier keeps the tests that only look redundant, and the build still passes with it.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::support::Scratch;
use crate::trace::{brisk, expect};

#[test]
fn a_traced_tier_loses_nothing() {
    let project = Scratch::corpus("builds/tied");
    let traced = expect(0, &mut brisk(&project, &["trace"]));
    assert!(traced.stderr.contains("`mvn verify`") && !traced.stderr.contains("note:"), "{traced:#?}");

    let result = project.json(&["reduce"]);
    let ordered = "its class runs its tests in a declared order";
    let stays = json!({
        "chained.ChainTest#adds": ordered,
        "chained.ChainTest#starts": ordered,
        "chained.StartTest#inAGroup": "a test of another class may depend on it",
        "tied.Contract$Terms#hold": "a filter cannot tell it from the same test in another class or module",
        "tied.HabitTest#a": "another test of its class checks what it may have left behind",
        "tied.ITNote#checksMore": "an integration test, which the build runs apart",
        "tied.OrderedTest#first": ordered,
        "tied.OrderedTest#second": ordered,
    });
    assert_eq!(result["stays"], stays);
    let removed = [
        "chained.StartTest#isRedundant",
        "tied.BellTest#leansOnTheRunner",
        "tied.HabitTest#b",
        "tied.TallyTest#isRedundant",
    ];
    assert_eq!(result["removed"], json!(removed));
    // By its lines and checks alone, the test with a mock would stand in for the one with a real mapper.
    let by_lines = project.json(&["reduce", "--keep", "lines,checked"]);
    assert_eq!(by_lines["stand_ins"]["tied.NoteTest#withARealMapper"], json!(["tied.NoteTest#withAMock"]));

    project.write("fast.txt", project.run(&["reduce", "--format", "surefire"]).stdout);
    let path = "junit/src/test/java/tied/TallyTest.java";
    project.write(path, project.read(path).replace("    @Test", "    @Test void isLater() {}\n    @Test"));
    fs::remove_dir_all(project.root().join("junit/target/surefire-reports")).unwrap();
    let filter = format!("-Dsurefire.includesFile={}", project.root().join("fast.txt").display());
    let tier = expect(0, Command::new("mvn").args(["-B", "test", &filter]).current_dir(project.root()));
    let report = project.read("junit/target/surefire-reports/TEST-tied.TallyTest.xml");
    assert!(report.contains("\"isLater\"") && !report.contains("\"isRedundant\""), "{report}");
    assert!(!tier.stdout.contains("Running tied.ITNote"), "{tier:#?}");
    assert!(["Tests run: 8,", "Tests run: 3,"].iter().all(|count| tier.stdout.contains(count)), "{tier:#?}");
}
