//! A tiny project to edit and commit, and short ways to say what `check` found in it.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{Run, Scratch};

pub const CART_PATH: &str = "src/main/java/shop/Cart.java";
pub const TEST_PATH: &str = "src/test/java/shop/CartTest.java";

pub const CART: &str = "package shop;

public class Cart {
    private int count;
    private int total;

    public void add(int price) {
        count += 1;
        total += price;
    }

    public int getCount() { return count; }

    public int getTotal() { return total; }
}
";

pub const CHECKS_BOTH: &str = "assertEquals(1, cart.getCount());\n        assertEquals(5, cart.getTotal());";
pub const CHECKS_COUNT: &str = "assertEquals(1, cart.getCount());";

/// A test class in which each test adds to a cart, and then runs the given code.
pub fn tests(class: &str, tests: &[(&str, &str)]) -> String {
    let method = |(name, end): &(&str, &str)| {
        format!(
            "\n    @Test\n    void {name}() {{\n        Cart cart = new Cart();\n        cart.add(5);\n        {end}\n    }}\n"
        )
    };
    let imports = "import static org.junit.jupiter.api.Assertions.*;\n\nimport org.junit.jupiter.api.Test;";
    format!("package shop;\n\n{imports}\n\nclass {class} {{{}}}\n", tests.iter().map(method).collect::<String>())
}

pub fn shop(cart_tests: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("pom.xml", "<project/>").write(CART_PATH, CART).write(TEST_PATH, tests("CartTest", cart_tests));
    scratch
}

pub fn committed(scratch: Scratch) -> Scratch {
    git(scratch.root(), &["init", "--initial-branch=main"]);
    commit(scratch.root());
    scratch
}

pub fn commit(folder: &Path) {
    git(folder, &["add", "--all"]);
    git(folder, &["commit", "--message=Change"]);
}

pub fn git(folder: &Path, arguments: &[&str]) -> Run {
    succeed(&mut git_command(folder, arguments))
}

pub fn git_command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    let settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgSign=false", "core.autocrlf=false"];
    command.args(settings.iter().flat_map(|setting| ["-c", setting])).args(arguments).current_dir(folder);
    command
}

pub fn succeed(command: &mut Command) -> Run {
    let run = Run::of(command);
    assert_eq!(run.status, 0, "{command:?}\n{}\n{}", run.stdout, run.stderr);
    run
}

/// PATH, with the executable under test first.
pub fn path_with_assertgap() -> std::ffi::OsString {
    let folder = Path::new(env!("CARGO_BIN_EXE_assertgap")).parent().unwrap().to_owned();
    std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap()))).unwrap()
}

pub fn edit(scratch: &Scratch, path: &str, old: &str, new: &str) {
    let text = scratch.read(path);
    assert!(text.contains(old), "{path} has no {old}");
    scratch.write(path, text.replace(old, new));
}

/// Each finding that fails `check`, as `rule method`, with the field's name if it has one.
pub fn findings(scratch: &Scratch, options: &[&str]) -> Vec<String> {
    of_level(scratch, options, "error")
}

pub fn warnings(scratch: &Scratch, options: &[&str]) -> Vec<String> {
    of_level(scratch, options, "warning")
}

fn of_level(scratch: &Scratch, options: &[&str], level: &str) -> Vec<String> {
    let last_word = |value: &Value| value.as_str().unwrap_or("").rsplit(['#', '.']).next().unwrap().to_owned();
    let describe = |finding: &Value| {
        let words = ["rule", "test", "field"].map(|key| last_word(&finding[key]));
        words.join(" ").trim_end().to_owned()
    };
    let report = scratch.json(&[&["check"], options].concat());
    let all = report["findings"].as_array().unwrap().iter();
    let mut found: Vec<_> = all.filter(|finding| finding["level"] == level).map(describe).collect();
    found.sort();
    found
}

#[track_caller]
pub fn assert_clean(scratch: &Scratch, options: &[&str]) {
    let run = scratch.run(&[&["check"], options].concat());
    assert!(run.status == 0 && run.stdout.contains(", nothing found"), "{}{}", run.stdout, run.stderr);
}

#[track_caller]
pub fn assert_refused(run: &Run, words: &[&str]) {
    assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{run:#?}");
    assert!(words.iter().all(|word| run.stderr.contains(word)), "{words:?} in {}", run.stderr);
}
