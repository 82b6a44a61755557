//! Where comments and quoted literals end, for the code that reads Java without parsing it.

use memchr::{memchr2, memchr3, memmem};

/// The length of the comment that starts the text, without its line break. None if there is none, or it never ends.
pub fn comment_length(text: &[u8]) -> Option<usize> {
    match text {
        [b'/', b'/', ..] => Some(memchr2(b'\n', b'\r', text).unwrap_or(text.len())),
        [b'/', b'*', ..] => memchr::memchr_iter(b'/', text).find(|&at| at > 2 && text[at - 1] == b'*').map(|at| at + 1),
        _ => None,
    }
}

/// The length of the string, text block or character that starts the text. One that is not closed ends with its line.
pub fn quoted_length(text: &[u8]) -> usize {
    if let Some(block) = text.strip_prefix(b"\"\"\"") {
        let is_escaped = |at: usize| block[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        let mut from = 0;
        while let Some(at) = memmem::find(&block[from..], b"\"\"\"").map(|at| from + at) {
            if !is_escaped(at) {
                return at + 6;
            }
            from = at + 1;
        }
        return text.len();
    }
    let mut length = 1;
    while let Some(step) = text.get(length..).and_then(|rest| memchr3(text[0], b'\\', b'\n', rest)) {
        length += step + 1;
        match text[length - 1] {
            b'\\' => length += 1,
            _ => return length,
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_ends_where_java_ends_it() {
        assert_eq!(comment_length(b"/*/ */ a"), Some(6));
        assert_eq!(comment_length(b"// a\r\nb"), Some(4));
        assert_eq!([comment_length(b"/* a"), comment_length(b"/ 2")], [None, None]);
    }

    #[test]
    fn escaped_quotes_close_nothing() {
        for literal in [r#""a\"b\\""#, r"'\''", "\"\"", "\"\"\"\n\\\"\"\" \\\\\"\"\"", "\"\"\"\na\\\"\"\"\""] {
            assert_eq!(quoted_length(format!("{literal} + \"c\"").as_bytes()), literal.len(), "{literal}");
        }
    }
}
