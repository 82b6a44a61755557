//! Checked coverage as JaCoCo XML: each line is one instruction, which counts as covered when it is checked.

use crate::metrics::coverage::{Counts, Coverage, FileCoverage};
use crate::report::markup::escape;

const PROLOG: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">"#;

pub fn render(coverage: &Coverage) -> String {
    let mut xml = format!("{PROLOG}\n<report name=\"checked coverage\">\n");
    for (package, counts) in coverage.packages() {
        let files = || coverage.files.iter().filter(|file| file.package == package);
        xml += &format!("<package name=\"{}\">\n", escape(&package.replace('.', "/")));
        xml.extend(files().map(classes).chain(files().map(source_file)));
        xml += &format!("{}</package>\n", counters(counts));
    }
    xml + &counters(coverage.total()) + "</report>\n"
}

fn classes(file: &FileCoverage) -> String {
    let class = |(name, counts): (&String, &Counts)| {
        let (name, source) = (escape(&name.replace('.', "/")), file_name(file));
        format!("<class name=\"{name}\" sourcefilename=\"{source}\">{}</class>\n", counters(*counts))
    };
    file.classes.iter().map(class).collect()
}

fn source_file(file: &FileCoverage) -> String {
    let mut xml = format!("<sourcefile name=\"{}\">\n", file_name(file));
    for line in &file.lines {
        let (missed, hit) = (u8::from(!line.checked), u8::from(line.checked));
        xml += &format!("<line nr=\"{}\" mi=\"{missed}\" ci=\"{hit}\" mb=\"0\" cb=\"0\"/>\n", line.number);
    }
    xml + &counters(file.counts()) + "</sourcefile>\n"
}

fn file_name(file: &FileCoverage) -> String {
    escape(file.path.rsplit('/').next().unwrap_or_default())
}

fn counters(counts: Counts) -> String {
    let (missed, covered) = (counts.executable - counts.checked, counts.checked);
    ["INSTRUCTION", "LINE"]
        .map(|unit| format!("<counter type=\"{unit}\" missed=\"{missed}\" covered=\"{covered}\"/>"))
        .concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_written_as_text_that_xml_allows() {
        let file = FileCoverage { path: "shop/<Odd>\x1b.java".into(), ..FileCoverage::default() };
        let xml = render(&Coverage { files: vec![file], ..Coverage::default() });
        assert!(xml.contains("<sourcefile name=\"&lt;Odd&gt; .java\">"), "{xml}");
    }
}
