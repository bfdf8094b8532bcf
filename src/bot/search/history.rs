//! The history heuristic: a quiet move that has cut the search off before is likely to again.

use crate::bot::score::Score;
use crate::football::{Move, Side};

/// No move's tally goes beyond this.
const MAX_TALLY: Score = 8_192;

/// What a cutoff adds to a tally for each ply of depth, up to four.
const BONUS_PER_PLY: Score = 500;

/// A full tally is worth two logits beside the network's opinion of the move.
const TALLY_PER_POINT: Score = 16;

/// For each side, origin and target.
#[derive(Debug)]
pub struct MoveHistory(Box<[[i16; 64 * 64]; 2]>);

impl MoveHistory {
    pub fn new() -> Self {
        Self(Box::new([[0; _]; _]))
    }

    pub fn clear(&mut self) {
        self.0.as_flattened_mut().fill(0);
    }

    #[inline]
    fn index(m: Move) -> usize {
        m.from() as usize * 64 + m.to() as usize
    }

    #[inline]
    pub fn score(&self, side: Side, m: Move) -> Score {
        Score::from(self.0[side as usize][Self::index(m)]) / TALLY_PER_POINT
    }

    /// Credits the move that cut the search off, and blames those that were tried before it.
    pub fn record_cutoff(&mut self, side: Side, best: Move, failed: &[Move], depth: i32) {
        let bonus = BONUS_PER_PLY * depth.min(4);
        for (m, change) in failed.iter().map(|&m| (m, -bonus)).chain([(best, bonus)]) {
            // The nearer a tally is to its limit, the less it moves.
            let tally = &mut self.0[side as usize][Self::index(m)];
            *tally += (change - Score::from(*tally) * bonus / MAX_TALLY) as i16;
        }
    }
}
