//! All of a side's legal formations: counting them, numbering them, and moving among them.

use shakmaty::{Bitboard, Rank, Role, Square};

use super::setup::{broken_rules, snap_square, zone};
use super::{Formation, MEN};
use crate::chance::Dice;
use crate::football::{Ends, Side};

/// The legal formations of one side, numbered from zero.
///
/// A formation is a front (pawns and rooks) and a backfield. Every front leaves the same number
/// of backfields, so a number splits into one digit for the front and one for each back.
#[derive(Clone, Debug)]
pub struct Space {
    side: Side,
    ends: Ends,
    fronts: Vec<Front>,
}

#[derive(Clone, Debug)]
struct Front {
    pawns: [Square; 5],
    rooks: [Square; 2],
    /// Where the king may stand.
    king: Bitboard,
    /// Where the bishop and the knights may stand, if the king does not.
    backs: Bitboard,
}

impl Front {
    fn backfields(&self) -> u64 {
        let free = self.backs.count() as u64 - 1;
        self.king.count() as u64 * free * pairs_among(free - 1)
    }
}

impl Space {
    pub fn new(side: Side, ends: Ends) -> Self {
        let line: Vec<Square> = zone(side, Role::Pawn).into_iter().collect();
        let mut space = Self { side, ends, fronts: Vec::new() };
        for &pawns in line.array_windows::<5>() {
            let rook_squares = zone(side, Role::Rook) & !Bitboard::from_iter(pawns);
            for index in 0..pairs_among(rook_squares.count() as u64) {
                let rooks = nth_pair(rook_squares, index);
                let backs =
                    zone(side, Role::Knight) & !Bitboard::from_iter(pawns.into_iter().chain(rooks));
                let front = match side {
                    Side::Defense => Front { pawns, rooks, king: backs, backs },
                    Side::Offense => {
                        let king = Square::from_coords(pawns[2].file(), Rank::Second);
                        let backs = backs.without(snap_square(king));
                        Front { pawns, rooks, king: king.into(), backs }
                    }
                };
                if space.contains(space.behind(&front, 0)) {
                    space.fronts.push(front);
                }
            }
        }
        space
    }

    pub fn count(&self) -> u64 {
        self.fronts.iter().map(Front::backfields).sum()
    }

    pub fn contains(&self, formation: Formation) -> bool {
        formation.side == self.side && broken_rules(formation, self.ends).is_empty()
    }

    /// A formation drawn uniformly.
    pub fn sample(&self, dice: &mut Dice) -> Formation {
        self.nth(dice.below(self.fronts.len() as u64 * self.fronts[0].backfields()))
    }

    fn nth(&self, number: u64) -> Formation {
        let fronts = self.fronts.len() as u64;
        self.behind(&self.fronts[(number % fronts) as usize], number / fronts)
    }

    fn behind(&self, front: &Front, mut number: u64) -> Formation {
        let mut next_among = |squares: Bitboard| {
            let choices = squares.count() as u64;
            let square = nth_square(squares, number % choices);
            number /= choices;
            square
        };
        let king = next_among(front.king);
        let bishop = next_among(front.backs.without(king));
        let [n1, n2] = nth_pair(front.backs.without(king).without(bishop), number);
        let ([r1, r2], [p1, p2, p3, p4, p5]) = (front.rooks, front.pawns);
        Formation::sorted(self.side, [king, r1, r2, bishop, n1, n2, p1, p2, p3, p4, p5])
    }

    /// A different legal formation one small change away: a piece moved, two pieces exchanged, or
    /// the line shifted by a file. Such steps lead from any formation to any other.
    pub fn neighbour(&self, formation: Formation, dice: &mut Dice) -> Formation {
        const PIECES: usize = 6;
        loop {
            let mut squares = formation.squares;
            let piece = dice.index(PIECES + 1);
            if piece == PIECES {
                shift_line(self.side, &mut squares, *dice.pick(&[-1, 1]));
            } else {
                let (role, from) = formation.men().nth(piece).expect("pieces lead the roster");
                let targets = zone(self.side, role);
                relocate(
                    &mut squares,
                    from,
                    nth_square(targets, dice.below(targets.count() as u64)),
                );
            }
            let changed = Formation::sorted(self.side, squares);
            if changed != formation && self.contains(changed) {
                return changed;
            }
        }
    }
}

