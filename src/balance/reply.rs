//! The best replies to a mix. Glances at the first move propose them, and successive halving chooses:
//! by longer and longer forecasts, and then by drives.

use super::effort::{ReplyWork, glance_divisor};
use super::funnel::{FINALISTS, Funnel, Screen};
use super::halving::SuccessiveHalving;
use super::mix::Mix;
use super::source::{DriveConfig, DriveSource};
use crate::bot::NodeBudget;
use crate::experiment::{DriveResult, Result, Scouting};
use crate::football::{Formation, FormationSpace, Pair};
use crate::random::Rng;

/// The opponents against which a local search measures itself.
const CLIMBING_PANEL: usize = 8;

/// Our own search forecasts for every bot, with no fewer nodes than this unless the bot has.
const MIN_NODES: NodeBudget = NodeBudget::new(20).expect("not zero");

/// Whether a side's formations so far may be the reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplyScope {
    New,
    Any,
}

#[derive(Debug)]
pub struct Replies {
    /// Best first.
    pub formations: Vec<Formation>,
    /// Those that chose among them.
    pub drives: Vec<(Pair, DriveResult)>,
}

pub struct ReplySearch<'a> {
    pub source: &'a mut dyn DriveSource,
    pub conditions: DriveConfig,
    pub work: ReplyWork,
    pub rng: &'a mut Rng,
}

impl ReplySearch<'_> {
    /// `known` are this side's formations so far, the most promising first.
    pub fn best(
        &mut self,
        against: &Mix,
        known: &[Formation],
        wanted: ReplyScope,
    ) -> Result<Replies> {
        let space = FormationSpace::new(!against.side(), self.conditions.readings);
        // To a mix with no left or right, a formation is as good as its mirror image.
        let is_symmetric = against.is_symmetric();
        let distinct = |formations: &mut Vec<Formation>| {
            if is_symmetric {
                formations.iter_mut().for_each(|formation| *formation = formation.canonical());
            }
            formations.sort_unstable();
            formations.dedup();
        };
        let funnel = if against.is_pure() { Funnel::wide } else { Funnel::narrow }(self.work);
        let (mut proposals, funnel) = if self.work.screen && space.count() <= funnel.max_screened {
            let mut all = space.all().collect();
            distinct(&mut all);
            (self.screen(&funnel, all, against)?, funnel)
        } else {
            (self.climb(&space, against, known)?, Funnel::narrow(self.work))
        };
        match wanted {
            ReplyScope::Any => proposals.extend(known.iter().take(FINALISTS)),
            ReplyScope::New if proposals.iter().all(|each| known.contains(each)) => {}
            ReplyScope::New => proposals.retain(|each| !known.contains(each)),
        }
        distinct(&mut proposals);
        let favourite = known.first().filter(|_| wanted == ReplyScope::Any);
        let favourite = favourite.map(|&best| if is_symmetric { best.canonical() } else { best });
        self.choose(&funnel, proposals, favourite, against)
    }

    /// The best reply after a second, harder look among the first `found` and the formations near them.
    pub fn look_again(self, against: &Mix, found: &[Formation]) -> Result<Formation> {
        let mut search = Self { work: self.work.harder(), ..self };
        Ok(search.best(against, found, ReplyScope::Any)?.formations[0])
    }

    /// Ranks the proposals, of which there is at least one. Forecasts can be wrong, so they cannot put
    /// out a `favourite` that earlier drives have chosen.
    pub fn choose(
        &mut self,
        funnel: &Funnel,
        proposals: Vec<Formation>,
        favourite: Option<Formation>,
        against: &Mix,
    ) -> Result<Replies> {
        let mut halving = SuccessiveHalving::new(proposals.into_iter().map(|ours| (ours, against)));
        for (plies, survivors) in funnel.forecasts {
            let candidates = halving.survivors();
            let seats = funnel.plies.div_ceil(plies * candidates.len());
            let scouting = Scouting {
                plies,
                nodes: self.budget(1),
                ..self.glance(candidates, against, seats)
            };
            halving.cut_by_forecasts(&self.source.scout(&scouting)?, seats, survivors);
        }
        if let Some(favourite) = favourite {
            halving.reinstate(favourite);
        }
        let mut drives = Vec::new();
        for survivors in [FINALISTS.div_ceil(2), 1] {
            let pairs = halving.pairs(self.work.drives, self.rng);
            let played = self.source.play(self.conditions, &pairs)?;
            halving.cut_by_drives(&played, survivors);
            drives.extend(pairs.into_iter().zip(played));
        }
        Ok(Replies { formations: halving.ranking(), drives })
    }

    fn screen(
        &mut self,
        funnel: &Funnel,
        mut formations: Vec<Formation>,
        against: &Mix,
    ) -> Result<Vec<Formation>> {
        for &Screen { seats, divisor, survivors } in &funnel.screens {
            let nodes = self.budget(glance_divisor(self.conditions.bots[0]) * divisor);
            let scouting = Scouting { nodes, ..self.glance(formations, against, seats) };
            let mut scores = self.source.scout(&scouting)?;
            scores.sort_by_key(|scored| std::cmp::Reverse(scored.per_million));
            formations = scores.iter().take(survivors).map(|best| best.pieces).collect();
        }
        Ok(formations)
    }

    /// Half of the climbs improve on what is known, and half look elsewhere.
    fn climb(
        &mut self,
        space: &FormationSpace,
        against: &Mix,
        known: &[Formation],
    ) -> Result<Vec<Formation>> {
        let ReplyWork { climbs, steps, .. } = self.work;
        let promising = known.iter().take(climbs / 4).cycle().take(climbs / 2);
        let mut starts: Vec<Formation> = promising.copied().collect();
        starts.resize_with(climbs, || space.sample(self.rng));
        let panels = (0..climbs).map(|_| against.spread(CLIMBING_PANEL, self.rng)).collect();
        let scouting = Scouting { panels, steps, ..self.glance(starts, against, 0) };
        Ok(self.source.scout(&scouting)?.iter().map(|scored| scored.pieces).collect())
    }

    /// A look at each formation's first move, against the same opponents.
    fn glance(&mut self, candidates: Vec<Formation>, against: &Mix, seats: usize) -> Scouting {
        Scouting {
            seed: self.rng.seed(),
            readings: self.conditions.readings,
            plies: 1,
            nodes: self.budget(glance_divisor(self.conditions.bots[0])),
            candidates,
            panels: vec![against.spread(seats, self.rng)],
            steps: 0,
        }
    }

    fn budget(&self, divisor: u32) -> NodeBudget {
        let bot = self.conditions.bots[0];
        let least = bot.budget().map_or(NodeBudget::MIN, |nodes| nodes.min(MIN_NODES));
        bot.scaled(1, divisor).budget().unwrap_or(least).max(least)
    }
}
