//! How a search for a reply narrows many formations down to the few that are worth drives.

use super::effort::ReplyWork;

/// The formations that are worth drives.
pub const FINALISTS: usize = 5;

/// A look at the first move of every formation that is left.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    /// The opponents that each formation meets.
    pub seats: usize,
    /// Each meeting gets a glance's budget, divided by this.
    pub divisor: u32,
    pub survivors: usize,
}

#[derive(Clone, Debug)]
pub struct Funnel {
    /// A side with more formations than this is not screened.
    pub max_screened: u64,
    pub screens: Vec<Screen>,
    /// Each cut by forecasts: their plies, and how many formations pass. By the last, the opening's
    /// captures are mostly over.
    pub forecasts: [(usize, usize); 3],
    /// The plies that the formations share in each cut. Each gets at least one forecast.
    pub plies: usize,
}

impl Funnel {
    /// Against a mix, a reply has to be sound, and that shows in its first move.
    pub fn narrow(work: ReplyWork) -> Self {
        Self {
            max_screened: 40_000,
            screens: vec![
                Screen { seats: 4, divisor: 6, survivors: 800 },
                Screen { seats: 12, divisor: 1, survivors: 48 },
            ],
            forecasts: [(4, 24), (8, 12), (14, FINALISTS)],
            plies: work.plies,
        }
    }

    /// Against one formation, the best reply often lures the bot into a mistake some moves later.
    /// Its first move may rank several hundredth, so many formations get a short forecast each.
    pub fn wide(work: ReplyWork) -> Self {
        const MAX_WIDTH: usize = 2_400;
        let width = work.plies.min(MAX_WIDTH);
        Self {
            max_screened: 60_000,
            screens: vec![Screen { seats: 1, divisor: 1, survivors: width }],
            forecasts: [(8, width.div_ceil(8)), (14, 24), (24, FINALISTS)],
            plies: 2 * work.plies,
        }
    }
}