/// Moves the pawn at one end of the line to the other end; the quarterback keeps behind the middle.
fn shift_line(side: Side, squares: &mut [Square; MEN], step: i32) {
    let [king, .., first, _, _, _, last] = *squares;
    let (trailing, leading) = if step > 0 { (first, last) } else { (last, first) };
    let Some(file) = leading.file().offset(step) else {
        return;
    };
    relocate(squares, trailing, Square::from_coords(file, leading.rank()));
    if let (Side::Offense, Some(behind_middle)) = (side, king.offset(step)) {
        relocate(squares, king, behind_middle);
        relocate(squares, snap_square(king), snap_square(behind_middle));
    }
}

/// Exchanges whatever stands on two squares.
fn relocate(squares: &mut [Square; MEN], one: Square, other: Square) {
    for square in squares {
        if *square == one {
            *square = other;
        } else if *square == other {
            *square = one;
        }
    }
}

fn pairs_among(things: u64) -> u64 {
    things * (things - 1) / 2
}

fn nth_square(squares: Bitboard, index: u64) -> Square {
    squares.into_iter().nth(index as usize).expect("the index is below the count")
}

fn nth_pair(squares: Bitboard, index: u64) -> [Square; 2] {
    let high = (1..).find(|&high| pairs_among(high + 1) > index).expect("pairs grow without bound");
    [nth_square(squares, index - pairs_among(high)), nth_square(squares, high)]
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;
    use crate::chance::Seed;

    #[test]
    fn the_counts_come_out_of_the_rules() {
        assert_eq!(Space::new(Side::Offense, Ends::Flanking).count(), 18_480);
        assert_eq!(Space::new(Side::Offense, Ends::Anywhere).count(), 55_440);
        assert_eq!(Space::new(Side::Defense, Ends::Flanking).count(), 33_396_000);
    }

    #[test]
    fn different_numbers_give_different_legal_formations() {
        for (side, stride) in [(Side::Offense, 1), (Side::Defense, 997)] {
            let space = Space::new(side, Ends::Anywhere);
            assert!(space.fronts.iter().all(|f| f.backfields() == space.fronts[0].backfields()));
            let mut seen = HashSet::new();
            for formation in (0..space.count()).step_by(stride).map(|number| space.nth(number)) {
                assert!(space.contains(formation) && seen.insert(formation), "{formation}");
            }
        }
    }

    /// How many standard deviations Pearson's statistic lies from its mean under uniformity.
    fn departure<K: Eq + std::hash::Hash>(side: Side, kinds: u32, kind: fn(Formation) -> K) -> f64 {
        const EXPECTED: u32 = 10;
        let (space, mut dice) = (Space::new(side, Ends::Flanking), Seed(1).dice(0));
        let mut counts = HashMap::new();
        for _ in 0..kinds * EXPECTED {
            *counts.entry(kind(space.sample(&mut dice))).or_insert(0.0) += 1.0;
        }
        let squares: f64 = counts.values().map(|count| count * count).sum();
        let statistic = squares / f64::from(EXPECTED) - f64::from(kinds * EXPECTED);
        let freedom = f64::from(kinds - 1);
        (statistic - freedom).abs() / (2.0 * freedom).sqrt()
    }

    #[test]
    fn sampling_is_uniform() {
        assert!(departure(Side::Offense, 18_480, |formation| formation) < 3.0);
        // The defenses are too many to count one by one, so they go in classes of equal size.
        let front_and_king = |f: Formation| (f.squares[..3].to_vec(), f.squares[6]);
        assert!(departure(Side::Defense, 220 * 25, front_and_king) < 3.0);
    }

    #[test]
    fn small_steps_reach_every_front() {
        for side in Side::BOTH {
            let (space, mut dice) = (Space::new(side, Ends::Anywhere), Seed(2).dice(0));
            let mut formation = space.nth(0);
            let mut fronts = HashSet::new();
            for _ in 0..30_000 {
                formation = space.neighbour(formation, &mut dice);
                fronts.insert((formation.squares_of(Role::Pawn), formation.squares_of(Role::Rook)));
            }
            assert_eq!(fronts.len(), space.fronts.len());
        }
    }
}
