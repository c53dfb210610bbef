//! The lines of a graph file, and their fields.

use std::fmt::Display;

use crate::error::{Error, abridged};

const SEPARATORS: [char; 3] = [',', ';', '\t'];
const SPREADSHEET_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"];
/// The longest come first.
const ARROWS: [&str; 5] = ["-->", "---", "->", "--", "→"];
pub(super) const QUOTES: [char; 3] = ['"', '“', '”'];

/// A line with something on it.
pub(super) struct Line<'a> {
    number: usize,
    /// Without its comment.
    pub(super) text: &'a str,
    /// The same with its blanks, since a tab at the start ends an empty cell.
    untrimmed: &'a str,
}

/// A line of an edge list, read as one vertex or two.
pub(super) struct Row<'a> {
    pub(super) line: &'a Line<'a>,
    pub(super) vertices: Vec<&'a str>,
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

fn is_padding(character: char) -> bool {
    is_blank(character) || SEPARATORS.contains(&character)
}

/// The places of the characters outside double quotes.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quoted = false;
    text.char_indices().filter(move |&(_, character)| {
        quoted ^= QUOTES.contains(&character);
        !quoted
    })
}

fn split(text: &str, parts_at: impl Fn(char) -> bool) -> Vec<&str> {
    let (mut fields, mut start) = (Vec::new(), 0);
    for (at, character) in unquoted(text).filter(|&(_, character)| parts_at(character)) {
        fields.push(&text[start..at]);
        start = at + character.len_utf8();
    }
    fields.push(&text[start..]);
    fields
}

fn bare(field: &str) -> &str {
    field.trim_matches(|it| is_blank(it) || QUOTES.contains(&it))
}

fn without_comment(text: &str) -> &str {
    // Inside a word, as in C#, the sign is part of a name.
    let starts_comment = |&(at, _): &(usize, char)| {
        ["#", "%", "//"].iter().any(|sign| text[at..].starts_with(sign))
            && text[..at].chars().next_back().is_none_or(is_blank)
    };
    &text[..unquoted(text).find(starts_comment).map_or(text.len(), |(at, _)| at)]
}

impl<'a> Line<'a> {
    pub(super) fn all(text: &'a str) -> Result<Vec<Self>, Error> {
        let mut lines = Vec::new();
        for (text, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
            let untrimmed = without_comment(text);
            let line = Self { number, text: untrimmed.trim_matches(is_blank), untrimmed };
            let mut cells = text.split(SEPARATORS).map(|cell| cell.trim_matches(is_blank));
            if cells.any(|cell| SPREADSHEET_ERRORS.contains(&cell)) {
                let line = Self { text, ..line };
                return Err(line.reject("a cell holds a spreadsheet's error; correct it"));
            }
            let comment =
                text[untrimmed.len()..].strip_prefix('#').filter(|_| !line.text.is_empty());
            if comment.is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit())) {
                return Err(Self { text, ..line }.reject(
                    "# may start a comment or be in a name; put a space after it, or quote the name",
                ));
            }
            if line.text.contains('\0') {
                return Err(line.reject("this is not UTF-8 text; save the file as UTF-8"));
            }
            if !line.text.chars().all(|it| is_padding(it) || it == '"') {
                lines.push(line);
            }
        }
        Ok(lines)
    }

    pub(super) fn reject(&self, cause: impl Display) -> Error {
        let text = abridged(format_args!("{:?}", self.text));
        Error::InvalidRules(format!("line {}, {text}: {cause}", self.number))
    }

    /// Without the attributes in braces that NetworkX adds, and without empty cells at the end.
    fn content(&self) -> &'a str {
        let text = self.untrimmed;
        let attributes = unquoted(text).find(|&(_, it)| it == '{' && self.text.ends_with('}'));
        text[..attributes.map_or(text.len(), |(at, _)| at)].trim_end_matches(is_padding)
    }

    /// The comma, semicolon or tab that stands between two of its fields.
    pub(super) fn separator(&self) -> Option<char> {
        let text = self.content().trim_start_matches(is_padding);
        SEPARATORS.into_iter().find(|&sign| unquoted(text).any(|(_, it)| it == sign))
    }

    /// As a row of a table, in which an empty cell keeps its column.
    pub(super) fn cells(&self, separator: char) -> Vec<&'a str> {
        split(self.content(), |it| it == separator).into_iter().map(bare).collect()
    }

    /// Parted by commas, semicolons or tabs if there are any, and otherwise by spaces.
    ///
    /// Empty ones at either end, which spreadsheets leave, are dropped.
    pub(super) fn fields(&self) -> Result<Vec<&'a str>, Error> {
        if self.text.matches(QUOTES).count() % 2 == 1 {
            return Err(self.reject("a quotation mark is not closed; close it"));
        }
        let (text, separator) = (self.content().trim_start_matches(is_padding), self.separator());
        let arrow = unquoted(text).find_map(|(at, _)| {
            ARROWS.iter().find_map(|arrow| Some(vec![&text[..at], text[at..].strip_prefix(arrow)?]))
        });
        let mut fields = match (separator, arrow) {
            (Some(separator), _) => split(text, |it| it == separator),
            (None, Some(ends)) if !ARROWS.iter().any(|arrow| ends[1].contains(arrow)) => ends,
            _ => split(text, is_blank),
        };
        if separator.is_none_or(is_blank) {
            fields.retain(|field| !field.chars().all(is_blank));
        }
        Ok(fields.into_iter().map(bare).collect())
    }
}

/// A vertex's number, in any spelling that a program gives it, such as `07`, `7.0` or `7.0e+00`.
pub(super) fn whole_number(field: &str) -> Option<u64> {
    let (mantissa, exponent) = field.split_once(['e', 'E']).unwrap_or((field, "+0"));
    let (digits, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // With too few digits for its exponent, the number has been rounded.
    let (more, zeros) = fraction.split_at_checked(exponent.strip_prefix('+')?.parse().ok()?)?;
    zeros.bytes().all(|digit| digit == b'0').then(|| [digits, more].concat().parse().ok())?
}
