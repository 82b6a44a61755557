//! A test file's own bytes, and edits to them that leave every other byte alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::{Edit, Rewrite};
use crate::error::{Context, Error, Result};
use crate::project::{self, Project};
use crate::syntax::outline::{Outline, Span};

const BOM: &[u8] = "\u{feff}".as_bytes();

pub struct TestFiles<'a>(BTreeMap<&'a str, TestFile<'a>>);

pub struct TestFile<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub outline: Outline,
    pub bytes: Vec<u8>,
    /// The words of its literals, once they are needed.
    pub inputs: OnceLock<BTreeSet<String>>,
    /// An offset of the text and its offset in the bytes, at the start and after each byte that is not UTF-8.
    landmarks: Vec<(usize, usize)>,
    /// The offset of each line feed.
    breaks: Vec<usize>,
}

impl<'a> TestFiles<'a> {
    pub fn read<'f>(project: &'a Project, paths: impl Iterator<Item = &'f str>) -> Result<Self> {
        let mut files = BTreeMap::new();
        for source in paths.filter_map(|path| project.source(path)) {
            if !files.contains_key(source.path.as_str()) {
                let bytes =
                    fs::read(project.root.join(&source.path)).context(|| format!("cannot read {}", source.path))?;
                files.insert(source.path.as_str(), TestFile::new(&source.path, &source.text, bytes)?);
            }
        }
        Ok(Self(files))
    }

    pub fn get(&self, path: &str) -> Option<&TestFile<'a>> {
        self.0.get(path)
    }
}

impl<'a> TestFile<'a> {
    pub fn new(path: &'a str, text: &'a str, bytes: Vec<u8>) -> Result<Self> {
        let body = bytes.strip_prefix(BOM).unwrap_or(&bytes);
        if project::with_line_feeds(String::from_utf8_lossy(body).into_owned()) != text {
            return Err(Error::new(format!("{path} changed while it was being read")));
        }
        let (mut in_text, mut in_bytes) = (0, bytes.len() - body.len());
        let mut landmarks = vec![(in_text, in_bytes)];
        for chunk in body.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()) {
            in_text += chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
            in_bytes += chunk.valid().len() + chunk.invalid().len();
            landmarks.push((in_text, in_bytes));
        }
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Ok(Self { path, text, outline: Outline::of(text), bytes, inputs: OnceLock::new(), landmarks, breaks })
    }

    pub fn slice(&self, span: &Span) -> &'a str {
        &self.text[span.clone()]
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        1 + self.breaks.partition_point(|&at| at < offset) as u32
    }

    /// Whether the name stands anywhere in the file as a whole word.
    pub fn mentions(&self, name: &str) -> bool {
        self.mentions_in(&(0..self.text.len()), name)
    }

    pub fn mentions_in(&self, span: &Span, name: &str) -> bool {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let stands_alone =
            |at: usize| !self.text[..at].ends_with(is_word) && !self.text[at + name.len()..].starts_with(is_word);
        self.slice(span).match_indices(name).any(|(at, _)| stands_alone(span.start + at))
    }

    /// That of the line which holds the offset, or of the one before if that line is the last.
    pub fn line_end(&self, offset: usize) -> &'static str {
        let newline = self.text[offset..].find('\n').map(|at| offset + at).or_else(|| self.text.rfind('\n'));
        match newline {
            Some(at) if self.text[..at].ends_with('\r') => "\r\n",
            Some(at) if self.bytes[self.byte_offset(at)] == b'\r' => "\r",
            _ => "\n",
        }
    }

    /// Whether nothing but a comment follows the offset on its line.
    pub fn ends_line(&self, offset: usize) -> bool {
        let comment = self.rest_of_line(offset).trim();
        let is_closed = comment.starts_with("/*") && comment.find("*/") == Some(comment.len() - 2);
        comment.is_empty() || comment.starts_with("//") || is_closed
    }

    /// A line end, and the indentation of the line that holds the offset.
    pub fn break_before(&self, offset: usize) -> String {
        let line = &self.text[self.text[..offset].rfind('\n').map_or(0, |at| at + 1)..offset];
        format!("{}{}", self.line_end(offset), &line[..line.len() - line.trim_start().len()])
    }

    /// Puts statements after one, each on a line of its own, unless more code shares that one's last line.
    pub fn insert_after(&self, statement: &Span, lines: &[impl AsRef<str>]) -> Edit {
        let (offset, separator) = match self.ends_line(statement.end) {
            true => (statement.end + self.rest_of_line(statement.end).len(), self.break_before(statement.start)),
            false => (statement.end, " ".to_owned()),
        };
        Edit { span: offset..offset, text: lines.iter().flat_map(|line| [&separator, line.as_ref()]).collect() }
    }

    /// The whole file with these edits, and the lines that each edit then occupies.
    pub fn edited(&self, edits: &[Edit<impl AsRef<[u8]>>]) -> (Vec<u8>, Vec<RangeInclusive<u32>>) {
        let (body, lines) = self.excerpt(&(0..self.text.len()), edits);
        ([&self.bytes[..self.byte_offset(0)], &body].concat(), lines)
    }

    /// The same for a part of the file. Edits at one offset keep their order.
    pub fn excerpt(&self, span: &Span, edits: &[Edit<impl AsRef<[u8]>>]) -> (Vec<u8>, Vec<RangeInclusive<u32>>) {
        let mut order: Vec<usize> = (0..edits.len()).collect();
        order.sort_by_key(|&index| edits[index].span.start);
        let (mut bytes, mut lines) = (Vec::new(), vec![1..=1; edits.len()]);
        let (mut position, mut line) = (span.start, 1);
        for index in order {
            let (Edit { span, text }, from) = (&edits[index], self.byte_offset(position));
            let kept = &self.bytes[from..self.byte_offset(span.start.max(position))];
            line += count_lines(kept);
            let opens_line = matches!(text.as_ref(), [b'\n' | b'\r', ..]);
            let first = line + u32::from(opens_line);
            line += count_lines(text.as_ref());
            lines[index] = first..=line;
            bytes.extend([kept, text.as_ref()].concat());
            position = span.end.max(position);
        }
        bytes.extend(&self.bytes[self.byte_offset(position)..self.byte_offset(span.end)]);
        (bytes, lines)
    }

    fn rest_of_line(&self, offset: usize) -> &str {
        self.text[offset..].split(['\r', '\n']).next().unwrap_or_default()
    }

    fn byte_offset(&self, offset: usize) -> usize {
        let (in_text, in_bytes) = self.landmarks[self.landmarks.partition_point(|mark| mark.0 <= offset) - 1];
        in_bytes + offset - in_text
    }
}

pub fn rewrite(project: &Project, rewrite: &Rewrite) -> Result<()> {
    let (path, name) = (project.root.join(&rewrite.path), &rewrite.path);
    if fs::read(&path).ok().as_ref() != Some(&rewrite.before) {
        return Err(Error::new(format!("{name} was edited while `fix` ran, so it was left alone")));
    }
    if fs::metadata(&path).is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(Error::new(format!("{name} is read-only")));
    }
    project::write_whole(&path, &rewrite.after)
}

fn count_lines(bytes: &[u8]) -> u32 {
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).count() as u32
}
