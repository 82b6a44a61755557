//! Picks the cause of a failure out of all that a build printed.

use std::path::MAIN_SEPARATOR_STR;

const EXCERPT_LINES: usize = 12;

pub fn fails_to_compile(log: &str) -> bool {
    let from_javac = |line: &str| line.contains(".java:") && line.contains(": error: ");
    log.contains("COMPILATION ERROR") || log.contains("Compilation fail") || log.lines().any(from_javac)
}

/// Maven prints `File.java:[12,3] message`, and javac `File.java:12: error: message`.
pub fn compiler_errors<'a>(log: &'a str, path: &str) -> Vec<(u32, &'a str)> {
    let (name, warnings_fail) = (format!("{}:", path.replace('/', MAIN_SEPARATOR_STR)), log.contains("-Werror"));
    let error = |line: &'a str| {
        let rest = line.split_once(&name).or_else(|| line.split_once(&format!("{path}:")))?.1.trim_start_matches('[');
        let (position, message) = rest.split_once(' ')?;
        let is_error = warnings_fail || line.starts_with("[ERROR]") || message.starts_with("error: ");
        let number = position.split([',', ':', ']']).next()?.parse().ok().filter(|&number| is_error && number > 0)?;
        Some((number, message.trim_start_matches("error: ")))
    };
    log.lines().filter_map(error).collect()
}

/// Surefire's count, for a build that writes no reports.
pub fn shows_tests(log: &str) -> bool {
    log.lines().any(|line| line.contains("Tests run: ") && !line.contains("Tests run: 0,"))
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
    let after_summary = || {
        let summary = lines.iter().position(|line| line.contains("BUILD FAILURE"))?;
        (summary..lines.len()).find(|&at| lines[at].starts_with("[ERROR]"))
    };
    let start =
        lines.iter().position(opens_error).or_else(after_summary).unwrap_or(lines.len().saturating_sub(EXCERPT_LINES));
    let is_advice = |line: &&&str| line.starts_with("* Try:") || line.contains("To see the full stack trace");
    let shown = lines[start..].iter().take_while(|line| !is_advice(line) && !line.contains("BUILD FAILURE"));
    shown.take(EXCERPT_LINES).map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
}

fn is_filler(line: &str) -> bool {
    line.trim_start_matches("[ERROR]").trim_start_matches("[INFO]").trim_matches([' ', '-', '\t']).is_empty()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_cause_of_a_maven_failure_may_follow_its_summary() {
        let log = "[INFO] shop ... SKIPPED\n[INFO] BUILD FAILURE\n[INFO] Total time: 2 s\n[ERROR] No such plugin\n\
            [ERROR] \n[ERROR] To see the full stack trace of the errors, re-run Maven";
        assert_eq!(super::excerpt(log), "  [ERROR] No such plugin");
    }
}
