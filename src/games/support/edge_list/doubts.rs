//! Refusing an edge list that could be read as the wrong graph.

use foldhash::HashSet;

use super::header::TITLES;
use super::lines::{Line, QUOTES, Row, whole_number};
use crate::error::Error;

/// The marks of another notation would become part of a name, and so make two vertices of one.
pub(super) fn check_names(rows: &[Row<'_>]) -> Result<(), Error> {
    let is_marked = |name: &&str| {
        let count = |signs: [char; 3]| name.matches(signs).count();
        count(['(', '[', '{']) != count([')', ']', '}'])
            || name.contains([';', '\t'])
            || name.starts_with(['>', ':'])
            || name.ends_with(['<', ':'])
            || (name.ends_with(']') && name.contains('='))
    };
    // As in 1 -> 2 0.5.
    let has_weight = |row: &Row<'_>| match row.vertices[..] {
        [from, to] => to
            .split_once([' ', ':'])
            .is_some_and(|(first, _)| whole_number(from).and(whole_number(first)).is_some()),
        _ => false,
    };
    let mut unquoted = rows.iter().filter(|row| !row.line.text.contains(QUOTES));
    match unquoted.find(|row| row.vertices.iter().any(is_marked) || has_weight(row)) {
        Some(row) => Err(row.line.reject(
            "this may be another notation; write each edge as a b or a,b, or quote the names",
        )),
        None => Ok(()),
    }
}

/// Refuses a first line that can be read both as an edge and as something else.
pub(super) fn check_header(
    lines: &[Line<'_>],
    titles: Option<[&str; 2]>,
    rows: &[Row<'_>],
) -> Result<(), Error> {
    let Some((first, rest)) = rows.split_first() else {
        return Err(lines[0].reject("no edge follows this header; write one on each line"));
    };
    if let Some(titles) = titles {
        let stem = titles[0].strip_suffix('1');
        let is_like_title = |name: &&str| {
            titles.contains(name)
                || stem.and_then(|it| whole_number(name.strip_prefix(it)?)).is_some()
        };
        let is_vertex = rows.iter().flat_map(|row| &row.vertices).any(is_like_title);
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
    let is_alone = || names().all(|name| !first.vertices.contains(&name));
    let rest_is_joined = || HashSet::from_iter(names()).len() < names().count();
    let title = "this may be a title or part of the graph; put # before a title";
    let numbers = Vec::from_iter(first.vertices.iter().map(|name| whole_number(name)));
    let problem = match (&numbers[..], highest) {
        ([None, None], Some(_)) => title,
        ([None], _) if is_alone() => title,
        ([None, None], None) if is_alone() && rest_is_joined() => title,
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
pub(super) fn check_strays(rows: &[Row<'_>]) -> Result<(), Error> {
    let edges = || rows.iter().filter(|row| row.vertices.len() == 2);
    let is_numeric = |row: &Row<'_>| row.vertices.iter().all(|name| whole_number(name).is_some());
    let wants_number = edges().next().is_some() && edges().all(is_numeric);
    let separated = edges().filter(|row| row.line.separator().is_some());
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
