//! The cache changes no result, whatever it holds.

use std::collections::BTreeSet;
use std::fs;

use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::shop::*;
use crate::support::Scratch;

/// Each `«…»` is there or not. Most open or close a gap of a test whose own file stays as it is.
const FILES: [(&str, &str); 15] = [
    ("main/Cart", "class Cart { int count, total, tax; void add(int price) { count += 1; total += price; «tax += 2;» } }"),
    ("main/Till", "class Till { int sum; void ring(long amount) {} «void ring(int amount) { sum += amount; }» }"),
    ("main/Lamp", "class Lamp { boolean on; void press() { if (Mode.live) on = true; } }"),
    ("main/Mode", "class Mode { static boolean live = «!»false; }"),
    ("main/Door", "class Door { int swings; void open() { swings += 1; } }"),
    ("main/Gate", "class Gate «extends Door» { }"),
    ("main/Clerk", "class Clerk { static void work() { «new Safe().lock();» } }"),
    ("main/Safe", "class Safe { int turns; void lock() { turns += 1; } }"),
    ("main/Stack", "«class Stack { int size; void push(int item) { size += 1; } }»"),
    ("test/Checks", "class Checks { static void of(Cart cart) { «assertEquals(5, cart.total);» assertEquals(1, cart.count); } }"),
    ("test/CartTest", "class CartTest { @Test void adds() { Cart cart = new Cart(); cart.add(5); Checks.of(cart); } }"),
    ("test/TaxTest", "«class TaxTest { @Test void taxes() { Cart cart = new Cart(); cart.add(1); assertTrue(cart.tax < 9); } }»"),
    (
        "test/ShopTest",
        "class ShopTest {
            @Test void rings() { Till till = new Till(); till.ring(3); assertNotNull(till.toString()); }
            @Test void lights() { Lamp lamp = new Lamp(); lamp.press(); assertTrue(new Till().sum == 0); }
            @Test void locks() { Safe safe = new Safe(); safe.lock(); assertTrue(new Till().sum == 0); }
            @Test void opens() { Door door = new Door(); door.open(); assertTrue(new Till().sum == 0); }
        }",
    ),
    ("test/StackTest", "class StackTest { @Test void pushes() { Stack stack = new Stack(); stack.push(1); assertEquals(0, new Till().sum); } }"),
    (
        "test/ThreadTest",
        "class ThreadTest {
            @Test void works() { new Thread(() -> Clerk.work()).start(); }
            @Test void swings() { Object gate = new Gate(); if (gate instanceof Door door) { door.open(); assertEquals(1, door.swings); } }
        }",
    ),
];

fn lay_out(scratch: &Scratch, switches: u32) {
    let mut next = 0;
    for (name, template) in FILES {
        let is_kept = |&(index, _): &(usize, &str)| index % 2 == 0 || switches >> (next + index / 2) & 1 == 1;
        let code: String = template.split(['«', '»']).enumerate().filter(is_kept).map(|(_, part)| part).collect();
        next += template.matches('«').count();
        let path = format!("src/{}.java", name.replace('/', "/java/"));
        let framework = "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;";
        let imports = if name.starts_with("test") { framework } else { "" };
        scratch.write(&path, format!("import java.util.*; {imports}\n{}", code.replace("; ", ";\n")));
        if code.is_empty() {
            fs::remove_file(scratch.root().join(path)).unwrap();
        }
    }
}

fn unchecked_fields(report: &Value) -> BTreeSet<String> {
    let findings = report["findings"].as_array().unwrap().iter();
    let gaps = findings.filter(|finding| finding["rule"] == "unchecked-state" && finding["level"] == "error");
    gaps.map(|finding| finding["field"].to_string()).collect()
}

fn without_the_cache(scratch: &Scratch, options: &[&str]) -> Value {
    let [cache, aside] = ["cache", "aside"].map(|name| scratch.root().join(".assertgap").join(name));
    fs::rename(&cache, &aside).unwrap();
    let report = scratch.json(options);
    fs::remove_dir_all(&cache).unwrap();
    fs::rename(&aside, &cache).unwrap();
    report
}

#[test]
fn any_run_of_edits_gives_the_results_of_a_cold_run() {
    let (scratch, mut random) = (Scratch::empty(), rand_chacha::ChaCha8Rng::seed_from_u64(1));
    let count: usize = FILES.iter().map(|(_, template)| template.matches('«').count()).sum();
    let (mut switches, mut opened) = (0, BTreeSet::new());
    lay_out(scratch.write("pom.xml", "<project/>"), switches);
    let scratch = committed(scratch);
    let mut old_gaps = unchecked_fields(&scratch.json(&["check"]));
    for step in 0..40 {
        switches ^= 1 << if step < 2 * count { step % count } else { random.random_range(0..count) };
        lay_out(&scratch, switches);
        let (review, whole) = (scratch.json(&["check", "--diff", "main"]), without_the_cache(&scratch, &["check"]));
        assert_eq!(review, without_the_cache(&scratch, &["check", "--diff", "main"]), "step {step}");
        let gaps = unchecked_fields(&whole);
        let reported = unchecked_fields(&review);
        assert!((&gaps - &old_gaps).is_subset(&reported) && reported.is_subset(&gaps), "step {step}: {review:#}");
        if step % 3 == 0 {
            assert_eq!(scratch.json(&["check"]), whole, "step {step}");
        }
        opened.extend(&gaps - &old_gaps);
        old_gaps = gaps;
        commit(scratch.root());
    }
    let expected = ["Cart.tax", "Cart.total", "Door.swings", "Lamp.on", "Safe.turns", "Stack.size", "Till.sum"];
    assert_eq!(opened.iter().map(|field| field.trim_matches('"')).collect::<Vec<_>>(), expected);
}

#[test]
fn a_damaged_cache_is_replaced() {
    let scratch = committed(shop(&[("adds", CHECKS_BOTH)]));
    scratch.write(TEST_PATH, tests("CartTest", &[("adds", CHECKS_COUNT)]));
    let expected = scratch.json(&["check", "--diff", "main"]);
    assert_eq!(unchecked_fields(&expected).len(), 1);
    let damages: [fn(&mut Vec<u8>); 3] = [Vec::clear, |bytes| bytes.truncate(99), |bytes| bytes[40] ^= 1];
    for (name, damage) in ["units", "footprints"].into_iter().flat_map(|name| damages.map(|damage| (name, damage))) {
        let file = scratch.root().join(".assertgap/cache").join(name);
        let mut bytes = fs::read(&file).unwrap();
        damage(&mut bytes);
        fs::write(&file, &bytes).unwrap();
        assert_eq!(scratch.json(&["check", "--diff", "main"]), expected);
        assert_ne!(fs::read(&file).unwrap(), bytes);
    }
    assert_eq!(git(scratch.root(), &["status", "--porcelain"]).stdout.trim(), format!("M {TEST_PATH}"));
}

#[cfg(unix)]
#[test]
fn the_cache_is_never_written_through_a_link() {
    let (scratch, elsewhere) = (shop(&[("adds", CHECKS_COUNT)]), Scratch::empty());
    fs::create_dir_all(scratch.root().join(".assertgap/cache")).unwrap();
    let notes = elsewhere.write("notes", "mine").root().join("notes");
    std::os::unix::fs::symlink(notes, scratch.root().join(".assertgap/cache/units")).unwrap();
    assert_eq!(findings(&scratch, &[]), ["unchecked-state adds total"]);
    assert_eq!(elsewhere.read("notes"), "mine");
}
