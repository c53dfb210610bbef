//! Edge lists: two vertices on each line, or one for a vertex that may have no edge.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::lines::{Line, whole_number};
use super::{Names, Read};
use crate::error::Error;

/// The column titles that mark a header, in lower case and without spaces or underscores.
const TITLES: [[&str; 2]; 8] = [
    ["source", "target"],
    ["source", "destination"],
    ["src", "dst"],
    ["from", "to"],
    ["fromnodeid", "tonodeid"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
    ["id1", "id2"],
];

struct Row<'a> {
    line: &'a Line<'a>,
    vertices: Vec<&'a str>,
}

/// The columns of an edge's ends, if `fields` is a header.
fn titled_columns(fields: &[&str]) -> Option<[usize; 2]> {
    let column = |title: &str| {
        fields.iter().position(|field| field.replace([' ', '_'], "").eq_ignore_ascii_case(title))
    };
    TITLES.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))
}

pub(super) fn read<'a>(lines: &'a [Line<'a>]) -> Read {
    let (mut rows, mut header) = (Vec::new(), None);
    for line in lines {
        let fields = line.fields()?;
        if let Some(columns) = titled_columns(&fields) {
            match (&header, rows.first()) {
                (Some((titles, _)), _) if *titles == fields => continue,
                (None, None) => {
                    header = Some((fields, columns));
                    continue;
                }
                // Names such as node1 and node2 may be vertices too.
                _ if fields[columns[0]].ends_with('1') => {}
                _ => return Err(line.reject("a header comes first; put # before what is above")),
            }
        }
        let vertices = match &header {
            Some((titles, columns)) if (2..=titles.len()).contains(&fields.len()) => {
                columns.iter().map(|&column| fields.get(column).copied().unwrap_or("")).collect()
            }
            _ => fields,
        };
        if !(1..=2).contains(&vertices.len()) || vertices.contains(&"") {
            return Err(line.reject(
                "an edge is two vertices; write one edge on each line, put # before a comment, \
                 and for more columns start with a header such as source,target,weight",
            ));
        }
        rows.push(Row { line, vertices });
    }
    check_header(
        lines,
        header.as_ref().map(|(titles, columns)| columns.map(|at| titles[at])),
        &rows,
    )?;
    check_strays(&rows)?;
    Ok(numbered(&rows))
}

/// Refuses a first line that can be read both as an edge and as something else.
fn check_header(
    lines: &[Line<'_>],
    titles: Option<[&str; 2]>,
    rows: &[Row<'_>],
) -> Result<(), Error> {
    let Some((first, rest)) = rows.split_first() else {
        return Err(lines[0].reject("no edge follows this header; write one on each line"));
    };
    if let Some(titles) = titles {
        let is_vertex = rows.iter().flat_map(|row| &row.vertices).any(|name| titles.contains(name));
        let ambiguous =
            "this may be a header or an edge; put the header source,target above an edge";
        return if is_vertex && titles != TITLES[0] {
            Err(lines[0].reject(ambiguous))
        } else {
            Ok(())
        };
    }
    let names = || rest.iter().flat_map(|row| row.vertices.iter().copied());
    // `None` unless all are numbers.
    let highest = names().map(whole_number).collect::<Option<Vec<_>>>();
    let highest = highest.and_then(|numbers| numbers.into_iter().max());
    let is_alone = || names().all(|name| name != first.vertices[0]);
    let title = "this may be a title or part of the graph; put # before a title";
    let numbers = Vec::from_iter(first.vertices.iter().map(|name| whole_number(name)));
    let problem = match (&numbers[..], highest) {
        ([None, None], Some(_)) => title,
        ([None], _) if is_alone() => title,
        (&[Some(count)], Some(highest)) if count >= highest => {
            "this may be a vertex or a count of them; write a count as p edge VERTICES EDGES"
        }
        (&[Some(count), Some(edges)], Some(highest))
            if count >= highest && edges == rest.len() as u64 =>
        {
            "this may be an edge or the counts of vertices and edges; \
             write counts as p edge VERTICES EDGES"
        }
        _ => return Ok(()),
    };
    Err(first.line.reject(format_args!("{problem}, or else start with the header source,target")))
}

/// A stray word or a damaged number would be one more vertex, which changes who wins.
fn check_strays(rows: &[Row<'_>]) -> Result<(), Error> {
    let edges = || rows.iter().filter(|row| row.vertices.len() == 2);
    let is_numeric = |row: &Row<'_>| row.vertices.iter().all(|name| whole_number(name).is_some());
    let wants_number = edges().next().is_some() && edges().all(is_numeric);
    let separated = edges().filter(|row| row.line.has_separator());
    let separated: HashSet<&str> = separated.flat_map(|row| row.vertices.iter().copied()).collect();
    let is_range = |(from, to)| whole_number(from).and(whole_number(to)).is_some();
    let is_rounded = |name: &&str| {
        name.contains('+') && name.parse::<f64>().is_ok() && whole_number(name).is_none()
    };
    for row in rows {
        let problem = match row.vertices[..] {
            _ if row.vertices.iter().any(is_rounded) => "a number is rounded; write it in full",
            [name]
                if wants_number && !is_numeric(row)
                    || row.line.text.starts_with([',', ';', '`'])
                    || name.split_once(['-', '|', ':']).is_some_and(is_range) =>
            {
                "this is no edge; part two vertices by a space or a comma, or put # before it"
            }
            [from, to]
                if !(separated.is_empty()
                    || separated.contains(from)
                    || separated.contains(to)
                    || is_numeric(row)) =>
            {
                "this may be an edge, a title or one name; \
                 part an edge like the others, put # before a title, or quote a name"
            }
            _ => continue,
        };
        return Err(row.line.reject(problem));
    }
    Ok(())
}

/// Numbers keep their order, and names come in the order of their first mention.
fn numbered(rows: &[Row<'_>]) -> (Names, Vec<(usize, usize)>) {
    let mentions = || rows.iter().flat_map(|row| row.vertices.iter().copied());
    let all_numbers = mentions().all(|name| whole_number(name).is_some());
    let spelled = |name| match whole_number(name) {
        Some(number) if all_numbers => Cow::Owned(number.to_string()),
        _ => Cow::Borrowed(name),
    };
    let mut places = HashMap::default();
    let mut names: Vec<_> =
        mentions().map(spelled).filter(|name| places.insert(name.clone(), 0).is_none()).collect();
    if all_numbers {
        names.sort_by_cached_key(|name| whole_number(name));
    }
    places.extend(names.iter().cloned().zip(0..));
    let edges = rows.iter().filter_map(|row| {
        let [from, to] = row.vertices[..] else { return None };
        Some((places[&spelled(from)], places[&spelled(to)]))
    });
    (Names::Listed(names.into_iter().map(Cow::into_owned).collect()), edges.collect())
}
