//! Counting how often a chess position has stood (FIDE article 9.2.3).

use shakmaty::{Bitboard, Chess, Position};

/// After this many plies without a capture or pawn move the game is over anyway (article 9.6.2).
const REMEMBERED_PLIES: usize = 150;

/// A 64-bit key of all that makes two positions the same. It costs a fraction of a Zobrist hash.
#[inline]
pub fn repetition_key(chess: &Chess) -> u64 {
    // Digits of pi. A full-width product lets every bit of a bitboard reach every bit of the key.
    let mix = |key: u64, squares: Bitboard| {
        let product = u128::from(key ^ squares.0) * 0x243f_6a88_85a3_08d3;
        product as u64 ^ (product >> 64) as u64
    };
    let board = chess.board();
    let en_passant = chess.maybe_ep_square().and_then(|_| chess.legal_ep_square());
    let en_passant = en_passant.map_or(Bitboard::EMPTY, Bitboard::from);
    let rights = chess.castles().castling_rights() | en_passant;
    // White's men, the three bits of each man's role, and the rights.
    let parts = [
        board.white(),
        board.pawns() | board.bishops() | board.queens(),
        board.knights() | board.bishops() | board.kings(),
        board.rooks() | board.queens() | board.kings(),
        rights,
    ];
    parts.into_iter().fold(chess.turn().fold_wb(0x1319_8a2e_0370_7344, 0xa409_3822_299f_31d0), mix)
}

/// The recent positions of one line that could still recur.
#[derive(Debug, Default)]
pub struct Repetitions(Vec<u64>);

impl Repetitions {
    /// Adds the next position.
    #[inline]
    pub fn record(&mut self, chess: &Chess) {
        let kept = if chess.halfmoves() == 0 { 0 } else { self.0.len() };
        self.0.truncate(kept);
        if kept == 2 * REMEMBERED_PLIES {
            self.0.drain(..REMEMBERED_PLIES);
        }
        self.0.push(repetition_key(chess));
    }

    /// Whether the last position has stood at least this often.
    #[inline]
    pub fn has_stood(&self, times: usize) -> bool {
        // Coming back to a position takes four plies.
        let same_turn = self.0.iter().rev().step_by(2);
        self.0.len() + 4 > 4 * times
            && same_turn.filter(|&key| Some(key) == self.0.last()).count() >= times
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::san::San;

    use super::*;

    fn repeats(moves: &str) -> bool {
        let (mut chess, mut repetitions) = (Chess::default(), Repetitions::default());
        for san in moves.split(' ') {
            chess.play_unchecked(san.parse::<San>().unwrap().to_move(&chess).unwrap());
            repetitions.record(&chess);
        }
        repetitions.has_stood(2)
    }

    #[test]
    fn rights_tell_positions_apart_only_if_they_could_be_used() {
        assert!(repeats("e4 e5 Nf3 Nf6 Ng1 Ng8"));
        assert!(!repeats("e4 e5 Ke2 Ke7 Ke1 Ke8"));
        assert!(!repeats("e4 a6 e5 d5 Nf3 Nf6 Ng1 Ng8"));
    }
}
