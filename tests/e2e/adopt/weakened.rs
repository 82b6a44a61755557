//! `weakened-test`: the edits that take something from a test, and those that only look so.

use super::shop::*;
use crate::support::Scratch;

const IMPORTS: &str = "package shop; import java.util.*; import org.junit.jupiter.api.*; \
    import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*; \
    import static org.assertj.core.api.Assertions.*; import static org.junit.jupiter.api.Assertions.*; \
    import static org.junit.jupiter.api.Assumptions.*; \
    import static org.mockito.Mockito.*; \
    import org.hamcrest.MatcherAssert; import static org.hamcrest.Matchers.*; \
    import org.springframework.test.web.servlet.MockMvc; \
    import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.*;";

const TILL_PATH: &str = "src/main/java/shop/Till.java";
const TILL: &str = "package shop; import java.util.*;
public class Till {
    public int total() { return 6; }
    public int points() { return 7; }
    public double rate() { return 0.5; }
    public String name() { return \"front\"; }
    public List<String> lines() { return List.of(\"a\", \"b\"); }
    public Optional<String> clerk() { return Optional.of(\"a\"); }
    public void open(String key) { if (key == null) throw new Jammed(\"no key given\"); }
    public static class Fault extends RuntimeException {}
    public static class Jammed extends Fault { Jammed(String why) {} }
}";

/// The old body, the new body, and a part of the finding's message.
const WEAKER: &[[&str; 3]] = &[
    ["expectTotal(6); expectTotal(7);", "try { expectTotal(6); expectTotal(7); } catch (Exception e) {}", "passed by"],
    [
        "assertThat(till).usingRecursiveComparison().isEqualTo(new Till());",
        "assertThat(till).usingRecursiveComparison().ignoringFields(\"sum\").isEqualTo(new Till());",
        "now ignores",
    ],
    [
        "assertEquals(6, till.total()); assertEquals(7, till.points());",
        "assertEquals(6, till.total());",
        "no longer checks `assertEquals(7, till.points())`",
    ],
    [
        "assertEquals(6, till.total()); till.open(\"k\"); assertEquals(6, till.total());",
        "assertEquals(6, till.total()); till.open(\"k\");",
        "no longer checks",
    ],
    [
        "assertThat(till.lines()).hasSize(2).contains(\"b\");",
        "assertThat(till.lines()).hasSize(2);",
        "no longer checks",
    ],
    ["assertTrue(till.total() == 6 && till.points() == 7);", "assertTrue(till.total() == 6);", "no longer checks"],
    ["verify(mock).open(\"k\"); assertNull(till.name());", "assertNull(till.name());", "no longer checks `verify"],
    ["expectTotal(6); expectTotal(7);", "expectTotal(6);", "no longer checks `expectTotal(7)`"],
    [
        "try { till.open(null); fail(); } catch (Till.Jammed e) {}",
        "try { till.open(null); } catch (Till.Jammed e) {}",
        "`fail()`",
    ],
    [
        "assertThrows(Till.Jammed.class, () -> till.open(null));",
        "assertDoesNotThrow(() -> till.total());",
        "no longer checks",
    ],
    ["assertEquals(\"front\", till.name());", "assertNotNull(till.name());", "anything but null"],
    ["assertEquals(\"front\", till.name(), \"why\");", "assertThat(till.name()).contains(\"front\");", "more values"],
    ["assertEquals(6, till.total());", "assertTrue(till.total() > 0);", "more values"],
    ["assertEquals(6, till.total());", "assertTrue(till.total() == 6 || till.total() == 5);", "more values"],
    ["assertEquals(6, till.total());", "assertNotNull(till);", "anything but null"],
    ["assertEquals(6, till.total());", "assertTrue(true);", "no longer checks"],
    ["assertEquals(List.of(\"a\", \"b\"), till.lines());", "assertEquals(2, till.lines().size());", "only at the size"],
    ["assertEquals(2, till.lines().size());", "assertFalse(till.lines().isEmpty());", "more values"],
    ["assertEquals(2, till.lines().size());", "assertThat(till.lines()).hasSizeGreaterThan(1);", "more values"],
    [
        "assertThat(till.lines()).containsExactly(\"a\", \"b\");",
        "assertThat(till.lines()).containsExactlyInAnyOrder(\"a\", \"b\");",
        "any order",
    ],
    [
        "MatcherAssert.assertThat(till.total(), is(6));",
        "MatcherAssert.assertThat(till.total(), is(greaterThan(1)));",
        "more values",
    ],
    [
        "assertEquals(0.5, till.rate(), 0.001);",
        "assertEquals(0.5, till.rate(), 0.1);",
        "an error of 0.1, up from 0.001",
    ],
    [
        "assertThat(till.rate()).isCloseTo(0.5, within(FINE));",
        "assertThat(till.rate()).isCloseTo(0.5, within(0.25));",
        "an error of 0.25",
    ],
    ["verify(mock).open(\"k\");", "verify(mock).open(anyString());", "argument 1"],
    ["verify(mock, times(2)).open(\"k\");", "verify(mock, atLeastOnce()).open(\"k\");", "numbers of calls"],
    [
        "when(map.get(\"k\")).thenReturn(1); expectTotal(1);",
        "when(map.get(Mockito.any())).thenReturn(1); expectTotal(1);",
        "argument 1",
    ],
    [
        "assertThrows(Till.Jammed.class, () -> till.open(null));",
        "assertThrows(Exception.class, () -> till.open(null));",
        "any `Exception`",
    ],
    [
        "assertThrows(Till.Jammed.class, () -> till.open(null));",
        "assertThatThrownBy(() -> till.open(null)).isInstanceOf(Till.Fault.class);",
        "any `Till.Fault`",
    ],
    [
        "assertThatThrownBy(() -> till.open(null)).hasMessage(\"no key\");",
        "assertThatThrownBy(() -> till.open(null)).hasMessageContaining(\"key\");",
        "more values",
    ],
    [
        "web.perform(null).andExpect(status().isOk()).andExpect(jsonPath(\"$.sum\").value(6));",
        "web.perform(null).andExpect(status().isOk()).andExpect(jsonPath(\"$.sum\").exists());",
        "anything but null",
    ],
    [
        "web.perform(null).andExpect(status().isCreated());",
        "web.perform(null).andExpect(status().is2xxSuccessful());",
        "more values",
    ],
    [
        "assertEquals(\"front\", till.name());",
        "if (till.name() != null) assertEquals(\"front\", till.name());",
        "passed by",
    ],
    ["assertEquals(6, till.total());", "assumeTrue(false); assertEquals(6, till.total());", "no longer runs"],
];

const AS_STRONG: &[[&str; 2]] = &[
    ["assertEquals(6, till.total());", "assertEquals(5, till.total(), \"why\");"],
    ["assertEquals(6, till.total());", "int sum = till.total(); assertThat(sum).as(\"sum\").isEqualTo(6);"],
    ["assertEquals(6, till.total());", "expectTotal(6);"],
    ["assertTrue(till.total() > 0);", "assertThat(till.total()).isPositive();"],
    ["assertTrue(till.lines().size() > 1);", "assertThat(till.lines()).hasSizeGreaterThan(1);"],
    ["assertTrue(till.name().contains(\"r\"));", "assertThat(till.name()).contains(\"r\");"],
    ["assertThat(till.lines().contains(\"a\")).isTrue();", "assertThat(till.lines()).contains(\"a\");"],
    ["assertThat(till.clerk().isPresent()).isTrue();", "assertThat(till.clerk()).isPresent();"],
    ["assertNull(till.name());", "assertNotNull(till.name());"],
    ["assertEquals(Optional.of(\"a\"), till.clerk());", "assertThat(till.clerk()).contains(\"a\");"],
    [
        "assertTrue(till.clerk().isPresent()); assertEquals(\"a\", till.clerk().get());",
        "assertThat(till.clerk()).contains(\"a\");",
    ],
    [
        "assertEquals(2, till.lines().size()); assertEquals(\"a\", till.lines().get(0));",
        "assertThat(till.lines()).containsExactly(\"a\", \"b\");",
    ],
    [
        "assertEquals(6, till.total()); assertEquals(7, till.points());",
        "assertThat(till).extracting(Till::total, Till::points).containsExactly(6, 7);",
    ],
    ["assertNotNull(till.name()); assertEquals(5, till.name().length());", "assertEquals(5, till.name().length());"],
    ["assertEquals(0.5, till.rate());", "assertEquals(0.5, till.rate(), FINE);"],
    ["assertEquals(0.5, till.rate(), 0.1);", "assertThat(till.rate()).isCloseTo(0.5, within(0.01));"],
    ["verify(mock, never()).open(\"k\");", "verify(mock, never()).open(anyString());"],
    ["verify(mock, times(1)).open(eq(\"k\"));", "verify(mock).open(\"k\");"],
    ["verify(mock, never()).open(\"k\"); verify(mock, never()).total();", "verifyNoInteractions(mock);"],
    ["when(map.get(\"k\")).thenReturn(1); expectTotal(1);", "expectTotal(1);"],
    [
        "try { till.open(null); fail(); } catch (Till.Jammed e) {}",
        "assertThrows(Till.Jammed.class, () -> till.open(null));",
    ],
    ["try { till.open(\"k\"); } catch (Exception e) { fail(); } expectTotal(6);", "till.open(\"k\"); expectTotal(6);"],
    ["assertTrue(true); expectTotal(6);", "expectTotal(6);"],
    [
        "assertEquals(6, till.total()); assertEquals(7, till.points());",
        "assertAll(() -> assertEquals(6, till.total()), () -> assertEquals(7, till.points()));",
    ],
];

fn class(members: &str) -> String {
    format!(
        "{IMPORTS} import org.mockito.Mockito;\nclass TillTest {{\n static final double FINE = 1e-9; Till till = new Till(), mock = mock(Till.class);\n \
        Map<String, Integer> map = mock(Map.class); MockMvc web;\n \
        void expectTotal(int total) {{ assertEquals(total, till.total()); }}\n{members}\n}}\n"
    )
}

fn till_with(members: &str) -> Scratch {
    let scratch = Scratch::empty();
    scratch
        .write("pom.xml", "<project/>")
        .write(TILL_PATH, TILL)
        .write("src/test/java/shop/TillTest.java", class(members));
    committed(scratch)
}

/// The messages of the findings, once the test class has these members.
fn after(scratch: &Scratch, members: &str) -> Vec<String> {
    scratch.write("src/test/java/shop/TillTest.java", class(members));
    messages(scratch)
}

fn messages(scratch: &Scratch) -> Vec<String> {
    let report = scratch.json(&["check", "--diff", "main"]);
    assert_eq!(report["skipped"], serde_json::json!([]));
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == "weakened-test");
    findings.map(|finding| finding["message"].as_str().unwrap().to_owned()).collect()
}

/// One case at a time, since a claim that another case gains would count as moved.
fn results(cases: &[[&str; 2]]) -> Vec<Vec<String>> {
    let members = |edited: Option<usize>| {
        let test = |(index, case): (usize, &[&str; 2])| {
            format!("@Test void case{index}() throws Exception {{ {} }}\n", case[usize::from(edited == Some(index))])
        };
        cases.iter().enumerate().map(test).collect::<String>()
    };
    let scratch = till_with(&members(None));
    (0..cases.len()).map(|index| after(&scratch, &members(Some(index)))).collect()
}

#[test]
fn each_way_to_check_less_is_named() {
    let found = results(&WEAKER.iter().map(|&[old, new, _]| [old, new]).collect::<Vec<_>>());
    let is_named = |messages: &[String], words: &str| matches!(messages, [message] if message.contains(words));
    let missed: Vec<_> = WEAKER.iter().zip(found).filter(|(case, messages)| !is_named(messages, case[2])).collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn a_rewrite_that_checks_as_much_is_left_alone() {
    let alarms: Vec<_> =
        AS_STRONG.iter().zip(results(AS_STRONG)).filter(|(_, messages)| !messages.is_empty()).collect();
    assert!(alarms.is_empty(), "{alarms:#?}");
}

const BOTH: &str = "@Test void sums() { assertEquals(6, till.total()); assertEquals(7, till.points()); }";
const TOTAL: &str = "@Test void sums() { assertEquals(6, till.total()); }";

#[test]
fn switching_a_test_off_is_named_however_it_is_done() {
    let scratch = till_with(BOTH);
    assert_eq!(after(&scratch, &format!("@Disabled {BOTH}")), ["`sums` no longer runs"]);
    assert_eq!(after(&scratch, &BOTH.replace("@Test", "")), ["`sums` no longer runs"]);
    assert_eq!(after(&scratch, ""), ["this change deletes `sums`, and keeps the code under test"]);
    scratch.write("src/test/java/shop/TillTest.java", class(BOTH).replace("class Till", "@Disabled class Till"));
    assert_eq!(messages(&scratch), ["`TillTest` no longer runs"]);
    std::fs::remove_file(scratch.root().join("src/test/java/shop/TillTest.java")).unwrap();
    assert_eq!(messages(&scratch).len(), 1);
    for format in ["terminal", "sarif", "github", "gitlab", "sonar", "markdown", "html"] {
        let run = scratch.run(&["check", "--diff", "main", "--format", format]);
        assert!(run.status == 0 && run.stdout.contains("this change deletes"), "{run:#?}");
    }
}

#[test]
fn a_helper_a_constant_or_a_row_can_be_weakened_too() {
    let members = "@ParameterizedTest @ValueSource(ints = {1, 2}) void rates(int n) { assertEquals(n, till.rate(), FINE); expectTotal(n); }";
    let (scratch, path) = (till_with(members), "src/test/java/shop/TillTest.java");
    assert_eq!(after(&scratch, &members.replace("{1, 2}", "{1}")), ["`rates` no longer runs with `2`"]);
    assert_eq!(after(&scratch, &members.replace("{1, 2}", "{1, 3}")), [""; 0]);
    edit(&scratch, path, "1e-9", "0.5");
    edit(&scratch, path, "assertEquals(total, till.total());", "");
    assert_eq!(messages(&scratch).len(), 2);
}

#[test]
fn an_assertion_may_move_or_go_with_its_code() {
    let scratch = till_with(BOTH);
    let points = "@Test void scores() { Till other = new Till(); assertEquals(7, other.points()); }";
    assert_eq!(after(&scratch, &format!("{TOTAL} {points}")), [""; 0]);
    assert_eq!(after(&scratch, &BOTH.replace("sums", "adds")), [""; 0]);
    assert_eq!(after(&scratch, &TOTAL.replace("sums", "adds")).len(), 1, "a new name hides nothing");
    let rewritten =
        "@Test void names() { assertEquals(\"front\", till.name()); assertEquals(0.5, till.rate(), FINE); }";
    assert_eq!(after(&scratch, rewritten), [""; 0]);
    edit(&scratch, TILL_PATH, "return 7;", "return 8;");
    assert_eq!(after(&scratch, TOTAL).len(), 1, "nor does an edit of the code");
    edit(&scratch, TILL_PATH, "public int points() { return 8; }", "");
    assert_eq!(after(&scratch, TOTAL), [""; 0]);
}

#[test]
fn an_assertion_may_go_with_an_object_that_the_code_no_longer_takes() {
    let scratch = till_with(&TOTAL.replace("{ ", "{ var key = new StringBuilder(); assertTrue(key.isEmpty()); "));
    assert_eq!(after(&scratch, TOTAL).len(), 1);
    edit(&scratch, TILL_PATH, "open(String key) { if (key == null)", "open() {");
    assert_eq!(after(&scratch, TOTAL), [""; 0]);
}

#[test]
fn a_file_that_no_longer_parses_has_lost_nothing() {
    let scratch = till_with(BOTH);
    edit(&scratch, "src/test/java/shop/TillTest.java", "assertEquals(7, ", "assertEquals(7 7, ");
    assert!(!warnings(&scratch, &["--diff", "main"]).iter().any(|found| found.starts_with("weakened-test")));
    scratch.write("src/test/java/shop/TillTest.java", b"\xff\xfe");
    assert_eq!(warnings(&scratch, &["--diff", "main"]), [""; 0]);
}

#[test]
fn it_is_a_warning_unless_it_opens_a_gap_or_the_settings_say_otherwise() {
    let scratch = committed(shop(&[("adds", CHECKS_BOTH), ("totals", CHECKS_BOTH)]));
    let (status, options) = (|| scratch.run(&["check", "--diff", "main"]).status, ["--diff", "main"]);
    scratch.write(TEST_PATH, tests("CartTest", &[("adds", CHECKS_COUNT), ("totals", CHECKS_BOTH)]));
    assert_eq!(warnings(&scratch, &options), ["unchecked-state adds total", "weakened-test adds"]);
    assert_eq!(status(), 0);
    scratch.write("assertgap.toml", "[rules]\nweakened-test = 'error'");
    assert_eq!((findings(&scratch, &options), status()), (vec!["weakened-test adds".to_owned()], 1));
    edit(&scratch, TEST_PATH, "void adds() {", "void adds() { // assertgap:ignore weakened-test");
    assert_eq!(status(), 0);
    scratch.write("assertgap.toml", "");
    scratch.write(TEST_PATH, tests("CartTest", &[("adds", CHECKS_COUNT), ("totals", CHECKS_COUNT)]));
    assert_eq!(
        findings(&scratch, &options),
        ["unchecked-state adds total", "weakened-test adds", "weakened-test totals"]
    );
}
