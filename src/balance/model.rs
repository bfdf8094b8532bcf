//! Making the most of a matrix whose cells have few drives, or none.

use crate::football::Side;

/// Pairings stray from what their two formations predict by about 12 points. The prediction is
/// then worth as much as this many drives.
const PREDICTION_DRIVES: f64 = 10.0;

/// A formation is taken to be average until it has this many drives' worth of evidence.
const AVERAGE_DRIVES: f64 = 20.0;

/// Touchdowns and drives, offense by offense.
pub type Cells = [Vec<(f64, f64)>];

/// Each cell's touchdown rate, drawn towards the sum of an effect for its offense and one for its
/// defense, the more so the fewer drives it has.
pub fn fitted_rates(cells: &Cells) -> Vec<Vec<f64>> {
    const SWEEPS: usize = 10;
    let mut played = Vec::new();
    for (offense, row) in cells.iter().enumerate() {
        for (defense, &(touchdowns, drives)) in row.iter().enumerate().filter(|cell| cell.1.1 > 0.0)
        {
            // However many drives it has, one cell says only so much about the others.
            let weight = drives * PREDICTION_DRIVES / (drives + PREDICTION_DRIVES);
            played.push(([offense, defense], touchdowns / drives, weight));
        }
    }
    let evidence: f64 = played.iter().map(|cell| cell.2).sum();
    let mean =
        played.iter().map(|&(_, rate, weight)| rate * weight).sum::<f64>() / evidence.max(1.0);
    let mut effects = [vec![0.0; cells.len()], vec![0.0; cells[0].len()]];
    for (ours, theirs) in [(0, 1), (1, 0)].into_iter().cycle().take(2 * SWEEPS) {
        let mut sums = vec![(0.0, AVERAGE_DRIVES); effects[ours].len()];
        for &(places, rate, weight) in &played {
            sums[places[ours]].0 += weight * (rate - mean - effects[theirs][places[theirs]]);
            sums[places[ours]].1 += weight;
        }
        effects[ours] = sums.into_iter().map(|(sum, weight)| sum / weight).collect();
    }
    let fitted_row = |(row, offense): (&Vec<(f64, f64)>, &f64)| {
        let fitted = |(&(touchdowns, drives), defense): (&(f64, f64), &f64)| {
            let predicted = (mean + offense + defense).clamp(0.0, 1.0);
            (touchdowns + predicted * PREDICTION_DRIVES) / (drives + PREDICTION_DRIVES)
        };
        row.iter().zip(&effects[1]).map(fitted).collect()
    };
    cells.iter().zip(&effects[0]).map(fitted_row).collect()
}

/// The success of each of a side's formations against the other side's weights.
pub fn expected_success(rates: &[Vec<f64>], side: Side, against: &[f64]) -> Vec<f64> {
    let weighted = |rates: &mut dyn Iterator<Item = f64>| {
        side.success(rates.zip(against).map(|(rate, weight)| rate * weight).sum())
    };
    match side {
        Side::Offense => rates.iter().map(|row| weighted(&mut row.iter().copied())).collect(),
        Side::Defense => {
            (0..rates[0].len()).map(|n| weighted(&mut rates.iter().map(|row| row[n]))).collect()
        }
    }
}

/// The logit equilibrium, in which formations that are nearly as good are played nearly as often.
/// An exact one would stake everything on the luck of a few cells, and be easier to answer.
/// A formation that does worse than another by `softness` is played e times less often.
pub fn soft_equilibrium(rates: &[Vec<f64>], softness: f64) -> [Vec<f64>; 2] {
    const STEPS: usize = 150;
    const STEP_SIZE: f64 = 2.0;
    let mut logits = [vec![0.0; rates.len()], vec![0.0; rates[0].len()]];
    for side in Side::BOTH.into_iter().cycle().take(2 * STEPS) {
        let success = expected_success(rates, side, &softmax(&logits[!side as usize]));
        for (logit, success) in logits[side as usize].iter_mut().zip(success) {
            *logit += STEP_SIZE * (success - softness * *logit);
        }
    }
    logits.map(|logits| softmax(&logits))
}

fn softmax(logits: &[f64]) -> Vec<f64> {
    let total: f64 = logits.iter().map(|logit| logit.exp()).sum();
    logits.iter().map(|logit| logit.exp() / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unplayed_cell_follows_its_formations_and_a_well_played_one_its_drives() {
        let mut cells = vec![vec![(200.0, 1_000.0); 8]; 8];
        cells[0] = vec![(600.0, 1_000.0); 8];
        (cells[0][0], cells[1][1]) = ((0.0, 0.0), (900.0, 1_000.0));
        let rates = fitted_rates(&cells);
        assert!((rates[0][0] - 0.6).abs() < 0.1, "{rates:?}");
        assert!((rates[1][1] - 0.9).abs() < 0.01, "{rates:?}");
    }

    #[test]
    fn a_soft_equilibrium_is_near_the_exact_one() {
        let rates = [vec![0.8, 0.2, 0.9], vec![0.4, 0.6, 0.9], vec![0.3, 0.3, 0.6]];
        let exact = [[0.25, 0.75, 0.0], [0.5, 0.5, 0.0]];
        let found = soft_equilibrium(&rates, 0.02);
        let mut weights = found.iter().flatten().zip(exact.as_flattened());
        assert!(weights.all(|(found, exact)| (found - exact).abs() < 0.04), "{found:?}");
    }
}
