//! The scale on which positions are valued.

use crate::football::Side;

/// What a position is worth to one side: about a hundred for a pawn.
pub type Score = i32;

/// To the network, this many points multiply the odds of a touchdown by e.
pub const POINTS_PER_LOGIT: Score = 256;

/// No evaluation goes beyond this.
pub const MAX_EVALUATION: Score = 8_000;

/// An offense that is this far behind scores on one drive in fifty. What lies beyond measures how
/// near the defense is to a tackle.
pub const HOPELESS: Score = 1_000;

/// The lead at which the defense would as soon play for a tackle as take a stall.
pub const TACKLE_OR_STALL: Score = HOPELESS + 100;

/// A drive won on the spot. One that is won later is worth a point less for each ply.
pub const WIN: Score = 30_000;

/// Scores from here up are forced wins.
pub const FORCED_WIN: Score = WIN - 1_000;

pub const INFINITE: Score = WIN + 1;

/// A stall's score for the offense, as a bot on this side sees it. To the offense it is as good as
/// lost, since only a touchdown scores. The defense takes one unless it has a tackle to play for.
pub fn stall_score(side: Side) -> Score {
    match side {
        Side::Offense => -MAX_EVALUATION - 2_000,
        Side::Defense => -TACKLE_OR_STALL,
    }
}

/// A score for the offense as `side` sees it, or the other way round.
#[inline]
pub fn seen_by(side: Side, score: Score) -> Score {
    match side {
        Side::Offense => score,
        Side::Defense => -score,
    }
}

/// The chance of a touchdown that a search's score for the offense stands for, with the default bot
/// playing both sides. The network is a little too hopeful for the offense, and too timid, so this
/// curve is fitted to how drives ended; `scripts/bench calibration` checks it on others. Play never
/// depends on it.
pub fn touchdown_chance(score: Score) -> f64 {
    const EVEN: f64 = 90.0;
    const SPREAD: f64 = 165.0;
    /// Even a won drive is sometimes thrown away.
    const UPSET: f64 = 0.01;
    UPSET + (1.0 - 2.0 * UPSET) * logistic((f64::from(score) - EVEN) / SPREAD)
}

pub fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}
