//! Java's arithmetic on known numbers.

use std::cmp::Ordering;

use super::value::Data;
use crate::syntax::{Operator, Unary};

pub fn unary(operator: Unary, operand: Data<'_>) -> Data<'_> {
    match (operator, operand) {
        (Unary::Not, Data::Bool(truth)) => Data::Bool(!truth),
        (Unary::Not, _) => Data::Present,
        (Unary::Negate, _) => binary(Operator::Multiply, operand, Data::Int(-1)),
        (Unary::Complement, _) => binary(Operator::BitXor, operand, Data::Int(-1)),
    }
}

/// The counting and comparing of two `int`s that most operators are.
#[inline(always)]
pub fn common<'a>(operator: Operator, left: Data<'a>, right: Data<'a>) -> Option<Data<'a>> {
    let (Data::Int(left), Data::Int(right)) = (left, right) else { return None };
    Some(match operator {
        Operator::Add => Data::Int(left.wrapping_add(right)),
        Operator::Subtract => Data::Int(left.wrapping_sub(right)),
        Operator::Equal => Data::Bool(left == right),
        Operator::NotEqual => Data::Bool(left != right),
        Operator::Less => Data::Bool(left < right),
        Operator::Greater => Data::Bool(left > right),
        Operator::LessOrEqual => Data::Bool(left <= right),
        Operator::GreaterOrEqual => Data::Bool(left >= right),
        _ => return None,
    })
}

/// Any operator but `==`, `!=` and the lazy ones.
pub fn binary<'a>(operator: Operator, left: Data<'a>, right: Data<'a>) -> Data<'a> {
    let ordering = |wanted: fn(Ordering) -> bool| match (left.real(), right.real()) {
        (Some(_), Some(_)) => Data::Bool(compare(left, right).is_some_and(wanted)),
        _ => Data::Present,
    };
    match (operator, left, right) {
        (Operator::Less, ..) => ordering(Ordering::is_lt),
        (Operator::LessOrEqual, ..) => ordering(Ordering::is_le),
        (Operator::Greater, ..) => ordering(Ordering::is_gt),
        (Operator::GreaterOrEqual, ..) => ordering(Ordering::is_ge),
        (Operator::BitAnd, Data::Bool(left), Data::Bool(right)) => Data::Bool(left & right),
        (Operator::BitOr, Data::Bool(left), Data::Bool(right)) => Data::Bool(left | right),
        (Operator::BitXor, Data::Bool(left), Data::Bool(right)) => Data::Bool(left ^ right),
        _ => whole(operator, left, right).or_else(|| real(operator, left, right)).unwrap_or(Data::Present),
    }
}

/// None unless both are numbers, and neither is NaN.
pub fn compare(left: Data<'_>, right: Data<'_>) -> Option<Ordering> {
    match (left.integer(), right.integer()) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        _ => left.real()?.partial_cmp(&right.real()?),
    }
}

/// None unless it is one of the JDK's well-known numbers.
pub fn constant(owner: &str, name: &str) -> Option<Data<'static>> {
    Some(match (owner.strip_prefix("java.lang.").unwrap_or_default(), name) {
        ("Integer", "MAX_VALUE") => Data::Int(i32::MAX),
        ("Integer", "MIN_VALUE") => Data::Int(i32::MIN),
        ("Long", "MAX_VALUE") => Data::Long(i64::MAX),
        ("Long", "MIN_VALUE") => Data::Long(i64::MIN),
        ("Boolean", "TRUE") => Data::Bool(true),
        ("Boolean", "FALSE") => Data::Bool(false),
        ("Short", "MAX_VALUE") => Data::Short(i16::MAX),
        ("Short", "MIN_VALUE") => Data::Short(i16::MIN),
        ("Byte", "MAX_VALUE") => Data::Byte(i8::MAX),
        ("Byte", "MIN_VALUE") => Data::Byte(i8::MIN),
        ("Character", "MAX_VALUE") => Data::Char(u16::MAX),
        ("Character", "MIN_VALUE") => Data::Char(0),
        ("Double", "MAX_VALUE") => Data::Double(f64::MAX),
        ("Double", "NaN") => Data::Double(f64::NAN),
        ("Double", "POSITIVE_INFINITY") => Data::Double(f64::INFINITY),
        ("Double", "NEGATIVE_INFINITY") => Data::Double(f64::NEG_INFINITY),
        ("Byte", "BYTES") => Data::Int(1),
        ("Short" | "Character", "BYTES") => Data::Int(2),
        ("Integer" | "Float", "BYTES") => Data::Int(4),
        ("Long" | "Double", "BYTES") => Data::Int(8),
        _ => return None,
    })
}

