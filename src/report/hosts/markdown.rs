//! Text for a pull request comment, in which nothing of the user's is markup.

use crate::report::check::printable;

/// A fenced block, with each of its lines after `indent`.
pub fn block(language: &str, lines: &[String], indent: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(&lines.concat()) + 3);
    let lines: String = lines.iter().map(|line| format!("{indent}{}\n", printable(line))).collect();
    format!("{indent}{fence}{language}\n{lines}{indent}{fence}\n")
}

/// As many items as fit, and a line on the rest.
pub fn within(budget: usize, mut items: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    while let Some(item) = items.next() {
        if text.len() + item.len() > budget {
            return text + &format!("\n…and {} more, left out for size.\n", items.count() + 1);
        }
        text += &item;
    }
    text
}

/// A code span, in which nothing is markup and nobody is mentioned.
pub fn code(text: &str) -> String {
    let longest_run = longest_backtick_run(text);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0)
}

/// One of our sentences, which quotes code in backticks. Code that has backticks of its own only loses its font.
pub fn prose(text: &str) -> String {
    let parts: Vec<&str> = text.split('`').collect();
    if parts.len().is_multiple_of(2) || parts.iter().skip(1).take(parts.len().saturating_sub(2)).any(|p| p.is_empty()) {
        return code(text);
    }
    parts.iter().enumerate().map(|(index, part)| if index % 2 == 1 { code(part) } else { literal(part) }).collect()
}

fn literal(text: &str) -> String {
    let mut escaped = String::new();
    for letter in printable(text).chars() {
        match letter {
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            // Hosts find mentions and references after they undo escapes, so these need a zero-width space.
            '@' | '#' | '!' => escaped.extend([letter, '\u{200b}']),
            '\\' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
    }
    escaped.replace("://", ":\u{200b}//")
}

/// As in `3–5, 9`.
pub fn runs(numbers: &[u32]) -> String {
    runs_as(numbers, |text, _| text)
}

/// `draw` gets the text of each run, and its first number.
pub fn runs_as(numbers: &[u32], draw: impl Fn(String, u32) -> String) -> String {
    const MAX_RUNS: usize = 8;
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => draw(format!("{first}–{last}"), *first),
        _ => draw(run[0].to_string(), run[0]),
    });
    let mut runs: Vec<_> = runs.collect();
    if runs.len() > MAX_RUNS {
        runs.splice(MAX_RUNS.., ["…".to_owned()]);
    }
    runs.join(", ")
}
