//! A table reduced to no more dots than a page has pixels.

use super::palette::Colour;
use super::svg::{Axis, PAGE};
use crate::error::Error;

/// One summary for each block of cells, row after row from the bottom.
pub(super) struct Blocks<T> {
    pub(super) summaries: Vec<T>,
    pub(super) across: usize,
    /// The rows and the columns of a block.
    pub(super) sides: (usize, usize),
}

impl<T> Blocks<T> {
    /// Asks for each cell once, row after row, and holds only one row of blocks at a time.
    pub(super) fn new<Cell>(
        rows: Axis<'_>,
        columns: Axis<'_>,
        mut cell: impl FnMut(u64, u64) -> Result<Cell, Error>,
        summarise: impl Fn(&mut [Cell]) -> T,
    ) -> Result<Self, Error> {
        let [high, wide] = [rows, columns].map(|axis| axis.len.div_ceil(PAGE).max(1));
        let across = columns.len.div_ceil(wide);
        let (mut summaries, mut open) = (Vec::new(), Vec::new());
        open.resize_with(across, Vec::new);
        for row in 0..rows.len {
            for column in 0..columns.len {
                open[column / wide]
                    .push(cell(rows.first + row as u64, columns.first + column as u64)?);
            }
            if (row + 1) % high == 0 || row + 1 == rows.len {
                summaries.extend(open.iter_mut().map(|cells| summarise(cells)));
                open.iter_mut().for_each(Vec::clear);
            }
        }
        Ok(Self { summaries, across, sides: (high, wide) })
    }

    pub(super) fn are_cells(&self) -> bool {
        self.sides == (1, 1)
    }

    /// A PNG image with a pixel for each block, of which there is at least one.
    pub(super) fn png(&self, colours: &[Colour], colour_of: impl Fn(&T) -> usize) -> Vec<u8> {
        let lines = self.summaries.chunks(self.across).rev();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.across as u32, lines.len() as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_palette(colours.iter().flat_map(|colour| colour.0).collect::<Vec<_>>());
        let pixels: Vec<u8> = lines.flatten().map(|summary| colour_of(summary) as u8).collect();
        (encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels)))
            .expect("the pixels fill the image, and memory takes every write");
        bytes
    }
}
