//! Edge lists: two vertices on each line, or one for a vertex that may have no edge.

use std::borrow::Cow;

use foldhash::HashMap;

use super::doubts::{check_header, check_names, check_strays};
use super::header::Header;
use super::lines::{Line, Row, whole_number};
use super::{Names, Read};

pub(super) fn read<'a>(lines: &'a [Line<'a>]) -> Read {
    let (mut rows, mut header) = (Vec::new(), None::<Header<'_>>);
    for line in lines {
        if let Some(found) = Header::of(line)? {
            match (&header, rows.first()) {
                (Some(header), _) if *header == found => continue,
                (None, None) => {
                    header = Some(found);
                    continue;
                }
                // Names such as node1 and node2 may be vertices too.
                _ if found.ends()[0].ends_with('1') => {}
                _ => return Err(line.reject("a header comes first; put # before what is above")),
            }
        }
        let vertices = header.as_ref().map_or_else(|| line.fields(), |it| it.vertices(line))?;
        if !(1..=2).contains(&vertices.len()) || vertices.contains(&"") {
            return Err(line.reject(
                "an edge is two vertices; write one edge on each line, put # before a comment, \
                 and for more columns start with a header such as source,target,weight",
            ));
        }
        rows.push(Row { line, vertices });
    }
    check_names(&rows)?;
    check_header(lines, header.map(|header| header.ends()), &rows)?;
    check_strays(&rows)?;
    Ok(numbered(&rows))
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
