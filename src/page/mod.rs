//! `report.html`: one file that fetches nothing, and says all that it has to say with scripts off.
//!
//! Each part is a struct with a template in `templates/parts`, and each page extends
//! `templates/layout.html`. The templates escape all text, and only a part is put in unescaped.
//! Whatever grows with a run has a limit, so that no page reaches 2 MB.

mod board_figure;
mod breakdown;
mod chart;
mod grid;
mod openings;
mod rate;
mod rules;
mod run;
mod tally;
mod viewer;

use askama::Template;

pub use self::board_figure::BoardFigure;
pub use self::breakdown::Breakdown;
pub use self::chart::{Chart, Mark, Series};
pub use self::grid::{Grid, GridCell};
pub use self::rate::{Gauge, RateBar};
pub use self::rules::rule_changes;
pub use self::run::of_run;
pub use self::tally::PairingTally;
use crate::output::text::printable;

pub fn render(page: &impl Template) -> String {
    page.render().expect("writing to a string cannot fail")
}

/// A user's name for a formation, cut to a length that a heading can hold.
pub fn shortened(name: &str) -> String {
    const MAX_CHARS: usize = 60;
    let name = printable(name);
    match name.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.into_owned(),
    }
}

/// A fraction as `53%`.
pub fn whole_percent(fraction: f64) -> String {
    format!("{:.0}%", fraction * 100.0)
}

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}