/// `hashCode` of a string or a box.
pub fn hash_code(data: Data<'_>) -> Option<i32> {
    let folded = |bits: u64| (bits ^ (bits >> 32)) as i32;
    match data {
        Data::Null => Some(0),
        Data::Text(text) => {
            Some(text.encode_utf16().fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into())))
        }
        Data::Bool(truth) => Some(if truth { 1231 } else { 1237 }),
        Data::Long(number) => Some(folded(number as u64)),
        Data::Double(number) => Some(folded(number.to_bits())),
        Data::Float(number) => Some(number.to_bits() as i32),
        _ => data.integer().map(|number| number as i32),
    }
}

/// `String.valueOf` of null or of a box.
pub fn spelling(data: Data<'_>) -> Option<String> {
    // Outside this range Java switches to an exponent.
    let is_plain = |number: f64| number == 0.0 || (1e-3..1e7).contains(&number.abs());
    match data {
        Data::Null => Some("null".to_owned()),
        Data::Bool(truth) => Some(truth.to_string()),
        Data::Char(unit) => char::from_u32(unit.into()).map(String::from),
        Data::Double(number) => is_plain(number).then(|| format!("{number:?}")),
        Data::Float(number) => is_plain(number.into()).then(|| format!("{number:?}")),
        _ => data.integer().map(|number| number.to_string()),
    }
}

fn whole<'a>(operator: Operator, left: Data<'a>, right: Data<'a>) -> Option<Data<'a>> {
    let is_shift = matches!(operator, Operator::ShiftLeft | Operator::ShiftRight | Operator::ShiftRightUnsigned);
    let is_long = matches!(left, Data::Long(_)) || !is_shift && matches!(right, Data::Long(_));
    let (left, right) = (left.integer()?, right.integer()?);
    let distance = (right & if is_long { 63 } else { 31 }) as u32;
    let result = match operator {
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide => left.checked_div(right)?,
        Operator::Remainder => left.checked_rem(right)?,
        Operator::ShiftLeft => left << distance,
        Operator::ShiftRight => left >> distance,
        Operator::ShiftRightUnsigned if is_long => (left as u64 >> distance) as i64,
        Operator::ShiftRightUnsigned => (left as u32 >> distance).into(),
        Operator::BitAnd => left & right,
        Operator::BitOr => left | right,
        Operator::BitXor => left ^ right,
        _ => return None,
    };
    Some(if is_long { Data::Long(result) } else { Data::Int(result as i32) })
}

fn real<'a>(operator: Operator, left: Data<'a>, right: Data<'a>) -> Option<Data<'a>> {
    let is_double = matches!(left, Data::Double(_)) || matches!(right, Data::Double(_));
    let (one, other) = (left.real()?, right.real()?);
    let result = match operator {
        _ if left.integer().and(right.integer()).is_some() => return None,
        Operator::Add => one + other,
        Operator::Subtract => one - other,
        Operator::Multiply => one * other,
        Operator::Divide => one / other,
        Operator::Remainder => one % other,
        _ => return None,
    };
    Some(if is_double { Data::Double(result) } else { Data::Float(result as f32) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_wraps_and_promotes_as_java_does() {
        assert_eq!(binary(Operator::Add, Data::Int(i32::MAX), Data::Int(1)), Data::Int(i32::MIN));
        assert_eq!(binary(Operator::Add, Data::Char(97), Data::Long(1)), Data::Long(98));
        assert_eq!(binary(Operator::ShiftRightUnsigned, Data::Int(-1), Data::Long(60)), Data::Int(15));
        assert_eq!(binary(Operator::Divide, Data::Int(-7), Data::Int(2)), Data::Int(-3));
        assert_eq!(binary(Operator::Less, Data::Double(f64::NAN), Data::Int(1)), Data::Bool(false));
        assert_eq!(binary(Operator::Less, Data::Present, Data::Int(1)), Data::Present);
    }
}
