//! A small canvas that the SVG pictures share.

use crate::error::Error;

const MOST_PER_SIDE: u64 = 256;
pub(super) const INK: &str = "#1a1a1a";
/// The side of a cell.
pub(super) const CELL: u64 = 24;
const TITLE_HEIGHT: u64 = 36;
const MARGIN: u64 = 12;
/// About the width of a character of the labels.
const CHARACTER: u64 = 7;

/// Rows and columns of cells, counted from zero at the lower left, with a title and a legend.
pub(super) struct Canvas {
    body: String,
    left: u64,
    rows: u64,
    width: u64,
    height: u64,
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

impl Canvas {
    /// Each axis is its first label and its length.
    pub(super) fn new(
        title: &str,
        legend: &str,
        rows: (u64, u64),
        columns: (u64, u64),
    ) -> Result<Self, Error> {
        if rows.1.max(columns.1) > MOST_PER_SIDE {
            return Err(Error::TooLarge(format!(
                "a picture takes at most {MOST_PER_SIDE} rows and {MOST_PER_SIDE} columns, not {} by {}; draw less",
                rows.1, columns.1
            )));
        }
        let label_width = |(first, len): (u64, u64)| {
            CHARACTER * first.saturating_add(len).to_string().len() as u64
        };
        let left = MARGIN + label_width(rows) + 6;
        let text_width =
            (9 * title.chars().count() as u64).max(CHARACTER * legend.chars().count() as u64);
        let width = left + (columns.1 * CELL).max(text_width) + MARGIN;
        let bottom = TITLE_HEIGHT + rows.1 * CELL;
        let mut canvas =
            Self { body: String::new(), left, rows: rows.1, width, height: bottom + 50 };

        canvas.text(left, 24, r#"font-size="15" font-weight="bold""#, title);
        canvas.text(left, bottom + 38, r#"font-size="12""#, legend);
        for row in 0..rows.1 {
            let label = (rows.0 + row).to_string();
            canvas.text(
                left - 6,
                canvas.corner(row, 0).1 + 16,
                r#"font-size="11" text-anchor="end""#,
                &label,
            );
        }
        for column in (0..columns.1).step_by(label_width(columns).div_ceil(CELL - 2) as usize) {
            let (x, label) = (left + column * CELL + CELL / 2, (columns.0 + column).to_string());
            canvas.text(x, bottom + 16, r#"font-size="11" text-anchor="middle""#, &label);
        }
        Ok(canvas)
    }

    fn corner(&self, row: u64, column: u64) -> (u64, u64) {
        (self.left + column * CELL, TITLE_HEIGHT + (self.rows - 1 - row) * CELL)
    }

    fn text(&mut self, x: u64, y: u64, attributes: &str, text: &str) {
        self.body += &format!("<text x=\"{x}\" y=\"{y}\" {attributes}>{}</text>\n", escape(text));
    }

    pub(super) fn cell(&mut self, row: u64, column: u64, fill: &str, ink: &str, mark: &str) {
        let (x, y) = self.corner(row, column);
        let side = CELL - 1;
        self.body += &format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{side}\" height=\"{side}\" fill=\"{fill}\"/>\n"
        );
        if !mark.is_empty() {
            let size = (34 / mark.chars().count()).clamp(1, 13);
            let attributes = format!(
                r#"font-size="{size}" font-weight="bold" text-anchor="middle" fill="{ink}""#
            );
            self.text(x + side / 2, y + 16, &attributes, mark);
        }
    }

    pub(super) fn finish(self, title: &str) -> String {
        let Self { body, width, height, .. } = self;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" fill=\"{INK}\" role=\"img\">\n\
             <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n",
            escape(title)
        )
    }
}
