//! Methods that list positions and moves before they solve any, and so cope with cycles.

mod explorer;
mod moves;
mod nearest;
mod retrograde;
mod smith;

pub(crate) use explorer::Explorer;
pub(crate) use moves::{Id, Moves, Origins};
pub(super) use nearest::{Nearest, Wanted};
pub(super) use retrograde::{Analysis, Status};
pub(super) use smith::find_smith_values;
