//! graph6: the vertex count and the upper triangle of the adjacency matrix, six bits to a letter.

use super::lines::Line;
use super::{Names, Read};

const HEADER: &str = ">>graph6<<";

/// The vertex count and the matrix, if the text has the right letters and the right length.
fn parts(text: &str) -> Option<(usize, &[u8])> {
    let bytes = text.strip_prefix(HEADER).unwrap_or(text).as_bytes();
    bytes.iter().all(|byte| (63..=126).contains(byte)).then_some(())?;
    let (count, matrix) = match bytes {
        [126, 126, rest @ ..] => rest.split_at_checked(6)?,
        [126, rest @ ..] => rest.split_at_checked(3)?,
        _ => bytes.split_at_checked(1)?,
    };
    let count = count.iter().fold(0, |high, byte| high << 6 | u128::from(byte - 63));
    let pairs = count * count.saturating_sub(1) / 2;
    (pairs.div_ceil(6) == matrix.len() as u128).then_some((count as usize, matrix))
}

/// An edge list with a single word in it would have no edge.
pub(super) fn is_form_of(lines: &[Line<'_>]) -> bool {
    let is_one_word = |line: &Line<'_>| {
        let text = line.text.trim_start_matches([':', '&']);
        text.bytes().all(|byte| (63..=126).contains(&byte))
    };
    lines[0].text.starts_with(">>") || lines.iter().all(is_one_word)
}

pub(super) fn read(lines: &[Line<'_>]) -> Read {
    let lines = if lines[0].text == HEADER && lines.len() > 1 { &lines[1..] } else { lines };
    let (count, matrix) = parts(lines[0].text).ok_or_else(|| {
        lines[0].reject(
            "this is neither an edge nor a whole graph in graph6; \
             check that it is complete, and convert sparse6 or digraph6 first",
        )
    })?;
    if let Some(second) = lines.get(1) {
        return Err(second.reject("a second graph starts here; give one graph at a time"));
    }
    let bits = matrix.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - 63) >> bit & 1));
    let pairs = (0..count).flat_map(|high| (0..high).map(move |low| (low, high)));
    let edges = pairs.zip(bits).filter(|&(_, bit)| bit == 1);
    let both_ways = edges.flat_map(|((low, high), _)| [(low, high), (high, low)]);
    Ok((Names::Numbered { first: 0, count }, both_ways.collect()))
}
