//! Each kind of fault, each cause and each hazard, by the comments in `corpus/faults`.

use serde_json::json;

use super::{end_of, prove};
use crate::support::Scratch;

#[test]
fn each_fault_ends_as_its_line_says() {
    let project = Scratch::corpus("faults");
    let proved = prove(&project, &[]);
    let mut wrong = Vec::new();
    for class in ["Cart", "Hazards", "Idioms", "Relay", "Statics"] {
        let path = format!("src/main/java/shop/{class}.java");
        for (number, line) in (1..).zip(project.read(&path).lines()) {
            let Some((_, wanted)) = line.split_once(" // ") else { continue };
            let here = proved.faults().iter().filter(|fault| fault["path"] == path && fault["line"] == number);
            let mut found: Vec<String> = here.map(end_of).collect();
            found.sort();
            let found = if found.is_empty() { "none".to_owned() } else { found.join(", ") };
            wrong.extend((found != wanted).then(|| format!("{class}:{number}: {found}, not {wanted}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}\n{}", proved.run.stderr);
    assert_eq!(proved.run.status, 1);

    let held = json!({
        "test": "shop.CartTest#adds", "path": "src/test/java/shop/CartTest.java", "line": 19,
        "value": "cart.changes", "expected": "1", "actual": "0",
    });
    assert_eq!(proved.fault("skip", "changes++")["difference"], held);
    assert_eq!(proved.fault("skip", "mailer.send")["difference"]["value"], "calls of mailer.send");
    assert_eq!(
        proved.fault("boundary", "total > 100")["after"].as_str().map(|it| it.contains("total >= 100")),
        Some(true)
    );
    let left_out = proved.report["left_out"].as_array().unwrap();
    assert!(left_out.contains(&json!({"test": "shop.HazardsTest#fails", "reason": "it fails in the build"})));
    // Its failures come at no fixed place, so it may or may not be unmasked. It must never be believed.
    assert_ne!(proved.fault("return", "return flaky")["status"], "killed");
}
