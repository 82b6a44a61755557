//! Fixes as a patch for `git apply`, byte for byte in each file's own encoding.

use similar::TextDiff;

use crate::fix::Rewrite;

pub fn render(rewrites: &[Rewrite]) -> Vec<u8> {
    // The diff is made on text in which each character stands for one byte.
    let widen = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect::<String>();
    let mut patch = String::new();
    for rewrite in rewrites {
        let (before, after, path) = (widen(&rewrite.before), widen(&rewrite.after), widen(rewrite.path.as_bytes()));
        let end = if path.contains(' ') { "\t" } else { "" };
        let diff = TextDiff::from_lines(&before, &after);
        patch += &diff.unified_diff().header(&format!("a/{path}{end}"), &format!("b/{path}{end}")).to_string();
    }
    patch.chars().map(|character| character as u8).collect()
}
