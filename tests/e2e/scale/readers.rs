//! Seeded fuzzing of the files that the commands read: damage gives a result or a clear error, and never a crash.

use rand::{Rng, RngExt, SeedableRng};

use crate::support::{Scratch, repository};

const TEAMSCALE: &str = r#"{"tests": [{"uniformPath": "ledger/rates/InterestTest/compoundsEachYear()", "duration": 0.5, "result": "PASSED",
    "paths": [{"path": "ledger/rates", "files": [{"fileName": "Interest.java", "coveredLines": "8-10,12"}]}]}]}"#;
const LCOV: &str =
    "TN:ledger.rates.InterestTest#compoundsEachYear\nSF:ledger/rates/Interest.java\nDA:8,1\nDA:9,0\nend_of_record\n";
const PIT: &str = "<?xml version='1.0'?><mutations><mutation status='KILLED'><sourceFile>Interest.java</sourceFile>\
    <mutatedClass>ledger.rates.Interest</mutatedClass><mutatedMethod>compound</mutatedMethod><lineNumber>8</lineNumber>\
    <killingTests>ledger.rates.InterestTest.compoundsEachYear(ledger.rates.InterestTest)</killingTests>\
    <succeedingTests></succeedingTests><description>changed</description></mutation></mutations>";
const LIBRARY: &str = "version = 1\n[annotations]\ntest = ['a.B']\n[[types]]\nnames = ['a.*']\nextends = ['a.C']\nmethods.assert = ['is*']\n";
const TOKENS: [&str; 10] = ["4294967295", "-1", "1e999", "-", ",", "\"", "#", "\u{feff}", "<", "é"];

fn damage(original: &[u8], random: &mut impl Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    let start = random.random_range(0..bytes.len());
    let end = bytes.len().min(start + random.random_range(0..4));
    match random.random_range(0..4) {
        0 => bytes.truncate(start),
        1 => bytes[start] = random.random(),
        2 => drop(bytes.drain(start..end)),
        _ => drop(bytes.splice(start..end, TOKENS[random.random_range(0..TOKENS.len())].bytes())),
    }
    bytes
}

#[test]
fn damaged_input_files_never_crash_a_command() {
    let rounds: u64 = std::env::var("FUZZ_ROUNDS").map_or(12, |rounds| rounds.parse().unwrap());
    let sample = |path: &str| std::fs::read(repository().join("tests/e2e").join(path)).unwrap();
    let inputs: [(&str, Vec<u8>, &[&str]); 7] = [
        ("input", TEAMSCALE.into(), &["reduce", "--trace", "input", "--keep", "lines", "--minimize", "time"]),
        ("input", LCOV.into(), &["coverage", "--trace", "input"]),
        ("input", PIT.into(), &["reduce", "--trace", "sound.json", "--keep", "lines", "--mutations", "input"]),
        ("input", sample("trace/version-1.trace"), &["coverage", "--trace", "input"]),
        ("input", sample("adopt/samples/baseline-1.json"), &["check", "--baseline", "input"]),
        ("library.toml", LIBRARY.into(), &["check"]),
        (
            "assertgap.toml",
            "version = 1\nexclude = ['a/**']\nassertions = ['a.B#c*']\n[rules]\nno-assertion = 'off'\n".into(),
            &["check"],
        ),
    ];
    for (path, original, command) in inputs {
        let project = Scratch::corpus("ledger");
        project
            .write("sound.json", TEAMSCALE)
            .write("library.toml", LIBRARY)
            .write("assertgap.toml", "libraries = ['library.toml']");
        let sound = project.write(path, &original).run(command);
        assert!(sound.status < 2, "{command:?} refuses the undamaged file: {}", sound.stderr);
        for seed in 0..rounds {
            let run =
                project.write(path, damage(&original, &mut rand_chacha::ChaCha8Rng::seed_from_u64(seed))).run(command);
            let is_clear = matches!(run.status, 0 | 1) || run.status == 2 && run.stderr.contains("error: ");
            assert!(is_clear && !run.stderr.contains("panicked"), "{command:?}, seed {seed}: {run:?}");
        }
    }
}
