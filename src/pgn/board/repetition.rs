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
    let rights = chess.castles().castling_rights() | Bitboard::from_iter(chess.legal_ep_square());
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
    /// Adds the next position, and returns how often it has now stood.
    #[inline]
    pub fn record(&mut self, chess: &Chess) -> usize {
        if chess.halfmoves() == 0 {
            self.0.clear();
        } else if self.0.len() == 2 * REMEMBERED_PLIES {
            self.0.drain(..REMEMBERED_PLIES);
        }
        let key = repetition_key(chess);
        self.0.push(key);
        self.0.iter().filter(|&&earlier| earlier == key).count()
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::san::San;

    use super::*;

    fn last_count(moves: &str) -> usize {
        let (mut chess, mut repetitions) = (Chess::default(), Repetitions::default());
        let counts = moves.split(' ').map(|san| {
            chess.play_unchecked(san.parse::<San>().unwrap().to_move(&chess).unwrap());
            repetitions.record(&chess)
        });
        counts.fold(0, |_, count| count)
    }

    #[test]
    fn rights_tell_positions_apart_only_if_they_could_be_used() {
        assert_eq!(last_count("e4 e5 Nf3 Nf6 Ng1 Ng8"), 2);
        assert_eq!(last_count("e4 e5 Ke2 Ke7 Ke1 Ke8"), 1);
        assert_eq!(last_count("e4 a6 e5 d5 Nf3 Nf6 Ng1 Ng8"), 1);
    }
}
