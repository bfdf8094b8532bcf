//! What keeps a game from being passed on a [`skim`](crate::pgn::skim).

use shakmaty::san::Suffix;

use super::{Filter, draws};
use crate::pgn::{LeanChess, Lookout, Rule};

/// Doubts every game in whose moves the `Checker` could find something to show.
pub struct Screen<'a> {
    filter: &'a Filter,
    draw_sign: draws::Sign,
}

impl<'a> Screen<'a> {
    pub fn new(filter: &'a Filter) -> Self {
        Self { filter, draw_sign: draws::Sign::new() }
    }
}

impl Lookout for Screen<'_> {
    fn minds(&self, rule: Rule) -> bool {
        self.filter.shows(rule)
    }

    #[inline(always)]
    fn doubts(&mut self, position: &LeanChess, mark: Option<Suffix>) -> bool {
        self.draw_sign.record(position.halfmoves(), position.occupied());
        // A missing mark, and `+` for `#`, are only matters of style.
        let is_marked_well = match mark {
            None => !self.filter.strict || !position.is_check(),
            Some(Suffix::Check) if !self.filter.strict => position.is_check(),
            Some(_) => position.check_mark() == mark,
        };
        !is_marked_well || self.draw_sign.seen
    }
}
