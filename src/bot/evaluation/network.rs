//! A network with one hidden layer, in integers, with a set of weights for each side to move.
//!
//! `scripts/tune` writes `data/network.bin`: little-endian 16-bit rows of [`WIDTH`] weights. Each
//! side has a row for every feature, then the hidden biases, then the output weights. A position
//! has so few features that summing them afresh is as fast as updating a sum move by move.

use std::sync::LazyLock;

use super::features;
use crate::bot::score::{POINTS_PER_LOGIT, Score};
use crate::football::Side;

const WIDTH: usize = 32;
const BIASES: usize = features::COUNT;
const OUTPUT: usize = BIASES + 1;
const ROWS: usize = OUTPUT + 1;

/// The hidden value that stands for 1.0, at which a unit saturates.
const HIDDEN_ONE: i16 = 256;
/// The output weight that stands for 1.0.
const OUTPUT_ONE: Score = 256;

static WEIGHTS: &[u8; 2 * ROWS * WIDTH * 2] = include_bytes!("../../../data/network.bin");

pub static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let (weights, _) = WEIGHTS.as_chunks::<2>();
    let (rows, _) = weights.as_chunks::<WIDTH>();
    Network(rows.iter().map(|row| Row(row.map(i16::from_le_bytes))).collect())
});

/// Aligned to a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Row([i16; WIDTH]);

#[derive(Debug)]
pub struct Network(Vec<Row>);

impl Network {
    #[inline]
    pub fn accumulator(&self, turn: Side) -> Accumulator<'_> {
        let rows = &self.0.as_chunks::<ROWS>().0[turn as usize];
        Accumulator { rows, hidden: rows[BIASES].0 }
    }
}

/// The hidden layer while features are added to it.
#[derive(Debug)]
pub struct Accumulator<'a> {
    rows: &'a [Row; ROWS],
    hidden: [i16; WIDTH],
}

impl Accumulator<'_> {
    #[inline(always)]
    pub fn add(&mut self, feature: usize) {
        let row = &self.rows[feature].0;
        self.hidden = std::array::from_fn(|unit| self.hidden[unit].saturating_add(row[unit]));
    }

    /// The correction to the plain score, for the offense.
    #[inline(always)]
    pub fn output(&self) -> Score {
        let active = self.hidden.map(|unit| unit.clamp(0, HIDDEN_ONE));
        let weighted = active.iter().zip(&self.rows[OUTPUT].0);
        let sum: Score =
            weighted.map(|(&unit, &weight)| Score::from(unit) * Score::from(weight)).sum();
        sum / (Score::from(HIDDEN_ONE) * OUTPUT_ONE / POINTS_PER_LOGIT)
    }
}
