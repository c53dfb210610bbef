//! Listing the solutions of a system in ascending order.

use num_integer::Integer;
use smallvec::SmallVec;

use super::{Constraint, Form, LARGEST_VALUE, Line, Overflow, Relation, System, index_in};

/// The tries in a row after which a search for the next solution may give up.
const MOST_DEAD_ENDS: u64 = 1 << 20;

/// Nested loops over the solutions of a system.
///
/// The first variables are given. The next ones are wanted, and each tuple of them comes up once.
/// Any others only have to exist.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    given: usize,
    wanted: usize,
    /// What the given variables must satisfy.
    guard: System,
    /// One for each variable that is not given, in terms of those before it.
    loops: Vec<Loop>,
    /// The innermost loop with a choice, if it is over a wanted variable.
    line: Option<usize>,
}

#[derive(Clone, Debug)]
enum Loop {
    /// The one value that makes this zero.
    Fixed(Form),
    /// All values within these bounds and congruences.
    Free(Vec<Constraint>),
}

/// The values `next`, `next + step` and so on, up to `last`.
#[derive(Clone, Copy, Debug, Default)]
struct Progression {
    next: i128,
    step: i128,
    last: i128,
}

impl Plan {
    pub(crate) fn new(mut system: System, given: usize, wanted: usize) -> Result<Self, Overflow> {
        let mut loops = Vec::new();
        for variable in (given..system.variables().max(given + wanted)).rev() {
            loops.push(match system.substitute(variable)? {
                Some(equation) => Loop::Fixed(equation),
                None if variable >= given + wanted && !system.mentions(variable) => {
                    Loop::Fixed(Form::variable(variable))
                }
                None => Loop::Free(system.project(variable)?),
            });
        }
        loops.reverse();
        let innermost = loops.iter().rposition(|it| matches!(it, Loop::Free(_)));
        let line = innermost.filter(|&depth| depth < wanted);
        Ok(Self { given, wanted, guard: system, loops, line })
    }

    /// What every solution asks of the given variables.
    pub(crate) fn guard(&self) -> &System {
        &self.guard
    }

    /// A bound on each variable that is not given, or `None` where it has none, if no given one
    /// is above `largest_given`.
    pub(crate) fn bounds(&self, largest_given: i128) -> Vec<Option<i128>> {
        let mut bounds = vec![Some(largest_given); self.given];
        for nested in &self.loops {
            let bound = match nested {
                _ if self.guard.is_contradictory() => Some(0),
                Loop::Fixed(equation) => upper_bound(&equation.clone().map(|it| -it), &bounds),
                Loop::Free(constraints) => {
                    let limits =
                        constraints.iter().filter(|it| it.relation == Relation::AtLeastZero);
                    limits.filter_map(|it| upper_bound(&it.form, &bounds)).min()
                }
            };
            bounds.push(bound);
        }
        bounds.split_off(self.given)
    }

    /// A cursor before the first solution.
    pub(crate) fn solutions(&self, given: &[u64]) -> Cursor<'_> {
        let mut cursor = Cursor {
            plan: self,
            values: SmallVec::from_elem(0, self.given + self.loops.len()),
            rest: SmallVec::from_elem(Progression::default(), self.loops.len()),
            started: false,
        };
        cursor.restart(given);
        cursor
    }
}

/// The most that `form >= 0` allows the variable that comes after those with `bounds`.
fn upper_bound(form: &Form, bounds: &[Option<i128>]) -> Option<i128> {
    let mut room = i128::from(form.constant);
    for (&factor, bound) in form.factors().iter().zip(bounds).filter(|&(&factor, _)| factor > 0) {
        room = room.saturating_add((*bound)?.saturating_mul(factor.into()));
    }
    let divisor = -i128::from(form.factor(bounds.len()));
    (divisor > 0).then(|| if room == i128::MAX { room } else { room.max(0) / divisor })
}

impl Loop {
    /// The values of the variable that follows `outer`.
    #[inline]
    fn values(&self, outer: &[i128]) -> Option<Progression> {
        let constraints = match self {
            Self::Free(constraints) => constraints,
            Self::Fixed(equation) => {
                let value = divide_down(-equation.at(outer), equation.factor(outer.len()));
                return Some(Progression { next: value, step: 1, last: value });
            }
        };
        let mut values = Progression { next: 0, step: 1, last: i128::MAX };
        let mut lowest = 0;
        for Constraint { form, relation } in constraints {
            let (factor, rest) = (form.factor(outer.len()), form.at(outer));
            match *relation {
                Relation::MultipleOf(modulus) => values.keep_multiples(factor, rest, modulus)?,
                _ if factor > 0 => lowest = lowest.max(-divide_down(rest, factor)),
                _ => values.last = values.last.min(divide_down(rest, -factor)),
            }
        }
        values.next = match values.step {
            1 => lowest,
            step => lowest + (values.next - lowest).rem_euclid(step),
        };
        (values.next <= values.last).then_some(values)
    }
}

