//! Calling a drive that is as good as decided, so that a search for formations need not finish it.

use super::score::{FORCED_WIN, Score};
use crate::football::Outcome;

/// The scores for the offense at which it scores on about one drive in nine, and six in seven. With
/// the plies below, they halve the cost of a drive between good formations.
const LOST: Score = -330;
const WON: Score = 420;

/// Formations are proposed because the evaluation likes them, so its word on them counts only once
/// the opening's captures have tested it.
const MIN_PLIES: usize = 12;

/// What becomes of a drive that is as good as decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adjudication {
    /// It is played to its end.
    Off,
    /// It is called, and then played to its end, which shows how often calls are wrong.
    Audit,
    /// It is called and stopped.
    Stop,
}

/// Follows the scores of one drive.
#[derive(Debug, Default)]
pub struct Adjudicator {
    /// What the last mover expected, if he was sure.
    expected: Option<Outcome>,
}

impl Adjudicator {
    /// The call, once a search has found a forced end or both sides agree on a lopsided score.
    /// `score` is the mover's for the offense, after `plies` in all. A bot that has none agrees to nothing.
    pub fn call(&mut self, plies: usize, score: Option<Score>) -> Option<Outcome> {
        let expected = match score {
            Some(WON..) => Some(Outcome::Touchdown),
            Some(..=LOST) => Some(Outcome::Tackle),
            _ => None,
        };
        let is_agreed = std::mem::replace(&mut self.expected, expected) == expected;
        let is_forced = score.is_some_and(|score| score.abs() >= FORCED_WIN);
        expected.filter(|_| is_forced || is_agreed && plies >= MIN_PLIES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_needs_a_forced_end_or_both_sides_after_the_opening() {
        for (plies, scores, expected) in [
            (1, [None, Some(FORCED_WIN)], Some(Outcome::Touchdown)),
            (30, [Some(LOST), Some(LOST)], Some(Outcome::Tackle)),
            (30, [Some(LOST + 1), Some(LOST)], None),
            (30, [Some(LOST), Some(WON)], None),
            (30, [None, Some(WON)], None),
            (MIN_PLIES - 2, [Some(WON), Some(WON)], None),
        ] {
            let mut adjudicator = Adjudicator::default();
            assert_eq!(adjudicator.call(plies, scores[0]), None);
            assert_eq!(adjudicator.call(plies + 1, scores[1]), expected, "{scores:?}");
        }
    }
}
