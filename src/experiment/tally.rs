//! Counting drives as they pass.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::plan::Matchup;
use super::{DriveRecord, Plan, SideAssignment};
use crate::bot::Seat;
use crate::football::Outcome;
use crate::stats::{Estimate, Paired};

/// What some drives came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutcomeCounts {
    pub touchdowns: u64,
    pub tackles: u64,
    pub stalls: u64,
    pub distinct: u64,
    pub plies: u64,
    pub engine_fallbacks: u64,
}

impl OutcomeCounts {
    pub fn drives(self) -> u64 {
        self.touchdowns + self.tackles + self.stalls
    }

    /// Whether counts that were read from a file could have come from a plan.
    pub fn is_possible(self) -> bool {
        [self.touchdowns, self.tackles, self.stalls].iter().all(|&count| count <= Plan::MAX_DRIVES)
            && self.distinct <= self.drives()
    }

    pub fn rate(self) -> Estimate {
        Estimate::wilson(self.touchdowns, self.drives())
    }

    /// The same rate, with an interval that counts identical drives once.
    pub fn deduplicated_rate(self) -> Estimate {
        Estimate::wilson_with_evidence(self.rate().value, self.distinct)
    }

    pub fn stall_rate(self) -> f64 {
        self.stalls as f64 / self.drives() as f64
    }

    pub fn mean_plies(self) -> f64 {
        self.plies as f64 / self.drives() as f64
    }

    /// Absent if every drive stalled.
    pub fn rate_without_stalls(self) -> Option<f64> {
        let decided = self.touchdowns + self.tackles;
        (decided > 0).then(|| self.touchdowns as f64 / decided as f64)
    }
}

/// What a count needs to know of a drive.
#[derive(Clone, Copy, Debug, Default)]
pub struct DriveResult {
    pub outcome: Outcome,
    pub plies: u64,
    pub engine_fallbacks: u32,
    pub identity: u64,
}

impl From<&DriveRecord> for DriveResult {
    fn from(record: &DriveRecord) -> Self {
        let DriveRecord { outcome, plies, engine_fallbacks, .. } = *record;
        Self { outcome, plies, engine_fallbacks, identity: record.identity() }
    }
}

/// A count in progress. It needs eight bytes for each distinct drive, and no other memory.
#[derive(Clone, Debug, Default)]
pub struct RunningCounts {
    count: OutcomeCounts,
    identities: Vec<u64>,
}

impl RunningCounts {
    pub fn add(&mut self, drive: DriveResult) {
        *match drive.outcome {
            Outcome::Touchdown => &mut self.count.touchdowns,
            Outcome::Tackle => &mut self.count.tackles,
            Outcome::Stall => &mut self.count.stalls,
        } += 1;
        self.count.plies += drive.plies;
        self.count.engine_fallbacks += u64::from(drive.engine_fallbacks);
        if self.identities.len() == self.identities.capacity() {
            self.forget_repeats();
            self.identities.reserve(self.identities.len());
        }
        self.identities.push(drive.identity);
    }

    fn forget_repeats(&mut self) {
        self.identities.sort_unstable();
        self.identities.dedup();
    }

    pub fn finish(mut self) -> OutcomeCounts {
        self.forget_repeats();
        OutcomeCounts { distinct: self.identities.len() as u64, ..self.count }
    }
}

impl FromIterator<DriveResult> for OutcomeCounts {
    fn from_iter<I: IntoIterator<Item = DriveResult>>(drives: I) -> Self {
        let mut counter = RunningCounts::default();
        drives.into_iter().for_each(|drive| counter.add(drive));
        counter.finish()
    }
}

/// The counts of a plan's drives, which must be added in order.
#[derive(Debug)]
pub struct Tally {
    pub(super) counters: BTreeMap<Matchup, RunningCounts>,
    /// In a match, whether the first bot's two drives of each pair went its way.
    pub(super) pairs: Paired,
    scored_first: bool,
}

impl Tally {
    pub fn new() -> Self {
        Self { counters: BTreeMap::new(), pairs: Paired::new(2), scored_first: false }
    }

    pub fn add(&mut self, plan: &Plan, record: &DriveRecord) {
        let matchup = plan.matchup(record.drive);
        self.counters.entry(matchup).or_default().add(record.into());
        let scored = record.outcome == Outcome::Touchdown;
        match (plan.sides, matchup.on_offense) {
            (SideAssignment::Fixed, _) => {}
            (SideAssignment::Switching, Seat::First) => self.scored_first = scored,
            (SideAssignment::Switching, Seat::Second) => {
                self.pairs.add([self.scored_first, !scored])
            }
        }
    }
}
