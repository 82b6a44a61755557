//! The values of literals.

use super::ir::Literal;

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
    } else if text.starts_with("\"\"\"") {
        Literal::TextBlock
    } else if inside.contains('\\') {
        String::from_utf16(&code_units(inside)).map_or(Literal::TextBlock, |text| Literal::Text(text.into()))
    } else {
        Literal::Text(inside.into())
    }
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
    let value: f64 = text.trim_end_matches(['f', 'F', 'd', 'D']).replace('_', "").parse().unwrap_or(f64::NAN);
    if text.ends_with(['f', 'F']) { Literal::Float(value as f32) } else { Literal::Double(value) }
}

fn code_units(text: &str) -> Vec<u16> {
    let mut units = Vec::new();
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (unit, after) = escaped(escape);
        units.push(unit);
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
}
