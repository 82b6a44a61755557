//! A syntax error inside a method costs only the tests that reach that method.

use crate::support::Scratch;

const LAMP: &str = "class Lamp {
    boolean on; int level;
    void press() { on = true; }
    void dim() { level = -1; }
    void flicker() { BODY }
}
class Fuse { int blown; void blow() { blown += 1; } }";

const TESTS: &str = "import static org.junit.Assert.*;
public class LampTest {
    @org.junit.Test public void blows() { Fuse fuse = new Fuse(); fuse.blow(); assertFalse(new Lamp().on); }
    @org.junit.Test public void dims() { Lamp lamp = new Lamp(); lamp.dim(); assertFalse(lamp.on); }
    @org.junit.Test public void flickers() { Lamp lamp = new Lamp(); lamp.flicker(); assertFalse(lamp.on); }
    @org.junit.Test public void presses() { Lamp lamp = new Lamp(); lamp.press(); END }
}";

fn verdicts(body: &str, end: &str) -> (Vec<String>, serde_json::Value) {
    let scratch = Scratch::empty();
    scratch.write("pom.xml", "<project/>").write("src/main/java/Lamp.java", LAMP.replace("BODY", body));
    let report = scratch.write("src/test/java/LampTest.java", TESTS.replace("END", end)).json(&["check"]);
    let tests = report["tests"].as_array().unwrap().iter();
    (tests.map(|test| test["verdict"].as_str().unwrap().to_owned()).collect(), report)
}

#[test]
fn the_other_methods_of_the_file_are_still_followed() {
    let (verdicts, report) = verdicts("new Fuse().blow(; on = ", "assertTrue(lamp.on);");
    assert_eq!(verdicts, ["inadequate", "inadequate", "unknown", "adequate"]);
    assert!(report["skipped"][0]["reason"].as_str().unwrap().starts_with("syntax error on line 5"), "{report:#}");
    assert_eq!(report["findings"], serde_json::json!([]), "the broken method may check the fuse");
}

#[test]
fn a_broken_test_is_unknown_and_lacks_no_assertion() {
    let (verdicts, report) = verdicts("", "assertTrue(lamp.on;");
    assert_eq!(verdicts, ["inadequate", "inadequate", "adequate", "unknown"]);
    assert_eq!(report["findings"], serde_json::json!([]));
}

#[test]
fn a_brace_too_many_costs_the_whole_file() {
    assert_eq!(verdicts("if (on) {", "assertTrue(lamp.on);").0, ["unknown"; 4]);
}
