//! A SARIF result for each survivor.

use serde_json::{Value, json};

use super::Results;
use super::survivor::Survivor;
use crate::prove::Cause;
use crate::report::hosts::sarif::{Places, link, literal, log};
use crate::rules::Rule;

pub fn render(results: &Results) -> String {
    let mut places = Places::new(results.project);
    let doubts =
        results.doubts().into_iter().map(|text| json!({"level": "warning", "message": {"text": literal(&text)}}));
    let survivors = results.by_urgency().into_iter().map(|survivor| result(&mut places, survivor));
    log(&[Rule::SurvivingFault], survivors, doubts.collect())
}

fn result(places: &mut Places, survivor: &Survivor) -> Value {
    let (fault, mut message) = (survivor.fault, literal(&survivor.lines().join("\n")));
    let level = ["error", "warning", "note"][survivor.lack as usize];
    let mut result = json!({
        "ruleId": Rule::SurvivingFault.name(),
        "ruleIndex": 0,
        "level": level,
        "locations": [places.location(&survivor.location, &fault.description)],
        "partialFingerprints": places.fingerprints(&survivor.location, &survivor.fingerprint),
        "properties": {"kind": fault.kind.name(), "cause": fault.cause().map(Cause::name)},
    });
    if let Some(in_test) = &survivor.in_test {
        let mut related = places.location(in_test, "an assertion is missing after this line");
        related["id"] = json!(1);
        result["relatedLocations"] = json!([related]);
        message += &format!("\n{}", link(1, in_test));
    }
    result["message"] = json!({"text": message});
    result
}
