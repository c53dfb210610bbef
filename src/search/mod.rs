//! Methods that list positions and moves before they solve any, and so cope with cycles.

mod explorer;
mod moves;
mod nearest;
mod retrograde;
mod smith;

pub(crate) use explorer::Explorer;
pub(crate) use moves::{Id, Moves, Origins};
pub(crate) use nearest::{Nearest, Wanted};
pub(crate) use retrograde::{Analysis, Status};
pub(crate) use smith::find_smith_values;
