//! Seeded fuzzing of the agent's records: damage gives a trace that every command can use, or a clear error.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::Scratch;
use crate::trace::{brisk, expect};

/// Finds the folders in which a build's JVMs would write.
const FOLDERS: &str = r#"
configuration=$(echo "$_JAVA_OPTIONS" | sed 's/.*\.jar=\([^'"'"']*\).*/\1/')
journal=$(dirname "$configuration")/journal
records=$(awk -F '\t' '$1 == "out" { print $2 }' "$configuration")
"#;
/// Otherwise Mockito attaches through another JVM, whose records would be mixed in.
const RECORD: &str = r#"mvn -q test -DargLine=-Djdk.attach.allowAttachSelf=true && cp -R "$journal" journal && cat "$records"/*.records > records"#;
const REPLAY: &str = r#"cp journal/* "$journal" && cp records "$records/jvm.records""#;

fn leaves<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) if items.is_empty() => {}
        Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, found)),
        Value::Object(fields) => fields.values_mut().for_each(|field| leaves(field, found)),
        leaf => found.push(leaf),
    }
}

/// Mostly keeps the type of what it changes, or the JSON parser would be all that is tested.
fn damage_a_field(record: &str, random: &mut impl Rng) -> String {
    let mut record: Value = serde_json::from_str(record).unwrap();
    let fields = record.as_object_mut().unwrap().values_mut().next().unwrap().as_object_mut().unwrap();
    let chosen = random.random_range(0..fields.len());
    let mut found = Vec::new();
    leaves(fields.values_mut().nth(chosen).unwrap(), &mut found);
    let numbers = [0, 1, -1, random.random_range(0..400), u32::MAX.into(), i64::MAX];
    let number = json!(numbers.choose(random));
    let text = json!(["", "#", ".", "a.b#", "$", "é\n", "depot.Shelf.owner"].choose(random));
    for leaf in found.into_iter().filter(|_| random.random_bool(0.7)) {
        *leaf = if leaf.is_number() { number.clone() } else { text.clone() };
    }
    record.to_string()
}

fn damage(records: &str, random: &mut impl Rng) -> Vec<u8> {
    let mut lines: Vec<String> = records.lines().map(str::to_owned).collect();
    for _ in 0..3 {
        let [one, other] = [(); 2].map(|()| random.random_range(0..lines.len()));
        match random.random_range(0..8) {
            0 => drop(lines.remove(one)),
            1 => lines.swap(one, other),
            2 => lines.insert(other, lines[one].clone()),
            _ => lines[one] = damage_a_field(&lines[one], random),
        }
    }
    let mut bytes = (lines.join("\n") + "\n").into_bytes();
    let place = random.random_range(0..bytes.len());
    match random.random_range(0..10) {
        0 => bytes.truncate(place),
        1 => bytes[place] = random.random(),
        _ => {}
    }
    bytes
}

#[test]
fn damaged_records_never_crash_a_command() {
    let rounds: u64 = std::env::var("FUZZ_ROUNDS").map_or(40, |rounds| rounds.parse().unwrap());
    let project = Scratch::corpus("slices");
    expect(0, &mut brisk(&project, &["trace", "--", "sh", "-c", &format!("{FOLDERS}{RECORD}")]));
    let (records, coverage) = (project.read("records"), project.json(&["coverage"]));
    let replay = ["trace", "--", "sh", "-c", &format!("{FOLDERS}{REPLAY}")];
    expect(0, &mut project.command(&replay));
    assert_eq!(project.json(&["coverage"]), coverage);

    let commands: [&[&str]; 4] =
        [&replay, &["check", "--strict"], &["coverage", "--all"], &["reduce", "--minimize", "time"]];
    for seed in 0..rounds {
        project.write("records", damage(&records, &mut rand_chacha::ChaCha8Rng::seed_from_u64(seed)));
        for command in commands {
            let run = project.run(command);
            let is_clear = matches!(run.status, 0 | 1) || run.status == 2 && run.stderr.contains("error: ");
            assert!(is_clear && !run.stderr.contains("panicked"), "{}, seed {seed}: {run:?}", command[0]);
            if run.status == 2 {
                break;
            }
        }
    }
}
