//! DIMACS: a line `p edge vertices edges`, and then `e from to` for each edge, counting from 1.

use super::header::Header;
use super::lines::{Line, whole_number};
use super::{Names, Read};
use crate::error::Error;

/// The count costs the file nothing, so it needs a limit of its own.
const MOST_VERTICES: u64 = 1 << 24;

fn words<'a>(line: &Line<'a>) -> Vec<&'a str> {
    let parts = |it: char| it.is_whitespace() || matches!(it, ',' | ';' | '"');
    line.text.split(parts).filter(|word| !word.is_empty()).collect()
}

pub(super) fn is_form_of(lines: &[Line<'_>]) -> bool {
    let is_problem = |line: &Line<'_>| {
        line.text.starts_with(['p', 'P', '"'])
            && matches!(words(line)[..], ["p" | "P", _, count, _] if whole_number(count).is_some())
    };
    // Under a header, p is a vertex. A comment may hold the words of a header too.
    let is_header = |line: &Line<'_>| {
        !matches!(words(line)[..], ["c" | "C", ..]) && matches!(Header::of(line), Ok(Some(_)))
    };
    lines.iter().any(is_problem) && !lines.first().is_some_and(is_header)
}

pub(super) fn read(lines: &[Line<'_>]) -> Read {
    let (mut problem, mut edges) = (None, Vec::new());
    for line in lines {
        let number = |word: &str| {
            whole_number(word).ok_or_else(|| line.reject("write whole numbers of 0 or more"))
        };
        match (&words(line)[..], problem) {
            (["c" | "C", ..], _) | (["n" | "N", _, _], Some(_)) => {}
            (["p" | "P", _, vertices, edges], None) => {
                problem = Some((line, number(vertices)?, number(edges)?));
                if number(vertices)? > MOST_VERTICES {
                    return Err(Error::TooLarge(format!(
                        "a graph file may have {MOST_VERTICES} vertices; use a smaller one"
                    )));
                }
            }
            (
                ["e" | "E" | "a" | "A", from, to]
                | ["e" | "E" | "a" | "A", from, to, _]
                | [from, to],
                Some((_, count, _)),
            ) => {
                let vertex = |word| match number(word)? {
                    vertex if (1..=count).contains(&vertex) => Ok(vertex as usize - 1),
                    other => Err(line.reject(format_args!(
                        "there is no vertex {other}; DIMACS numbers them from 1 to {count}"
                    ))),
                };
                edges.push((vertex(from)?, vertex(to)?));
            }
            (_, None) => return Err(line.reject("only comments, with c, go before the p line")),
            (_, Some(_)) => return Err(line.reject("this is no DIMACS edge; write one as e 1 2")),
        }
    }
    let (line, count, promised) = problem.expect("the form has a p line");
    // Some files count each edge both ways but list it once.
    let listed = edges.len() as u64;
    if listed < promised && 2 * listed != promised {
        return Err(line.reject(format_args!(
            "only {listed} edges follow; restore the rest, or correct the count"
        )));
    }
    Ok((Names::Numbered { first: 1, count: count as usize }, edges))
}
