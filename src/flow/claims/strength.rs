//! How much of its subject a check pins down.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Strength {
    /// It cannot fail.
    Nothing,
    NotNull,
    /// Not empty, or not one certain value.
    Something,
    /// A bound, a part or a type.
    Partial,
    Size,
    /// Every element, in any order.
    Unordered,
    Exact,
    /// Null, empty, false or never called. To check anything else is another expectation, not a looser one.
    Absent,
    /// An exception of the expected type or of any subtype.
    Throws,
    /// A helper, a lambda or a matcher that may check anything.
    #[default]
    Opaque,
}

impl Strength {
    /// By the name of a fluent check or a matcher.
    pub fn of_check(name: &str) -> Self {
        let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        match name {
            "anything" => Self::Nothing,
            "isNotNull" | "notNullValue" | "notNull" | "exists" => Self::NotNull,
            "isNotEmpty" | "isNotBlank" | "isPresent" | "isNotZero" | "isNotEqualTo" | "not" => Self::Something,
            "isNull" | "nullValue" | "isEmpty" | "empty" | "isNotPresent" | "doesNotExist" | "isFalse" => Self::Absent,
            "hasSize" | "hasLength" | "iterableWithSize" | "arrayWithSize" | "aMapWithSize" => Self::Size,
            "containsExactlyInAnyOrder" | "containsExactlyInAnyOrderElementsOf" | "containsInAnyOrder" => {
                Self::Unordered
            }
            "isEqualTo"
            | "equalTo"
            | "is"
            | "isSameAs"
            | "isSameInstanceAs"
            | "sameInstance"
            | "isTrue"
            | "isZero"
            | "isOne"
            | "containsExactly"
            | "containsExactlyElementsOf"
            | "hasMessage"
            | "withMessage"
            | "hasValue"
            | "hasToString"
            | "value"
            | "string"
            | "isCloseTo"
            | "closeTo"
            | "isEqualByComparingTo"
            | "isExactlyInstanceOf" => Self::Exact,
            "contains"
            | "containsAll"
            | "containsAnyOf"
            | "containsString"
            | "containsIgnoringCase"
            | "containsKey"
            | "containsKeys"
            | "hasItem"
            | "hasItems"
            | "hasKey"
            | "startsWith"
            | "endsWith"
            | "isPositive"
            | "isNegative"
            | "isNotNegative"
            | "isBetween"
            | "isIn"
            | "oneOf"
            | "isOneOf"
            | "anyOf"
            | "isAtLeast"
            | "isAtMost"
            | "isInstanceOf"
            | "isInstanceOfAny"
            | "instanceOf"
            | "isA"
            | "isArray"
            | "isString"
            | "isNumber"
            | "isEqualToIgnoringCase"
            | "equalToIgnoringCase"
            | "equalsIgnoreCase" => Self::Partial,
            _ if starts(&["hasSizeGreater", "hasSizeLess"]) => Self::Something,
            _ if starts(&["isGreater", "isLess", "greater", "less"]) => Self::Partial,
            _ if starts(&["hasMessageCont", "hasMessageStart", "withMessageCont", "withMessageStart"]) => Self::Partial,
            _ if name.starts_with("is") && name.get(3..5) == Some("xx") => Self::Partial,
            _ => Self::Opaque,
        }
    }

    /// Whether it surely says less about the same subject.
    pub fn is_below(self, other: Self) -> bool {
        use Strength::*;
        match self {
            Nothing => other != Nothing,
            NotNull => matches!(other, Something | Partial | Size | Unordered | Exact),
            Something => matches!(other, Partial | Size | Unordered | Exact),
            Partial | Size => matches!(other, Unordered | Exact),
            Unordered => other == Exact,
            Exact | Absent | Throws | Opaque => false,
        }
    }
}