#[inline]
fn divide_down(number: i128, divisor: i64) -> i128 {
    if divisor == 1 { number } else { number.div_euclid(divisor.into()) }
}

impl Progression {
    /// Keeps the values that make `factor * value + rest` a multiple of `modulus`, if any do.
    fn keep_multiples(&mut self, factor: i64, rest: i128, modulus: i64) -> Option<()> {
        let residue = |number: i128| number.rem_euclid(modulus.into()) as i64;
        let missing = residue(-rest - i128::from(factor) * self.next);
        let gain = residue(i128::from(factor) * self.step).extended_gcd(&modulus);
        if missing % gain.gcd != 0 {
            return None;
        }
        let period = modulus / gain.gcd;
        self.next += self.step * i128::from((missing / gain.gcd * gain.x).rem_euclid(period));
        // Only one value in range is left after a step this long, so a longer one need not be exact.
        self.step = (self.step * i128::from(period)).min(2 * LARGEST_VALUE);
        (self.next <= LARGEST_VALUE).then_some(())
    }
}

/// A place among the solutions of a [`Plan`].
#[derive(Debug)]
pub(crate) struct Cursor<'a> {
    plan: &'a Plan,
    values: SmallVec<[i128; 8]>,
    /// What each loop has yet to visit.
    rest: SmallVec<[Progression; 4]>,
    started: bool,
}

impl Cursor<'_> {
    /// Goes back before the first solution, with other given values.
    pub(crate) fn restart(&mut self, given: &[u64]) {
        self.values.iter_mut().zip(given).for_each(|(value, &given)| *value = given.into());
        self.started = false;
    }

    /// Goes to the next solution, and returns its wanted variables. Do not call it after `None`.
    pub(crate) fn advance(&mut self) -> Option<&[i128]> {
        self.advance_within(u64::MAX).ok().flatten()
    }

    /// [`advance`](Self::advance), unless it takes very long.
    ///
    /// A loop cannot foresee remainders further in, so it may try 10^18 values that lead nowhere.
    pub(crate) fn advance_or_give_up(&mut self) -> Result<Option<&[i128]>, Overflow> {
        self.advance_within(MOST_DEAD_ENDS)
    }

    #[inline]
    fn advance_within(&mut self, mut dead_ends: u64) -> Result<Option<&[i128]>, Overflow> {
        let Plan { given, wanted, guard, loops, .. } = self.plan;
        let (values, rest) = (&mut self.values[..], &mut self.rest[..]);
        // The loops before `depth` have begun.
        let mut depth = *wanted;
        let mut goes_deeper = !std::mem::replace(&mut self.started, true);
        if goes_deeper {
            if guard.is_contradictory() || !guard.constraints().iter().all(|it| it.holds(values)) {
                return Ok(None);
            }
            depth = 0;
        }
        loop {
            if !goes_deeper {
                let unfinished = rest[..depth].iter().rposition(|it| it.next <= it.last);
                let Some(unfinished) = unfinished else { return Ok(None) };
                depth = unfinished;
            } else if depth == loops.len() {
                return Ok(Some(&self.values[*given..given + wanted]));
            } else if let Some(found) = loops[depth].values(&values[..given + depth]) {
                rest[depth] = found;
            } else {
                dead_ends = dead_ends.checked_sub(1).ok_or(Overflow)?;
                goes_deeper = false;
                continue;
            }
            values[given + depth] = rest[depth].next;
            rest[depth].next += rest[depth].step;
            depth += 1;
            goes_deeper = true;
        }
    }

    /// Goes over the next solutions that lie on one line, as cells of a box that holds them all.
    pub(crate) fn next_line(&mut self, sides: &[u64]) -> Option<Line> {
        let cell = |sizes: &[i128]| index_in(sides, sizes.iter().map(|&size| size as u64));
        let mut line = Line { first: self.advance().map(cell)?, stride: 1, len: 1 };
        if let Some(depth) = self.plan.line
            && let Progression { next, step, last } = self.rest[depth]
            && next <= last
        {
            line.len = 2 + divide_down(last - next, step as i64) as usize;
            line.stride = self.advance().map(cell)? - line.first;
            self.rest[depth].last = -1;
        }
        Some(line)
    }
}
