//! The queens game as a user would write it, with the board's symmetries by hand.

use impartial::Game;

/// The squares that no queen attacks, as a row of bits each.
type Free = [u16; 16];

/// Place a queen on a square that no other attacks.
pub struct Queens {
    side: usize,
    attacks: Vec<Free>,
}

fn squares(free: Free) -> impl Iterator<Item = (usize, usize)> {
    free.into_iter().enumerate().flat_map(|(row, mut bits)| {
        std::iter::from_fn(move || {
            let column = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some((row, column))
        })
    })
}

fn board(squares: impl Iterator<Item = (usize, usize)>) -> Free {
    let mut free = Free::default();
    squares.for_each(|(row, column)| free[row] |= 1 << column);
    free
}

impl Queens {
    pub fn new(side: usize) -> Self {
        let all = move || (0..side * side).map(move |square| (square / side, square % side));
        let attacks = all().map(|(row, column)| {
            let in_line = |&(r, c): &(usize, usize)| {
                r == row || c == column || r.abs_diff(row) == c.abs_diff(column)
            };
            board(all().filter(in_line))
        });
        Self { side, attacks: attacks.collect() }
    }

    pub fn start(&self) -> Free {
        board((0..self.side.pow(2)).map(|square| (square / self.side, square % self.side)))
    }
}

impl Game for Queens {
    type State = Free;

    fn successors(&self, &free: &Free) -> impl Iterator<Item = Free> {
        squares(free).map(move |(row, column)| {
            let attacked = &self.attacks[row * self.side + column];
            std::array::from_fn(|row| free[row] & !attacked[row])
        })
    }

    fn canonical(&self, free: Free) -> Free {
        let mirrored = |rows: Free| rows.map(|bits| bits.reverse_bits() >> (16 - self.side));
        let flipped = |mut rows: Free| {
            rows[..self.side].reverse();
            rows
        };
        let least = |rows| {
            [mirrored(rows), flipped(rows), flipped(mirrored(rows))]
                .into_iter()
                .fold(rows, Ord::min)
        };
        least(free).min(least(board(squares(free).map(|(row, column)| (column, row)))))
    }

    fn size(&self, free: &Free) -> u64 {
        free.iter().map(|bits| u64::from(bits.count_ones())).sum()
    }
}
