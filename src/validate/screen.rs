//! Passing the usual game quickly: chess, with no variations and nothing wrong among its moves.
//!
//! Explaining a fault takes bookkeeping at every ply, which is wasted on most games. So the screen
//! keeps none, and gives up at the first doubt. Only then does the `Checker` replay the game.

use std::fmt::Display;
use std::sync::LazyLock;

use shakmaty::Chess;
use shakmaty::san::{San, SanPlus, Suffix};

use super::{Filter, draws};
use crate::pgn::{
    self, Flaws, LeanChess, Leniency, Parsed, Ply, Position, Rule, Severity, Source, Span, Tags,
    Tokens,
};

static START: LazyLock<LeanChess> = LazyLock::new(|| LeanChess::new(&Chess::new()));

pub struct Passed<'a> {
    pub game: Parsed<'a>,
    pub plies: u32,
    pub end: LeanChess,
}

/// The game that `source` starts with, if the `Checker` would surely find nothing to show in it.
pub fn pass<'a>(source: Source<'a>, filter: &Filter) -> Option<Passed<'a>> {
    let mut screen = Screen {
        filter,
        position: START.clone(),
        plies: 0,
        draw_sign: draws::Sign::new(),
        has_doubt: false,
    };
    let game = pgn::parse(source, &mut screen);
    let Screen { plies, position: end, has_doubt, draw_sign, .. } = screen;
    (!has_doubt && !draw_sign.seen).then_some(Passed { game, plies, end })
}

struct Screen<'a> {
    filter: &'a Filter,
    position: LeanChess,
    plies: u32,
    draw_sign: draws::Sign,
    has_doubt: bool,
}

impl Screen<'_> {
    /// Has shakmaty play a promotion, say, or a move that is not spelled in the shortest way.
    #[cold]
    fn play_rare_move(&mut self, san: San) -> Option<()> {
        let position = Position::Chess(self.position.to_chess()?);
        let (ply, leniency) = position.resolve(san).ok()?;
        let is_quiet = leniency == Leniency::None
            || (leniency == Leniency::NeedlessOrigin && !self.filter.shows(Rule::NeedlessOrigin));
        let Position::Chess(chess) = position.after(ply) else { return None };
        self.position = LeanChess::new(&chess);
        (is_quiet && ply != Ply::Pass).then_some(())
    }

    #[inline(always)]
    fn is_marked_well(&self, mark: Option<Suffix>) -> bool {
        // A missing mark, and `+` for `#`, are only matters of style.
        match mark {
            None => !self.filter.strict || !self.position.is_check(),
            Some(Suffix::Check) if !self.filter.strict => self.position.is_check(),
            Some(_) => self.position.check_mark() == mark,
        }
    }

    #[inline(always)]
    fn watch_for_draw(&mut self) {
        self.draw_sign.record(self.position.halfmoves(), self.position.occupied());
    }
}

impl Flaws for Screen<'_> {
    fn flaw(&mut self, rule: Rule, _: Span, _: &dyn Display) {
        self.has_doubt |= rule.severity() == Severity::Error || self.filter.shows(rule);
    }
}

impl Tokens for Screen<'_> {
    fn has_seen_enough(&self) -> bool {
        self.has_doubt
    }

    fn tags(&mut self, tags: &Tags<'_>) {
        match pgn::start_position(tags, self) {
            Some(Position::Chess(_)) if tags.get("FEN").is_none() => {}
            Some(Position::Chess(chess)) => self.position = LeanChess::new(&chess),
            _ => self.has_doubt = true,
        }
        self.watch_for_draw();
    }

    #[inline(always)]
    fn number(&mut self, number: u32, _: Span) {
        self.has_doubt |= u64::from(number) != self.position.move_number();
    }

    #[inline(always)]
    fn san(&mut self, SanPlus { san, suffix }: SanPlus, _: Span) {
        let is_played = self.position.try_play(san) || self.play_rare_move(san).is_some();
        if !is_played || !self.is_marked_well(suffix) {
            self.has_doubt = true;
        }
        self.plies += 1;
        self.watch_for_draw();
    }

    fn open_variation(&mut self, _: Span) {
        self.has_doubt = true;
    }
}
