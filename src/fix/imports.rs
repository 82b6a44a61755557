//! Spells the marked names of new code as the file would, and adds the imports that they need.

use std::collections::BTreeSet;

use super::Edit;
use super::file::TestFile;
use crate::syntax::outline::Import;

/// Classes whose static methods include those of the classes before them.
const FAMILIES: [&[&str]; 2] = [
    &["org.mockito.ArgumentMatchers", "org.mockito.Mockito", "org.mockito.BDDMockito"],
    &["org.hamcrest.CoreMatchers", "org.hamcrest.Matchers"],
];

pub struct Imports<'a> {
    file: &'a TestFile<'a>,
    /// Whether it is static, and its name.
    added: BTreeSet<(bool, String)>,
}

impl<'a> Imports<'a> {
    pub fn new(file: &'a TestFile<'a>) -> Self {
        Self { file, added: BTreeSet::new() }
    }

    pub fn spell(&mut self, code: &str) -> String {
        let spell_part = |(index, part): (usize, &str)| match part.split_once('#') {
            _ if index % 2 == 0 => part.to_owned(),
            Some((class, method)) => self.static_method(class, method),
            None => self.class(part),
        };
        code.split(['«', '»']).enumerate().map(spell_part).collect()
    }

    /// Each import goes where it sorts among those of its kind.
    pub fn edits(&self) -> Vec<Edit> {
        let mut edits = Vec::new();
        for is_static in [true, false] {
            let names = self.added.iter().filter(|added| added.0 == is_static).map(|added| added.1.as_str());
            let line = |name: &str| format!("import {}{name};", if is_static { "static " } else { "" });
            let kin: Vec<&Import> = self.file.outline.imports.iter().filter(|it| it.is_static == is_static).collect();
            if kin.is_empty() {
                edits.extend(self.new_group(is_static, &names.map(line).collect::<Vec<_>>()));
            } else {
                edits.extend(names.map(|name| self.among(&kin, name, line(name))));
            }
        }
        edits
    }

    fn class(&mut self, name: &str) -> String {
        let (outline, (package, simple)) = (&self.file.outline, name.rsplit_once('.').unwrap_or(("", name)));
        let suffix = format!(".{simple}");
        let mut imported = outline.imports.iter().map(|it| &it.name).chain(self.added.iter().map(|added| &added.1));
        if let Some(import) = imported.find(|import| import.ends_with(&suffix)) {
            return if import == name { simple } else { name }.to_owned();
        }
        let is_hidden = package != outline.package && outline.types.iter().any(|own| own == simple);
        if !is_hidden && (package == outline.package || package == "java.lang" || self.has(&format!("{package}.*"))) {
            return simple.to_owned();
        }
        // Otherwise a use of the simple name means some other class.
        let is_used = |mark: &str| self.file.text.contains(&format!(" {simple}{mark}"));
        if is_hidden || self.file.mentions(simple) && ["(", "<"].into_iter().any(is_used) {
            return name.to_owned();
        }
        self.added.insert((false, name.to_owned()));
        simple.to_owned()
    }

    fn static_method(&mut self, class: &str, method: &str) -> String {
        let family =
            FAMILIES.into_iter().find_map(|family| Some(&family[family.iter().position(|it| *it == class)?..]));
        let (outline, alone) = (&self.file.outline, [class]);
        let owners = family.unwrap_or(&alone);
        let is_imported = |import: &Import| import.is_static && import.name.ends_with(&format!(".{method}"));
        if outline.imports.iter().any(is_imported) || owners.iter().any(|owner| self.has(&format!("{owner}.*"))) {
            return method.to_owned();
        }
        let has_static_imports =
            |owner: &&str| outline.imports.iter().any(|it| it.name.starts_with(&format!("{owner}.")));
        if !owners.iter().any(has_static_imports)
            && let Some(qualifier) = owners.iter().find_map(|owner| self.qualifier(owner))
        {
            return format!("{qualifier}.{method}");
        }
        self.added.insert((true, format!("{class}.{method}")));
        method.to_owned()
    }

    /// How the file names a class where it calls that class's static methods.
    fn qualifier(&self, class: &str) -> Option<&'a str> {
        let (package, simple) = class.rsplit_once('.')?;
        let is_imported = self.has(class) || self.has(&format!("{package}.*"));
        let receivers = self.file.outline.calls.iter().filter_map(|call| call.receiver.as_ref());
        receivers.map(|receiver| self.file.slice(&receiver.span)).find(|&it| it == class || it == simple && is_imported)
    }

    fn has(&self, name: &str) -> bool {
        self.file.outline.imports.iter().any(|import| import.name == name)
    }

    fn among(&self, kin: &[&Import], name: &str, line: String) -> Edit {
        let top_package = |name: &str| name.split('.').next().map(str::to_owned);
        let group: Vec<&Import> = kin.iter().copied().filter(|it| top_package(&it.name) == top_package(name)).collect();
        let group = if group.is_empty() { kin } else { &group };
        match group.iter().rfind(|import| import.name.as_str() < name) {
            Some(previous) => self.file.insert_after(&previous.span, &[line]),
            None => self.before(group[0].span.start, &[line]),
        }
    }

    /// Set apart by a blank line: static imports above the others.
    fn new_group(&self, is_static: bool, lines: &[String]) -> Option<Edit> {
        let (outline, blank) = (&self.file.outline, [String::new()]);
        Some(match (outline.imports.first(), outline.imports.last()) {
            _ if lines.is_empty() => return None,
            (Some(first), _) if is_static => self.before(first.span.start, &[lines, &blank].concat()),
            (_, Some(last)) => self.file.insert_after(&last.span, &[&blank, lines].concat()),
            _ if outline.package_end == 0 => self.before(0, &[lines, &blank].concat()),
            _ => self.file.insert_after(&(0..outline.package_end), &[&blank, lines].concat()),
        })
    }

    fn before(&self, offset: usize, lines: &[String]) -> Edit {
        Edit { span: offset..offset, text: lines.iter().flat_map(|line| [line, self.file.line_end(offset)]).collect() }
    }
}
