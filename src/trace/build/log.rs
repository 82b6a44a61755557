//! Picks the cause of a failure out of all that a build printed.

const EXCERPT_LINES: usize = 12;

pub fn fails_to_compile(log: &str) -> bool {
    let from_javac = |line: &str| line.contains(".java:") && line.contains(": error: ");
    log.contains("COMPILATION ERROR") || log.contains("Compilation fail") || log.lines().any(from_javac)
}

/// False only where Maven says that there was nothing to run.
pub fn shows_tests(log: &str) -> bool {
    log.contains("Tests run:") || !(log.contains("Tests are skipped") || log.contains("No tests to run"))
}

/// The first lines that report an error, or else the last lines.
pub fn excerpt(log: &str) -> String {
    let lines: Vec<&str> = log.lines().filter(|line| !is_filler(line)).collect();
    let opens_error = |line: &&str| {
        line.starts_with("[ERROR] COMPILATION")
            || line.starts_with("[ERROR] Failed to")
            || line.starts_with("* What went wrong")
            || line.contains(": error: ")
    };
    let start = lines.iter().position(opens_error).unwrap_or(lines.len().saturating_sub(EXCERPT_LINES));
    let is_advice = |line: &&&str| line.starts_with("* Try:") || line.contains("To see the full stack trace");
    let shown = lines[start..].iter().take_while(|line| !is_advice(line) && !line.contains("BUILD FAILURE"));
    shown.take(EXCERPT_LINES).map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
}

fn is_filler(line: &str) -> bool {
    line.trim_start_matches("[ERROR]").trim_start_matches("[INFO]").trim_matches([' ', '-', '\t']).is_empty()
}
