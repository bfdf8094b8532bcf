//! Reasons to doubt the figures of a simulation or a match.

use std::fmt;

use super::{OutcomeCounts, PairingResult, RunSummary};
use crate::bot::Bot;
use crate::output::text::{counted, percent};

/// With fewer, the interval of an even pairing is wider than five points each way.
const ENOUGH_DRIVES: u64 = 385;
const MANY_IDENTICAL: f64 = 0.1;
const MANY_STALLS: f64 = 0.2;

#[derive(Clone, Debug)]
pub enum Caveat {
    FewDrives(u64),
    /// With the worst pairing and its share, in words.
    IdenticalDrives(String),
    /// The same.
    Stalls(String),
    NoSearch(Bot),
    UnequalBots,
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FewDrives(drives) => write!(
                f,
                "too few drives: a figure from {} can be off by more than 5 points",
                counted(*drives, "drive")
            ),
            Self::IdenticalDrives(worst) => write!(
                f,
                "many identical drives: {worst} repeat another, so the interval is too narrow"
            ),
            Self::Stalls(worst) => write!(f, "many stalls: {worst}, which count for the defense"),
            Self::NoSearch(bot) => {
                write!(
                    f,
                    "the `{bot}` bot does not search, so its results say nothing about balance"
                )
            }
            Self::UnequalBots => {
                f.write_str("the bots differ, so the rate measures them as well as the game")
            }
        }
    }
}

impl RunSummary {
    /// `title` says what a pairing is called.
    pub fn caveats(&self, title: impl Fn(&PairingResult) -> String) -> Vec<Caveat> {
        let (lines, is_match) = (&self.lines, self.match_scores.is_some());
        let fewest = match is_match {
            true => Some(self.total(OutcomeCounts::drives)),
            false => lines.iter().map(|line| line.count.drives()).min(),
        };
        let worst = |of: fn(OutcomeCounts) -> u64, many: f64| {
            let share = |line: &PairingResult| of(line.count) as f64 / line.count.drives() as f64;
            let line = lines.iter().max_by(|a, b| share(a).total_cmp(&share(b)))?;
            (share(line) > many).then(|| format!("{} of {}", percent(share(line)), title(line)))
        };
        let of_bots = |&PairingResult { bots, .. }: &PairingResult| {
            let blind = bots.into_iter().find(|bot| bot.budget().is_none());
            blind.map(Caveat::NoSearch).or((bots[0] != bots[1]).then_some(Caveat::UnequalBots))
        };
        let caveats = [
            fewest.filter(|&drives| drives < ENOUGH_DRIVES).map(Caveat::FewDrives),
            worst(|count| count.drives() - count.distinct, MANY_IDENTICAL)
                .map(Caveat::IdenticalDrives),
            worst(|count| count.stalls, MANY_STALLS).map(Caveat::Stalls),
            lines.first().filter(|_| !is_match).and_then(of_bots),
        ];
        caveats.into_iter().flatten().collect()
    }
}
