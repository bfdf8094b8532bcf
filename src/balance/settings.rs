//! Everything that decides a study's result.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::{BalanceClaim, StudyEffort, WarmStart};
use crate::bot::{Bot, NodeBudget};
use crate::experiment::{EngineSpec, Result, RunError};
use crate::football::{NamedFormation, Rules};
use crate::output::text::{counted, listed};
use crate::random::Seed;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StudySettings {
    pub method: u32,
    pub seed: Seed,
    pub readings: Rules,
    /// That of the top rung.
    pub bot: Bot,
    /// Weaker bots that solve the game first, the weakest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lower_rungs: Vec<Bot>,
    pub engine: Option<EngineSpec>,
    pub effort: StudyEffort,
    /// Without repeats, in the order of their definition.
    pub claims: Vec<BalanceClaim>,
    /// A designer's offenses and defenses, which take the place of the search.
    pub formations: Option<[Vec<NamedFormation>; 2]>,
    /// The earlier studies from which the user has the search start. With none, it starts cold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Vec<WarmStart>>,
    /// Where it starts if the user does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub published: Option<WarmStart>,
    /// Other bots that replay the equilibrium's mixes.
    pub replays: Vec<Bot>,
}

impl StudySettings {
    /// Raised by any change to the method that changes which drives a study plays, so that a study
    /// begun under one method is not carried on under another.
    pub const METHOD: u32 = 5;

    /// The most pairings that a designer's list may have. Each is played, and each is drawn.
    const MAX_PAIRINGS: usize = 10_000;

    /// The bot at each of its `budgets`: the lower rungs, and the top one. A thorough study has a
    /// ladder unasked.
    pub fn ladder(
        bot: Bot,
        budgets: &[NodeBudget],
        effort: StudyEffort,
    ) -> Result<(Vec<Bot>, Bot)> {
        /// Enough to double from one node to a million.
        const MAX_RUNGS: usize = 21;
        let Some((&top, lower)) = budgets.split_last() else {
            let mut lower = vec![bot.scaled(1, 10), bot.scaled(1, 3)];
            lower.retain(|&rung| {
                effort == StudyEffort::Thorough
                    && rung != bot
                    && check_lowest_rung(rung, "").is_ok()
            });
            lower.dedup();
            return Ok((lower, bot));
        };
        if let Some([below, above]) = budgets.array_windows().find(|[below, above]| below >= above)
        {
            return RunError::refuse(format!(
                "--budgets must rise, and {above} follows {below}; give each once, the smallest first"
            ));
        }
        if budgets.len() > MAX_RUNGS {
            return RunError::refuse(format!(
                "--budgets has {} rungs, and the limit is {MAX_RUNGS}",
                budgets.len()
            ));
        }
        check_lowest_rung(bot.with_budget(budgets[0]), "raise the first of --budgets")?;
        Ok((lower.iter().map(|&nodes| bot.with_budget(nodes)).collect(), bot.with_budget(top)))
    }

    /// The claims to test, if those that are `named` can be. Any but a quick study tests all unasked.
    pub fn claims(
        named: &[BalanceClaim],
        bot: Bot,
        effort: StudyEffort,
    ) -> Result<Vec<BalanceClaim>> {
        let mut claims = BalanceClaim::VARIANTS.to_vec();
        claims.retain(|claim| match claim {
            BalanceClaim::DefenseAdvantage => true,
            // The same drives test it.
            BalanceClaim::SmallAdvantage => false,
            _ => named.contains(claim) || named.is_empty() && effort != StudyEffort::Quick,
        });
        let untestable = listed(claims.iter().filter(|claim| claim.needs_budget()), "and");
        if bot.budget().is_none() && !untestable.is_empty() {
            return RunError::refuse(format!(
                "the `{bot}` bot has no budget, which the test of {untestable} needs; use --bot search, or name other claims with --claim"
            ));
        }
        Ok(claims)
    }

    /// The earlier studies from which the search starts.
    pub fn starts(&self) -> &[WarmStart] {
        self.from.as_deref().unwrap_or(self.published.as_slice())
    }

    /// A designer's offenses and defenses, unless they are too many.
    pub fn lists(lists: [Vec<NamedFormation>; 2]) -> Result<[Vec<NamedFormation>; 2]> {
        let (pairings, limit) = (lists[0].len() * lists[1].len(), Self::MAX_PAIRINGS);
        if pairings > limit {
            let pairings = counted(pairings as u64, "pairing");
            return RunError::refuse(format!(
                "--formations makes {pairings}, and the limit is {limit}; shorten the list"
            ));
        }
        Ok(lists)
    }
}

/// Refuses the weakest bot of a ladder, if its budget would not be what it says.
pub fn check_lowest_rung(bot: Bot, remedy: &str) -> Result<()> {
    /// An engine always searches one ply, which takes up to about this many nodes.
    const MIN_ENGINE_NODES: u32 = 100;
    match bot.budget() {
        None => {
            RunError::refuse(format!("the `{bot}` bot has no budget to vary; use --bot search"))
        }
        Some(nodes) if bot.uses_engine() && nodes.get() < MIN_ENGINE_NODES => {
            RunError::refuse(format!(
                "an outside engine cannot play as `{bot}`, since it overruns any budget below {MIN_ENGINE_NODES} nodes; {remedy}"
            ))
        }
        Some(_) => Ok(()),
    }
}
