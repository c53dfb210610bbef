//! A proved quotient, as users see it.

use std::fmt;
use std::hash::Hash;
use std::ops::ControlFlow::Break;

use super::components::Components;
use super::monoid::{IDENTITY, Monoid};
use super::numbering::Numbering;
use super::presentation::{Presentation, Word};
use crate::game::Game;
use crate::values::Outcome;

/// The misère quotient of some positions: what takes the place of the nim-sum in misère play.
///
/// It is a finite commutative monoid. Each position has an [`Element`], and a sum is lost exactly
/// when the product of its elements lies in the *P-portion*. That is proved for all sums of the
/// positions asked about and of those that play from them can reach. It prints as a presentation.
///
/// ```
/// use impartial::games::{Nim, heaps::Heaps};
/// use impartial::{Outcome, Solver};
///
/// let quotient = Solver::new(Nim).misere_quotient([Heaps::from(2)])?;
/// assert_eq!(quotient.to_string(), "<a,b | a^2=1, b^3=b>, P = {a, b^2}");
/// assert_eq!(quotient.outcome(&Nim, &[Heaps::new([2; 100])]), Some(Outcome::Loss));
/// assert_eq!(quotient.outcome(&Nim, &[Heaps::from(3)]), None);
/// # Ok::<(), impartial::Error>(())
/// ```
#[derive(Clone)]
pub struct Quotient<State> {
    pub(super) monoid: Monoid,
    /// Whether the game's `components` and `canonical` were used.
    pub(super) hooks: bool,
    pub(super) heaps: Numbering<State>,
    pub(super) images: Vec<u32>,
}

impl<State> Quotient<State> {
    /// The number of elements.
    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    /// The number of elements that lose.
    pub fn p_portion_len(&self) -> usize {
        self.p_portion().count()
    }

    /// Every element, the identity first.
    pub fn elements(&self) -> impl Iterator<Item = Element<'_>> {
        (0..self.order() as u32).map(|index| self.at(index))
    }

    /// The elements that lose.
    pub fn p_portion(&self) -> impl Iterator<Item = Element<'_>> {
        self.elements().filter(|element| element.outcome() == Outcome::Loss)
    }

    /// The product of `factors`. `None` if one of them belongs to another quotient.
    pub fn product<'a>(
        &self,
        factors: impl IntoIterator<Item = Element<'a>>,
    ) -> Option<Element<'_>> {
        let times = |x, y: Element<'_>| {
            std::ptr::eq(y.monoid, &self.monoid).then(|| self.monoid.times(x, y.index))
        };
        factors.into_iter().try_fold(IDENTITY, times).map(|index| self.at(index))
    }

    fn at(&self, index: u32) -> Element<'_> {
        Element { monoid: &self.monoid, index }
    }
}

impl<State: Clone + Eq + Hash> Quotient<State> {
    /// The generators `a`, `b`, … of the presentation, each with the first position that has it.
    pub fn generators(&self) -> impl Iterator<Item = (Element<'_>, &State)> {
        let heaps = self.monoid.generators.iter();
        heaps.map(|&heap| (self.at(self.images[heap]), &self.heaps.states()[heap]))
    }

    /// The element of a position of `game`, the game that the quotient was computed for.
    ///
    /// `None` if the quotient does not cover the position.
    pub fn element<G: Game<State = State>>(&self, game: &G, state: &State) -> Option<Element<'_>> {
        game.validate(state).ok()?;
        let add = |x, heap: usize| self.monoid.times(x, self.images[heap]);
        let folded = Components::new(game, self.hooks, &self.heaps).fold(state, add, |_| Break(()));
        folded.continue_value().map(|index| self.at(index))
    }

    /// Who wins the sum of `positions` under misère play. `None` if one of them is not covered.
    pub fn outcome<'a, G: Game<State = State>>(
        &self,
        game: &G,
        positions: impl IntoIterator<Item = &'a State>,
    ) -> Option<Outcome>
    where
        State: 'a,
    {
        let times = |x, state| Some(self.monoid.times(x, self.element(game, state)?.index));
        positions.into_iter().try_fold(IDENTITY, times).map(|index| self.at(index).outcome())
    }
}

impl<State> fmt::Display for Quotient<State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Presentation(&self.monoid).fmt(f)
    }
}

impl<State> fmt::Debug for Quotient<State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Quotient")
            .field("order", &self.order())
            .field("p_portion_len", &self.p_portion_len())
            .finish_non_exhaustive()
    }
}

/// An element of a [`Quotient`]. It prints as a product of generators, such as `ab^2`, or as `1`.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    monoid: &'a Monoid,
    index: u32,
}

impl Element<'_> {
    /// Its place among the quotient's [`elements`](Quotient::elements).
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// Who wins the sums that have this element.
    pub fn outcome(self) -> Outcome {
        Outcome::loss_if(self.monoid.lost[self.index()])
    }
}

/// Elements of different quotients are never equal.
impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.monoid, other.monoid) && self.index == other.index
    }
}

impl Eq for Element<'_> {}

impl Hash for Element<'_> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.index.hash(hasher);
    }
}

impl fmt::Display for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Word::least(self.monoid, self.index).to_string())
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
