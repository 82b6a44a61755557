//! What a plugin says of its build takes the place of what the build files suggest.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::{Run, Scratch};

/// Its one test leaves `Lamp.switches` unchecked.
fn lamps() -> Scratch {
    let project = Scratch::empty();
    project.write("settings.gradle", "").write(".gitignore", "made/\n");
    project.write(
        "app/src/main/java/Lamp.java",
        "import org.springframework.web.bind.annotation.*;
        @RestController class Lamp {
            int switches;
            @PostMapping(\"/on\") boolean on() { switches++; return true; }
        }",
    );
    project.write(
        "app/src/test/java/LampTest.java",
        "class LampTest { @org.junit.jupiter.api.Test void on() { Lamp lamp = new Lamp(); assert lamp.on(); } }",
    );
    project
}

/// `@` stands for the project's root.
fn described(project: &Scratch, modules: &str, arguments: &[&str]) -> Run {
    let root = project.root().to_str().unwrap();
    project.write(
        ".build.xml",
        format!("<build><version>1</version><agent>a.jar</agent>{}</build>", modules.replace('@', root)),
    );
    Run::of(project.command(arguments).env("ASSERTGAP_BUILD", ".build.xml"))
}

fn module(name: &str, content: &str) -> String {
    format!("<module><id>:{name}</id><folder>@/{name}</folder><output>@/{name}/build</output>{content}</module>")
}

fn has_gap(project: &Scratch, modules: &str) -> bool {
    let run = described(project, modules, &["check", "--format", "line"]);
    assert!(run.stdout.contains("1 test,"), "{run:#?}");
    run.stdout.contains("Lamp.switches")
}

#[test]
fn its_dependencies_replace_those_in_the_script() {
    let project = lamps();
    project.write("journeys/src/test/resources/on.feature", "Scenario: the lamp goes on");
    let with = |content: &str| module("app", "") + &module("journeys", content);
    assert!(has_gap(&project, ""));
    assert!(!has_gap(&project, &with("<class-path><entry>:app</entry></class-path>")));
    project.write("journeys/build.gradle", "if (false) dependencies { testImplementation project(':app') }");
    assert!(has_gap(&project, &with("<class-path></class-path>")));
    assert!(!has_gap(&project, &with("")), "a class path that the build could not resolve");
}

#[test]
fn a_generated_test_gets_no_verdict_and_may_close_a_gap() {
    for folder in ["app/build/contracts", "app/made"] {
        let project = lamps();
        let test = "class ContractTest { @org.junit.jupiter.api.Test void a() { new Lamp().on(); } }";
        project.write(format!("{folder}/ContractTest.java"), test);
        assert!(has_gap(&project, &module("app", "")));
        assert!(!has_gap(&project, &module("app", &format!("<tests>@/{folder}</tests>"))), "{folder}");
    }
}

#[test]
fn a_run_is_left_out_when_its_code_was_edited_after_it_began() {
    let project = lamps();
    let app = module("app", "<run><folder>@/app/build/run</folder><reports>@/app/build</reports></run>");
    let (modules, run) = (app + &module("desk", ""), project.root().join("app/build/run"));
    let plugin = |question| described(&project, &modules, &["plugin", question, run.to_str().unwrap()]);
    let backdate = |path: &str, seconds| {
        let file = File::options().write(true).open(project.root().join(path)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(seconds)).unwrap();
    };
    ["app/src/main/java/Lamp.java", "app/src/test/java/LampTest.java"].into_iter().for_each(|path| backdate(path, 60));
    for (edited, matters) in [("desk/src/main/java/Desk.java", false), ("app/src/main/java/Bulb.java", true)] {
        assert!(plugin("attach").stdout.starts_with("-javaagent:a.jar="));
        backdate("app/build/run/sources", 30);
        project.write(edited, "");
        let run = plugin("collect");
        assert_eq!((run.status, run.stderr.contains("was edited during the build")), (0, matters), "{run:#?}");
    }
}

#[test]
fn one_of_another_release_is_refused() {
    let project = lamps();
    project.write(".build.xml", "<build><version>2</version></build>");
    let run = Run::of(project.command(&["check"]).env("ASSERTGAP_BUILD", ".build.xml"));
    assert!(run.status == 2 && run.stderr.contains("of the same release"), "{run:#?}");
}
