//! The values of literals.

use super::ir::Literal;
use crate::project::lexer::{self, Kind};

/// The value of an annotation's argument, if its source text is one literal.
pub fn literal_in(source: &str) -> Option<Literal> {
    if let Some(number) = source.strip_prefix('-') {
        return match literal_in(number.trim_start())? {
            Literal::Int(value) => Some(Literal::Int(value.wrapping_neg())),
            Literal::Long(value) => Some(Literal::Long(value.wrapping_neg())),
            Literal::Float(value) => Some(Literal::Float(-value)),
            Literal::Double(value) => Some(Literal::Double(-value)),
            _ => None,
        };
    }
    let first = lexer::tokens(source).next()?;
    let digits = source.trim_end_matches(['l', 'L']);
    let is_integer = |prefixes: &[&str], radix| {
        let mut rests = prefixes.iter().filter_map(|prefix| digits.strip_prefix(prefix));
        rests.any(|rest| !rest.is_empty() && rest.chars().all(|digit| digit == '_' || digit.is_digit(radix)))
    };
    match source {
        _ if first.kind == Kind::Quoted => (first.text == source).then(|| quoted(source)),
        "true" | "false" => Some(Literal::Bool(source == "true")),
        _ if !source.starts_with(|first: char| first.is_ascii_digit() || first == '.') => None,
        _ if is_integer(&["0x", "0X"], 16) => Some(integer(&source[2..], 16)),
        _ if is_integer(&["0b", "0B"], 2) => Some(integer(&source[2..], 2)),
        _ if is_integer(&["0"], 8) => Some(integer(source, 8)),
        _ if is_integer(&[""], 10) => Some(integer(source, 10)),
        _ => decimal(source).map(|_| floating(source)),
    }
}

pub fn literal(kind: &str, text: &str) -> Option<Literal> {
    Some(match kind {
        "null_literal" => Literal::Null,
        "true" => Literal::Bool(true),
        "false" => Literal::Bool(false),
        "decimal_integer_literal" => integer(text, 10),
        "hex_integer_literal" => integer(&text[2..], 16),
        "binary_integer_literal" => integer(&text[2..], 2),
        "octal_integer_literal" => integer(text, 8),
        "decimal_floating_point_literal" | "hex_floating_point_literal" => floating(text),
        "character_literal" | "string_literal" => quoted(text),
        _ => return None,
    })
}

/// By its quotes, since the parser is given most strings as characters.
fn quoted(text: &str) -> Literal {
    let inside = between_quotes(text);
    if text.starts_with('\'') {
        Literal::Char(code_units(inside).first().copied().unwrap_or_default())
    } else if let Some(block) = inside.strip_prefix("\"\"") {
        unescaped(&without_indentation(block.strip_suffix("\"\"").unwrap_or(block)))
    } else {
        unescaped(inside)
    }
}

fn unescaped(text: &str) -> Literal {
    match text.contains('\\') {
        true => String::from_utf16(&code_units(text)).map_or(Literal::TextBlock, |text| Literal::Text(text.into())),
        false => Literal::Text(text.into()),
    }
}

/// The lines of a text block, as in section 3.10.6 of the language specification.
fn without_indentation(block: &str) -> String {
    // Java's white space leaves out the no-break spaces.
    let is_space =
        |letter: char| letter.is_whitespace() && !matches!(letter, '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}');
    let lines: Vec<&str> = block.split('\n').skip(1).collect();
    let significant = lines.iter().filter(|line| !line.chars().all(is_space)).chain(lines.last());
    let indentation = significant.map(|line| line.chars().take_while(|&letter| is_space(letter)).count()).min();
    let strip = |line: &&str| line.trim_end_matches(is_space).chars().skip(indentation.unwrap_or(0)).collect();
    lines.iter().map(strip).collect::<Vec<String>>().join("\n")
}

fn between_quotes(text: &str) -> &str {
    text.get(1..text.len().saturating_sub(1)).unwrap_or_default()
}

fn integer(text: &str, radix: u32) -> Literal {
    let digits = text.chars().filter_map(|digit| digit.to_digit(radix));
    let value = digits.fold(0_i64, |value, digit| value.wrapping_mul(radix.into()).wrapping_add(digit.into()));
    if text.ends_with(['l', 'L']) { Literal::Long(value) } else { Literal::Int(value as i32) }
}

fn floating(text: &str) -> Literal {
    let value = decimal(text).unwrap_or(f64::NAN);
    if text.ends_with(['f', 'F']) { Literal::Float(value as f32) } else { Literal::Double(value) }
}

fn decimal(text: &str) -> Option<f64> {
    text.trim_end_matches(['f', 'F', 'd', 'D']).replace('_', "").parse().ok()
}

fn code_units(text: &str) -> Vec<u16> {
    let mut units = Vec::new();
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (unit, after) = escaped(escape);
        // A backslash at the end of a text block's line joins it to the next.
        units.extend((!escape.starts_with('\n')).then_some(unit));
        rest = after;
    }
    units.extend(rest.encode_utf16());
    units
}

/// The code unit of the escape that starts the text, and what follows it.
fn escaped(text: &str) -> (u16, &str) {
    fn number(text: &str, radix: u32, most: usize) -> (u16, &str) {
        let (digits, rest) = text.split_at(text.chars().take(most).take_while(|digit| digit.is_digit(radix)).count());
        (u16::from_str_radix(digits, radix).unwrap_or_default(), rest)
    }
    let mut characters = text.chars();
    let meant = match characters.next() {
        Some('u') => return number(text.trim_start_matches('u'), 16, 4),
        Some('0'..='3') => return number(text, 8, 3),
        Some('4'..='7') => return number(text, 8, 2),
        Some('b') => '\u{8}',
        Some('f') => '\u{c}',
        Some('n') => '\n',
        Some('r') => '\r',
        Some('s') => ' ',
        Some('t') => '\t',
        other => other.unwrap_or_default(),
    };
    (meant as u16, characters.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_have_their_java_values() {
        assert_eq!(literal("hex_integer_literal", "0xFFFF_FFFF"), Some(Literal::Int(-1)));
        assert_eq!(literal("octal_integer_literal", "017L"), Some(Literal::Long(15)));
        assert_eq!(literal("character_literal", r"'\''"), Some(Literal::Char(39)));
        assert_eq!(literal("string_literal", r#""a\tb\u00e9\101\\""#), Some(Literal::Text("a\tbéA\\".into())));
    }

    #[test]
    fn a_text_block_loses_its_indentation_before_its_escapes_are_read() {
        let block = "\"\"\" \r\n    a  \r\n\r\n     b\\s\\\n    \"c\\n\"\n   \"\"\"";
        assert_eq!(literal("string_literal", block), Some(Literal::Text(" a\n\n  b  \"c\n\"\n".into())));
    }

    #[test]
    fn an_argument_is_a_literal_only_if_that_is_all_of_it() {
        let values = ["-0x1F", "0", "010L", "1e-1", "2f", "'a'", "\"a\""].map(|source| literal_in(source).unwrap());
        let numbers = [Literal::Int(-31), Literal::Int(0), Literal::Long(8), Literal::Double(0.1), Literal::Float(2.0)];
        assert_eq!(values[..], [&numbers[..], &[Literal::Char(97), Literal::Text("a".into())]].concat());
        assert_eq!(["\"a\"+\"b\"", "1+2", "NaN", "-x", "A.B", ""].map(literal_in), [None; 6]);
    }
}
