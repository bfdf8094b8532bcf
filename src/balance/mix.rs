//! A side's formations, each with the share of drives in which it is played.

use crate::football::{Formation, Pair, Side};
use crate::random::Rng;

/// The weights are positive and add up to one.
#[derive(Clone, Debug)]
pub struct Mix(Vec<(Formation, f64)>);

impl Mix {
    pub fn new(formations: &[Formation], weights: &[f64]) -> Self {
        let weighted = formations.iter().copied().zip(weights.iter().copied());
        Self(weighted.filter(|&(_, weight)| weight > 0.0).collect())
    }

    pub fn only(formation: Formation) -> Self {
        Self(vec![(formation, 1.0)])
    }

    /// Each entry as often as the next, so that one which is given twice counts double.
    pub fn evenly(formations: &[Formation]) -> Self {
        Self::new(formations, &vec![1.0 / formations.len() as f64; formations.len()])
    }

    pub fn side(&self) -> Side {
        self.0[0].0.side()
    }

    /// Whether it is always the same formation.
    pub fn is_pure(&self) -> bool {
        self.0.iter().all(|&(formation, _)| formation == self.0[0].0)
    }

    /// Whether each formation is played as often as its mirror image.
    pub fn is_symmetric(&self) -> bool {
        self.0.iter().all(|&(formation, weight)| self.0.contains(&(formation.mirrored(), weight)))
    }

    /// The formation at this point of the weights laid end to end.
    fn at(&self, mut fraction: f64) -> Formation {
        for &(formation, weight) in &self.0 {
            if fraction < weight {
                return formation;
            }
            fraction -= weight;
        }
        self.0[self.0.len() - 1].0
    }

    /// `count` formations in as near to the mix's proportions as that number allows, in any order.
    pub fn spread(&self, count: usize, rng: &mut Rng) -> Vec<Formation> {
        let offset = rng.fraction();
        let mut spread: Vec<_> =
            (0..count).map(|index| self.at((index as f64 + offset) / count as f64)).collect();
        for last in (1..count).rev() {
            spread.swap(last, rng.index(last + 1));
        }
        spread
    }

    /// Pairs that are drawn independently from this mix and the other side's.
    pub fn against(&self, other: &Self, count: usize, rng: &mut Rng) -> Vec<Pair> {
        (0..count).map(|_| Pair::of(self.at(rng.fraction()), other.at(rng.fraction()))).collect()
    }
}
