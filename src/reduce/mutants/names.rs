//! Turns PIT's names for tests into test ids.

/// None where PIT names only a class, as it does when a `@BeforeAll` fails.
pub fn test_id(name: &str) -> Option<String> {
    let name = name.trim();
    if name.contains("[engine:") { platform(name) } else { junit4(name).or_else(|| testng(name)) }
}

/// A unique id of the JUnit Platform, such as `[engine:e]/[class:a.B]/[nested-class:C]/[method:m(int)]`.
fn platform(name: &str) -> Option<String> {
    let (mut class, mut method) = (String::new(), None);
    for segment in name.split('[').skip(1) {
        let Some((kind, value)) = segment.trim_end_matches(['/', ']']).split_once(':') else { continue };
        match kind {
            "class" | "class-template" => class = value.to_owned(),
            "nested-class" | "nested-class-template" => class = format!("{class}${value}"),
            "method" | "test-template" | "test-factory" | "property" => method = value.split('(').next(),
            // The vintage engine wraps JUnit 4's own name.
            "test" if value.ends_with(')') => return junit4(&value.replace("%5B", "[")),
            _ => {}
        }
    }
    Some(format!("{class}#{}", method?))
}

/// `a.B.m[0: x](a.B)`, where the leading class may be a suite's, or missing.
fn junit4(name: &str) -> Option<String> {
    let (method, class) = name.strip_suffix(')')?.rsplit_once('(')?;
    let method = method.split('[').next()?.rsplit('.').next()?;
    Some(format!("{class}#{method}"))
}

/// `a.B.m`
fn testng(name: &str) -> Option<String> {
    let (class, method) = name.rsplit_once('.')?;
    method.starts_with(|first: char| !first.is_uppercase()).then(|| format!("{class}#{method}"))
}

#[cfg(test)]
mod tests {
    use super::test_id;

    #[test]
    fn reads_the_names_of_each_framework() {
        let jupiter = "a.B.[engine:junit-jupiter]/[class:a.B]";
        for (name, id) in [
            (format!("{jupiter}/[method:adds()]"), Some("a.B#adds")),
            (format!("{jupiter}/[nested-class:C]/[method:größe()]"), Some("a.B$C#größe")),
            (format!("{jupiter}/[test-template:m(%5BLa.C;, int)]/[test-template-invocation:#2]"), Some("a.B#m")),
            (format!("{jupiter}/[test-factory:all()]/[dynamic-test:#1]"), Some("a.B#all")),
            (jupiter.to_owned(), None),
            ("a.B.[engine:junit-vintage]/[runner:a.B]/[test:%5B0%5D]/[test:m%5B0%5D(a.B)]".into(), Some("a.B#m")),
            ("a.B.adds(a.B)".into(), Some("a.B#adds")),
            ("a.Suite.adds[1: f(0.5)](a.B$C)".into(), Some("a.B$C#adds")),
            ("a.B.adds".into(), Some("a.B#adds")),
            ("a.B".into(), None),
        ] {
            assert_eq!(test_id(&name).as_deref(), id, "{name}");
        }
    }
}
