//! One self-contained page, which needs no script.

use super::Results;
use super::survivor::{Diff, Lack, Survivor};
use super::tally::Tally;
use crate::prove::Fault;
use crate::report::hosts::markdown::runs;
use crate::report::markup::escape;

const PAGE: &str = include_str!("../../../reports/proof/page.html");
const STYLE: &str =
    concat!(include_str!("../../../reports/html/page.css"), include_str!("../../../reports/proof/page.css"));

/// The class of each [`Lack`] in the style sheet.
const CLASSES: [&str; 3] = ["assertion", "input", "no-effect"];

pub fn render(results: &Results) -> String {
    let name = escape(&results.project.root.file_name().unwrap_or_default().to_string_lossy());
    let mut files: Vec<(&[Fault], Tally)> =
        results.proof.faults.chunk_by(|a, b| a.path == b.path).map(|faults| (faults, Tally::of(faults))).collect();
    files.sort_by_key(|(_, tally)| std::cmp::Reverse((tally.survived, tally.not_run)));
    let unrun = results.unrun_lines().into_iter().map(|(path, lines)| format!("`{path}`: {}", runs(&lines)));
    let body = [
        format!("<h1>{name}</h1>\n<p class=\"lead\">{}.</p>\n", results.headline()),
        tiles(results),
        table(&files),
        survivors(results, &files),
        list("Lines that no test runs", unrun.collect()),
        list("Not proved", results.doubts()),
    ];
    let slots = [&name, STYLE, &body.concat(), ""];
    PAGE.split("{{slot}}").zip(slots).flat_map(|(frame, slot)| [frame, slot]).collect()
}

fn tiles(results: &Results) -> String {
    let tile = |class: &str, title: &str, figure: String, meaning: &str| {
        format!(
            "<div class=\"card tile {class}\"><span class=\"state\">{title}</span><b>{figure}</b><small>{meaning}</small></div>"
        )
    };
    let meanings = [
        "A test holds a wrong value, and does not look",
        "No test's input makes the fault matter",
        "Nothing that a test could see changes",
    ];
    let tally = Tally::of(&results.proof.faults);
    let score = results.score().unwrap_or_else(|| "–".to_owned());
    let causes = Lack::ALL.map(|lack| {
        let index = lack as usize;
        tile(CLASSES[index], lack.title(), tally.survived[index].to_string(), meanings[index])
    });
    format!(
        "<div class=\"tiles\">{}{}</div>\n",
        tile("checked", "Killed", score, "A test fails with the fault"),
        causes.concat()
    )
}

fn table(files: &[(&[Fault], Tally)]) -> String {
    let row = |(index, (faults, tally)): (usize, &(&[Fault], Tally))| {
        let path = escape(&faults[0].path);
        let name = if tally.survivors() > 0 { format!("<a href=\"#file-{index}\">{path}</a>") } else { path };
        let [assertion, input, effect] = tally.survived;
        let numbers = [tally.killed, assertion, input, effect, tally.not_run];
        let parts = numbers.iter().zip(["checked", CLASSES[0], CLASSES[1], CLASSES[2], "unrun"]).filter(|it| *it.0 > 0);
        let bar: String =
            parts.map(|(size, class)| format!("<i class=\"{class}\" style=\"flex:{size}\"></i>")).collect();
        let cells = numbers.map(|number| format!("<td class=\"number\">{number}</td>")).concat();
        format!("<tr><td><span class=\"mono\">{name}</span></td><td><div class=\"bar\">{bar}</div></td>{cells}</tr>\n")
    };
    let heads =
        ["Killed", "Assertion", "Input", "No effect", "Not run"].map(|it| format!("<th class=\"number\">{it}</th>"));
    let rows: String = files.iter().enumerate().map(row).collect();
    format!(
        "<div class=\"card sheet\"><table><thead><tr><th>File</th><th></th>{}</tr></thead>\n<tbody>{rows}</tbody></table></div>\n",
        heads.concat()
    )
}

fn survivors(results: &Results, files: &[(&[Fault], Tally)]) -> String {
    let filter = |lack: Lack| {
        let (class, title) = (CLASSES[lack as usize], lack.title());
        format!("<label class=\"tag {class}\"><input type=\"checkbox\" id=\"{class}\" checked> {title}</label>")
    };
    let file = |(index, (faults, _)): (usize, &(&[Fault], Tally))| {
        let path = &faults[0].path;
        let rest = &results.survivors[results.survivors.partition_point(|it| it.fault.path < *path)..];
        let cards: String = rest.iter().take_while(|it| it.fault.path == *path).map(card).collect();
        format!("<section id=\"file-{index}\"><h3 class=\"mono\">{}</h3>\n{cards}</section>\n", escape(path))
    };
    match files.iter().enumerate().filter(|(_, (_, tally))| tally.survivors() > 0).map(file).collect::<String>() {
        none if none.is_empty() => none,
        sections => {
            let filters = Lack::ALL.map(filter).concat();
            format!("<h2>Faults that no test notices</h2>\n<div class=\"filters\">{filters}</div>\n{sections}")
        }
    }
}

fn card(survivor: &Survivor) -> String {
    let Diff { head, removed, added, tail } = &survivor.diff;
    let side = |class: &str, sign: char, tag: &str, changed: &str| {
        let (line, [head, changed, tail]) =
            (survivor.location.line, [head.as_str(), changed, tail.as_str()].map(escape));
        format!(
            "<div class=\"line {class}\"><span>{line}</span><span>{sign}</span><span>{head}<{tag}>{changed}</{tag}>{tail}</span></div>"
        )
    };
    let after = if survivor.diff.after().is_empty() { String::new() } else { side("after", '+', "ins", added) };
    format!(
        "<article class=\"card finding {}\"><p><span class=\"tag\">{}</span> {}</p>\
         <div class=\"code\">{}{after}</div><p>{}</p></article>\n",
        CLASSES[survivor.lack as usize],
        survivor.lack.title(),
        prose(&survivor.fault.description),
        side("before", '−', "del", removed),
        prose(&survivor.advice),
    )
}

fn list(title: &str, items: Vec<String>) -> String {
    let items: String = items.iter().map(|item| format!("<p>{}</p>", prose(item))).collect();
    if items.is_empty() { items } else { format!("<h2>{title}</h2>\n<div class=\"card\">{items}</div>\n") }
}

/// One of our sentences, which quotes code in backticks.
fn prose(text: &str) -> String {
    let part = |(index, part)| if index % 2 == 1 { format!("<code>{}</code>", escape(part)) } else { escape(part) };
    text.split('`').enumerate().map(part).collect()
}
