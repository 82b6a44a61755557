//! What a second run repeats, and what a review shows.

use std::fs;

use super::{Proved, SIGN, SIGN_TEST, end_of, prove};
use crate::adopt::shop::{committed, git};
use crate::support::Scratch;
use crate::trace::{assert_refused, brisk, expect};

const COUNTER: &str = "src/main/java/shop/Counter.java";
const RESET_TEST: &str = "src/test/java/shop/ResetTest.java";
const PROOF: &str = ".assertgap/proof/faults.proof";

fn edit(project: &Scratch, path: &str, old: &str, new: &str) {
    project.write(path, project.read(path).replace(old, new));
}

fn survivors(proved: &Proved) -> Vec<String> {
    let survivors = proved.faults().iter().filter(|fault| fault["status"] == "survived");
    survivors.map(|fault| format!("{} {}", fault["line"], end_of(fault))).collect()
}

#[test]
fn shards_merge_and_only_what_an_edit_could_change_is_tried_again() {
    let project = Scratch::corpus("builds/small");
    let shards = ["1/2", "2/2"].map(|shard| prove(&project, &["--shard", shard]));
    assert_eq!(shards.each_ref().map(Proved::has_built), [true, false]);
    let whole = prove(&project, &["--fail-under", "50"]);
    assert_eq!((whole.faults().len(), shards[0].tried() + shards[1].tried(), whole.tried()), (7, 7, 0));
    assert_eq!((whole.run.status, prove(&project, &["--fail-under", "60"]).run.status), (0, 1));

    let alone = prove(&Scratch::corpus("builds/small"), &["--jobs", "1"]);
    assert_eq!(alone.report, whole.report);

    // The three faults that AddTest kills, and the one that no test runs, do not rest on ResetTest.
    edit(&project, RESET_TEST, "assertEquals(0, counter.count());", "");
    let again = prove(&project, &[]);
    assert_eq!(survivors(&again), ["9 skip assertion", "9 arithmetic assertion", "13 skip assertion"]);
    assert_eq!(again.tried(), 3);

    let stored = fs::read(project.root().join(PROOF)).unwrap();
    project.write(PROOF, &stored[..stored.len() / 2]);
    assert_refused(&project.run(&["prove"]), "is truncated or damaged");
    project.write(PROOF, "assertgap proof 2\n");
    assert_refused(&project.run(&["prove"]), "newer than this release reads");
    assert_refused(&project.run(&["prove", "--shard", "3/2"]), "K from 1 to N");
}

#[test]
fn a_review_has_the_edited_lines_and_what_a_lost_assertion_killed() {
    let project = committed(Scratch::corpus("builds/small"));
    edit(&project, COUNTER, "changes++;", "changes += 1;");
    git(project.root(), &["add", "."]);
    edit(&project, RESET_TEST, "assertEquals(0, counter.count());", "");

    let staged = prove(&project, &["--staged"]);
    assert_eq!(survivors(&staged), ["9 skip assertion", "9 arithmetic assertion"]);
    assert_eq!(staged.faults().len(), 2);
    assert!(survivors(&prove(&project, &["--diff", "HEAD"])).contains(&"13 skip assertion".to_owned()));
}

#[test]
fn an_edit_retraces_only_the_classes_that_it_affects() {
    let project = Scratch::corpus("builds/small");
    let sign = "src/main/java/shop/Sign.java";
    project.write(sign, SIGN).write("src/test/java/shop/SignTest.java", SIGN_TEST);
    prove(&project, &[]);
    let prove_anew = || {
        fs::remove_dir_all(project.root().join("target/surefire-reports")).unwrap();
        let proved = prove(&project, &[]);
        let has_run =
            |class: &&str| project.root().join(format!("target/surefire-reports/shop.{class}Test.txt")).exists();
        (proved, ["Add", "Reset", "Sign", "New"].into_iter().filter(has_run).collect::<Vec<_>>())
    };

    edit(&project, sign, "int width", "\n\nint width");
    project.write("src/test/java/shop/NewTest.java", SIGN_TEST.replace("SignTest", "NewTest"));
    fs::remove_file(project.root().join(RESET_TEST)).unwrap();
    let (renewed, ran) = prove_anew();
    assert_eq!((ran, end_of(renewed.fault("skip", "count = 0"))), (vec!["Sign", "New"], "skip not-run".to_owned()));
    let coverage = project.json(&["coverage"]);
    expect(0, &mut brisk(&project, &["trace"]));
    assert_eq!(coverage, project.json(&["coverage"]));

    // It may fail for want of a class that was spared.
    edit(&project, sign, "letters * 2", "letters * 3");
    assert_eq!(prove_anew().1, ["Add", "Sign", "New"]);
    edit(&project, sign, "letters * 3", "letters * 2");
    project.write("src/test/resources/any.txt", "Any test may read this.");
    assert_eq!(prove_anew().1, ["Add", "Sign", "New"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_verdicts_so_far() {
    let project = Scratch::corpus("builds/small");
    let wait = r#"java.io.File sign = new java.io.File("waiting");
        try { if (counter.count() == 1 && sign.createNewFile()) Thread.sleep(60_000); } catch (Exception stopped) {}
        assertEquals(0,"#;
    edit(&project, RESET_TEST, "assertEquals(0,", wait);
    let child = brisk(&project, &["prove", "--jobs", "1"]).stderr(std::process::Stdio::piped()).spawn().unwrap();
    let output = crate::trace::interrupt(child, &project.root().join("waiting"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("the next run goes on from here"), "{output:?}");

    // The four faults of `add` were done.
    let rest = prove(&project, &[]);
    assert_eq!((rest.has_built(), rest.tried(), rest.faults().len()), (false, 3, 7));
}

#[test]
fn a_class_that_the_pom_leaves_out_stays_out_of_a_renewed_trace() {
    let project = Scratch::corpus("builds/small");
    let sign = "src/main/java/shop/Sign.java";
    project.write(sign, SIGN).write("src/test/java/shop/SignTest.java", SIGN_TEST).write("slow", "**/SignTest.java");
    edit(&project, "pom.xml", "<properties>", "<properties><surefire.excludesFile>slow</surefire.excludesFile>");
    prove(&project, &[sign]);
    edit(&project, sign, "letters * 2", "2 * letters");
    assert_eq!(end_of(prove(&project, &[sign]).fault("arithmetic", "2 * letters")), "arithmetic not-run");
}
