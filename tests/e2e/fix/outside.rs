//! Nothing of this day or this machine gets into a test, and the build touches nothing outside its copy.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use serde_json::Value;

use super::{ADD_TEST, git};
use crate::support::{Run, Scratch};
use crate::trace::{brisk, expect};

#[test]
fn no_date_secret_or_look_alike_is_asserted() {
    let project = Scratch::corpus("builds/outside");
    project.write("local.properties", "hunter2\n");
    // Maven 4's launcher passes its arguments through `eval` like this, which eats the `$` of a nested class.
    project.write("mvnw", "#!/bin/sh\nfor word; do words=\"$words \\\"$word\\\"\"; done; eval \"exec mvn $words\"");
    fs::set_permissions(project.root().join("mvnw"), fs::Permissions::from_mode(0o755)).unwrap();
    let temporary = Scratch::empty();
    // Made of words that the project has, so that only the proof can refuse them.
    let variables = [("SHOP_TOKEN", "memo-desk"), ("SHOP_PIN", "4711"), ("TZ", "Etc/GMT+12")];
    let run = |status, command: &[&str]| {
        let arguments = [command, &["--", "./mvnw", "test", "-Dshop.password=archive"]].concat();
        expect(status, brisk(&project, &arguments).envs(variables).env("TMPDIR", temporary.root())).stdout
    };
    run(0, &["trace"]);
    let report: Value = serde_json::from_str(&run(1, &["fix", "--dry-run", "--format", "json"])).unwrap();

    let list = |key: &str| report[key].as_array().unwrap().iter();
    let written: Vec<_> = list("fixes").map(|fix| fix["code"].as_array().unwrap().last().unwrap()).collect();
    let expected = [
        r#"assertEquals("lunch", memoCaptor.getValue().getText());"#,
        r#"assertEquals("Ada", memoCaptor.getValue().getReader());"#,
        "assertEquals(1, slot.visits);",
        r#"assertEquals("Willkommen", slot.banner);"#,
        "assertEquals(2, slot.visits);",
        "assertEquals(3, slot.visits);",
    ];
    assert_eq!(written, expected, "{report:#}");
    let left = list("unfixed").filter_map(|it| it["finding"]["member"].as_str()?.strip_prefix("shop.Slot."));
    let refused = "day month week year hour weekend token password filed user host header tail length pin";
    assert_eq!(left.collect::<BTreeSet<_>>(), refused.split(' ').collect(), "{report:#}");
}

/// The proof rewrites the JDK's own clock classes, which differ between releases.
#[test]
fn the_proof_runs_on_a_new_jdk() {
    let (project, jdk) = (Scratch::corpus("builds/small"), std::env::var("JAVA25_HOME").expect("source .ci/tools"));
    expect(0, brisk(&project, &["fix", "--strict", ADD_TEST]).env("JAVA_HOME", jdk));
    assert!(project.read(ADD_TEST).contains("assertEquals(1, counter.changes());"));
}

/// The project lies in `app`, and its build is a script that writes wherever it can.
#[test]
fn the_copy_is_private_and_leads_nowhere() {
    let (small, repository, temporary) = (Scratch::corpus("builds/small"), Scratch::empty(), Scratch::empty());
    for path in ["pom.xml", "src/main/java/shop/Counter.java", ADD_TEST] {
        repository.write(format!("app/{path}"), small.read(path));
    }
    repository.write("config/rules", "old").write("app/node_modules/tool/main", "old");
    std::os::unix::fs::symlink("../config", repository.root().join("app/linked")).unwrap();
    std::os::unix::fs::symlink("tool/main", repository.root().join("app/node_modules/run")).unwrap();
    let script = r#"set -e; { git describe --tags; cat ../config/rules; readlink node_modules/run
        ls -ld "$TMPDIR"/assertgap-* | cut -c -10 | sort -u; } > "$TMPDIR/seen"
        for file in ../config/rules linked/rules node_modules/run ../.git/description; do echo new > $file; done
        git tag built; touch "$TMPDIR/finished""#;
    repository.write("app/build.sh", script);
    git(&repository, &["init", "--quiet"]);
    git(&repository, &["add", "."]);
    git(&repository, &["-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=Start"]);
    git(&repository, &["tag", "v1"]);

    let run = Run::of(repository.command(&["fix", "app", "--", "sh", "build.sh"]).env("TMPDIR", temporary.root()));
    assert!(temporary.root().join("finished").exists(), "{run:#?}");
    assert_eq!(temporary.read("seen"), "v1\noldtool/main\ndrwx------\n");
    assert_eq!([git(&repository, &["status", "--short"]), git(&repository, &["tag"])], ["", "v1\n"]);
    assert_ne!(repository.read(".git/description"), "new\n");
}

/// `check --output` replaces a file as `fix` does. Only root may give a file away, so for others this shows less.
#[test]
fn a_replaced_file_keeps_its_owner_and_mode() {
    let project = Scratch::corpus("builds/small");
    let path = project.write("report", "").root().join("report");
    let _ = std::os::unix::fs::chown(&path, Some(4321), Some(8765));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let attributes = || fs::metadata(&path).map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
    let before = attributes();
    expect(1, &mut project.command(&["check", "--output", "report"]));
    assert!(project.read("report").contains("unchecked-state"));
    assert_eq!(attributes(), before);
}
