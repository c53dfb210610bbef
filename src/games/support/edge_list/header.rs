//! The line that names the columns of an edge list.

use super::lines::Line;
use crate::error::Error;

/// The column titles that mark a header, in lower case and without spaces or underscores.
pub(super) const TITLES: [[&str; 2]; 9] = [
    ["source", "target"],
    ["source", "destination"],
    ["src", "dst"],
    ["from", "to"],
    ["fromnodeid", "tonodeid"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
    ["id1", "id2"],
    ["parent", "child"],
];

fn titled_columns(titles: &[&str]) -> Option<[usize; 2]> {
    let column = |title: &str| {
        titles.iter().position(|it| it.replace([' ', '_'], "").eq_ignore_ascii_case(title))
    };
    TITLES.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))
}

#[derive(PartialEq)]
pub(super) struct Header<'a> {
    titles: Vec<&'a str>,
    /// Those of an edge's ends.
    columns: [usize; 2],
    /// `None` if blanks only line the columns up.
    separator: Option<char>,
}

impl<'a> Header<'a> {
    /// `None` if `line` is no header.
    pub(super) fn of(line: &Line<'a>) -> Result<Option<Self>, Error> {
        let fields = line.fields()?;
        if titled_columns(&fields).is_none() {
            return Ok(None);
        }
        let is_table = |&sign: &char| line.cells(sign).ends_with(&fields);
        let separator = line.separator().filter(is_table);
        let titles = separator.map_or(fields, |sign| line.cells(sign));
        Ok(titled_columns(&titles).map(|columns| Self { titles, columns, separator }))
    }

    /// The titles of an edge's ends.
    pub(super) fn ends(&self) -> [&'a str; 2] {
        self.columns.map(|column| self.titles[column])
    }

    /// The vertices of a later line. One that does not fit the columns gives all its fields.
    pub(super) fn vertices(&self, line: &Line<'a>) -> Result<Vec<&'a str>, Error> {
        let (fields, width) = (line.fields()?, self.titles.len());
        let cells = self.separator.map(|sign| line.cells(sign));
        let row = cells.filter(|cells| (2..=width).contains(&cells.len()));
        let row = row.filter(|_| line.separator().is_some()).unwrap_or(fields);
        Ok(match (2..=width).contains(&row.len()) {
            true => self.columns.map(|column| row.get(column).copied().unwrap_or("")).to_vec(),
            false => row,
        })
    }
}
