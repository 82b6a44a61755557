//! `primaryLocationLineHash`, the only fingerprint by which GitHub tracks an alert.
//!
//! Its upload action computes the same value, and warns about any other. So this is its method: a polynomial hash of
//! the 100 UTF-16 units from the start of a line, blanks aside, and a count of the equal hashes so far in the file.

use rustc_hash::FxHashMap;

const WINDOW: usize = 100;
const BASE: u64 = 37;
const END_OF_FILE: u16 = u16::MAX;

/// One for each line.
pub fn line_hashes(text: &str) -> Vec<String> {
    let plain = text.replace("\r\n", "\n").replace('\r', "\n").replace([' ', '\t'], "");
    let units: Vec<u16> = plain.encode_utf16().chain([END_OF_FILE]).collect();
    let starts = (0..units.len()).filter(|&index| index == 0 || units[index - 1] == u16::from(b'\n'));
    let mut repeats: FxHashMap<u64, usize> = FxHashMap::default();
    let hash_from = |start: usize| {
        let window = units[start..].iter().copied().chain(std::iter::repeat(0)).take(WINDOW);
        let hash = window.fold(0_u64, |hash, unit| hash.wrapping_mul(BASE).wrapping_add(unit.into()));
        format!("{hash:x}:{}", repeats.entry(hash).and_modify(|count| *count += 1).or_insert(1))
    };
    starts.map(hash_from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are those of github/codeql-action.
    #[test]
    fn hashes_are_github_s() {
        assert_eq!(line_hashes(""), ["c129715d7a2bc9a3:1"]);
        let expected = ["271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"];
        assert_eq!(line_hashes("a\r\n\tb\rc \nd"), expected);
        let repeated = line_hashes(&"x();\n".repeat(40));
        assert_eq!(repeated[0].strip_suffix(":1"), Some(repeated[1].strip_suffix(":2").unwrap()));
    }
}
