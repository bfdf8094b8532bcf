//! Everything that decides a study's result.

use serde::{Deserialize, Serialize};

use super::{Claim, Effort};
use crate::bot::Bot;
use crate::chance::Seed;
use crate::experiment::EngineChoice;
use crate::football::{Named, Readings};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub method: u32,
    pub seed: Seed,
    pub readings: Readings,
    pub bot: Bot,
    pub engine: Option<EngineChoice>,
    pub effort: Effort,
    /// Without repeats, in the order of their definition.
    pub claims: Vec<Claim>,
    /// A designer's offenses and defenses, which take the place of the search.
    pub formations: Option<[Vec<Named>; 2]>,
    /// Other bots that replay the equilibrium's mixes.
    pub replays: Vec<Bot>,
}

impl Settings {
    /// Raised by any change to the method that changes which drives a study plays, so that a study
    /// begun under one method is not carried on under another.
    pub const METHOD: u32 = 2;

    /// The most pairings that a designer's list may have. Each is played, and each is drawn.
    pub const MOST_PAIRINGS: usize = 10_000;
}
