//! A change is reviewed from some of the test classes, and the result must be that of the whole.

use super::shop::*;

#[test]
fn a_distant_test_closes_a_gap_however_it_reaches_the_class() {
    let checks = "cart.add(5); org.junit.Assert.assertEquals(5, cart.getTotal());";
    let distant = |imports: &str, start: &str| {
        format!(
            "package far; {imports} public class FarTest {{ @org.junit.Test public void totals() {{ {start} {checks} }} }}"
        )
    };
    let factory = "package mid; public class Carts { public static shop.Cart empty() { return new shop.Cart(); } }";
    for (path, text) in [
        ("FarTest.java", distant("import shop.*;", "Cart cart = new Cart();")),
        ("FarTest.java", distant("", "var cart = new shop\n.Cart();")),
        ("FarTest.java", distant("import static mid.Carts.empty;", "var cart = empty();")),
        ("FarTest.kt", "import shop.Cart\nclass FarTest { @Test fun totals() { Cart().add(5) } }".to_owned()),
    ] {
        let scratch = shop(&[("adds", CHECKS_BOTH)]);
        scratch
            .write("mid/src/main/java/mid/Carts.java", factory)
            .write(format!("far/src/test/java/far/{path}"), &text);
        let scratch = committed(scratch);
        scratch.write(TEST_PATH, tests("CartTest", &[("adds", CHECKS_COUNT)]));
        assert_eq!(findings(&scratch, &["--diff", "main"]), [""; 0], "{text}");
        std::fs::remove_dir_all(scratch.root().join("far")).unwrap();
        assert_eq!(findings(&scratch, &["--diff", "main"]), ["unchecked-state adds total", "weakened-test adds"]);
    }
}

#[test]
fn modules_may_repeat_a_test_class() {
    let scratch = shop(&[("adds", CHECKS_BOTH), ("idles", "")]);
    scratch.write(format!("twin/{TEST_PATH}"), scratch.read(TEST_PATH));
    let scratch = committed(scratch);
    edit(&scratch, CART_PATH, "public class", "public final class");
    assert_eq!(scratch.json(&["check", "--diff", "main"])["summary"]["tests"], 0);
}
