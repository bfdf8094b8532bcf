//! Where a study gets its evidence. The method is written against this, so that tests can give it
//! a made-up game whose answer is known.

use super::scout::Scouting;
use crate::bot::Bot;
use crate::experiment::{Count, Gist, RunError};
use crate::football::{Formation, Pair, Readings, Side};
use crate::stats::Estimate;

/// Who plays, and under which rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    /// On offense and on defense.
    pub bots: [Bot; 2],
    pub readings: Readings,
}

pub trait Field {
    /// One new drive for each pair.
    fn play(&mut self, terms: Terms, pairs: &[Pair]) -> Result<Vec<Gist>, RunError>;

    /// A guess at each pair's touchdown rate, which costs less than a drive and varies less.
    /// Guesses only steer the search: no reported figure rests on one.
    fn forecast(&mut self, terms: Terms, pairs: &[Pair]) -> Result<Vec<f64>, RunError>;

    /// Where each local search ends.
    fn scout(&mut self, terms: Terms, scouting: &Scouting<'_>) -> Result<Vec<Formation>, RunError>;

    /// Says what the drives that follow are for.
    fn begin(&mut self, _stage: &str) {}
}

/// A touchdown rate whose interval counts identical drives once.
pub fn cautious_rate(count: Count) -> Estimate {
    Estimate::wilson_with_evidence(count.rate().value, count.distinct)
}

/// A touchdown rate as the success of one side.
pub fn for_side(side: Side, rate: f64) -> f64 {
    match side {
        Side::Offense => rate,
        Side::Defense => 1.0 - rate,
    }
}
