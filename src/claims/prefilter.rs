//! A cheap test for whether a claim may be near. Most games never match, and need no `Timeline`.

use shakmaty::Bitboard;

use crate::chess::FIFTY_MOVES;

/// The fewest plies without a capture or pawn move after which a move can complete a threefold.
const SHORTEST_RUN: usize = 7;

pub struct ClaimPrefilter {
    /// By the halfmove clock: the squares of the side to move, and of the other.
    squares: [[Bitboard; 2]; FIFTY_MOVES as usize - 1],
}

impl Default for ClaimPrefilter {
    fn default() -> Self {
        Self { squares: [[Bitboard::EMPTY; 2]; _] }
    }
}

impl ClaimPrefilter {
    /// Takes the next position. It matches wherever one move could reach fifty moves, or a placement
    /// that has stood twice, and so at or before the first moment of every draw rule.
    #[inline]
    pub fn matches(&mut self, halfmoves: u32, sides: [Bitboard; 2]) -> bool {
        let clock = halfmoves as usize;
        let Some(slot) = self.squares.get_mut(clock) else { return true };
        *slot = sides;
        clock >= SHORTEST_RUN && self.is_a_move_from_repeating(clock)
    }

    fn is_a_move_from_repeating(&self, clock: usize) -> bool {
        let [ours, theirs] = self.squares[clock];
        let is_a_move_away = |&&[mover, waiter]: &&[Bitboard; 2]| {
            mover == theirs && (waiter & !ours).single_square().is_some()
        };
        let with_other_turn = self.squares[..clock].iter().rev().step_by(2);
        with_other_turn.filter(is_a_move_away).nth(1).is_some()
    }
}
