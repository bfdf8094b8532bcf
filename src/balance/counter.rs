//! What beats some formations: among all the legal ones, or among those near a sketch.

use super::StudyProgress;
use super::bot_drives::BotDrives;
use super::effort::{ReplyWork, drives_for};
use super::funnel::{FINALISTS, Funnel};
use super::mix::Mix;
use super::reply::{ReplyScope, ReplySearch};
use super::source::{DriveConfig, DriveSource, count_drives};
use crate::bot::Bot;
use crate::experiment::{EngineSpec, LocalRunner, OutcomeCounts, Result};
use crate::football::{Formation, FormationSpace, NamedFormation, Pair, Rules};
use crate::random::Seed;
use crate::stats::tied_places;

const SEARCH: ReplyWork =
    ReplyWork { screen: true, climbs: 128, steps: 300, plies: 12_000, drives: 400 };

/// Fresh drives for each reply.
const DRIVES: usize = 300;

/// The changes to a sketch that get fresh drives.
const CHANGES_MEASURED: usize = 8;

/// A search for the best replies to some formations, which are played equally often.
#[derive(Clone, Debug)]
pub struct CounterSearch {
    /// At least one, and all of one side.
    pub against: Vec<NamedFormation>,
    /// If there is one, only the formations one change away from it are tried.
    pub sketch: Option<NamedFormation>,
    pub bot: Bot,
    pub engine: Option<EngineSpec>,
    pub readings: Rules,
    pub seed: Seed,
}

#[derive(Clone, Copy, Debug)]
pub struct CounterFormation {
    pub formation: Formation,
    /// Shared by replies that cannot be told apart.
    pub place: usize,
    /// In drives that had no part in choosing it.
    pub count: OutcomeCounts,
}

#[derive(Clone, Debug)]
pub struct CounterRanking {
    /// Best first.
    pub replies: Vec<CounterFormation>,
    /// How many formations they were chosen from.
    pub among: u64,
    /// The sketch's own drives against the same opponents.
    pub sketch: Option<OutcomeCounts>,
}

impl CounterSearch {
    pub fn planned_drives(&self) -> Result<u64> {
        count_drives(|source| self.run_on(source))
    }

    pub fn run(&self, observer: &mut dyn StudyProgress) -> Result<CounterRanking> {
        let mut runner = LocalRunner::default();
        self.run_on(&mut BotDrives::new(self.seed, self.engine.clone(), &mut runner, observer))
    }

    pub(super) fn run_on(&self, source: &mut dyn DriveSource) -> Result<CounterRanking> {
        let against =
            Mix::evenly(&Vec::from_iter(self.against.iter().map(|named| named.formation)));
        let (side, conditions) = (!against.side(), DriveConfig::new(self.bot, self.readings));
        let (space, rng) = (
            FormationSpace::new(side, self.readings),
            &mut self.seed.for_purpose("counter").rng(0),
        );
        source.begin("searching");
        let stopping = DriveConfig { stop_early: true, ..conditions };
        let work = SEARCH.for_bot(self.bot);
        let mut search = ReplySearch { source, conditions: stopping, work, rng };
        let (among, found, measured) = match &self.sketch {
            None => (space.count(), search.best(&against, &[], ReplyScope::Any)?, FINALISTS),
            Some(sketch) => {
                let (near, funnel) = (space.neighbours(sketch.formation), Funnel::narrow(work));
                (near.len() as u64, search.choose(&funnel, near, None, &against)?, CHANGES_MEASURED)
            }
        };

        source.begin("measuring");
        let found = &found.formations[..measured.min(found.formations.len())];
        let opponents = against.spread(drives_for(self.bot, DRIVES * measured) / found.len(), rng);
        let mut measure = |ours: Formation| {
            let pairs: Vec<_> = opponents.iter().map(|&theirs| Pair::of(ours, theirs)).collect();
            source.count(conditions, &pairs)
        };
        let sketch = self.sketch.as_ref().map(|sketch| measure(sketch.formation)).transpose()?;
        let mut counts =
            found.iter().map(|&reply| Ok((reply, measure(reply)?))).collect::<Result<Vec<_>>>()?;
        let success = |count: OutcomeCounts| side.success(count.rate().value);
        counts.sort_by(|a, b| success(b.1).total_cmp(&success(a.1)));
        let rates: Vec<_> = counts.iter().map(|(_, count)| count.deduplicated_rate()).collect();
        let placed = counts.into_iter().zip(tied_places(&rates));
        let replies =
            placed.map(|((formation, count), place)| CounterFormation { formation, place, count });
        Ok(CounterRanking { replies: replies.collect(), among, sketch })
    }
}
