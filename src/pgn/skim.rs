//! Playing the usual game quickly: chess, with no variations and nothing wrong among its moves.
//!
//! Explaining a game takes bookkeeping at every ply, which is wasted on most. A skim keeps none,
//! and gives up at the first doubt. Only then does a job pay for a [`replay`](super::replay).

use std::fmt::Display;
use std::sync::LazyLock;

use shakmaty::Chess;
use shakmaty::san::{San, SanPlus, Suffix};

use super::board::{LeanChess, Leniency, Ply, Position, start_position};
use super::{Flaws, Parsed, Rule, Severity, Source, Span, Tags, Tokens, parse};

static START: LazyLock<LeanChess> = LazyLock::new(|| LeanChess::new(&Chess::new()));

/// Says what a job needs a closer look at. An error, a variation, a pass, a wrong move number and
/// another variant always get one.
pub trait Lookout {
    fn minds(&self, rule: Rule) -> bool;
    /// Sees the start, and then each position with the check mark that was written before it.
    fn doubts(&mut self, position: &LeanChess, mark: Option<Suffix>) -> bool;
    /// The span is of the comment's text, without its delimiters.
    fn comment(&mut self, _span: Span) {}
}

#[derive(Debug)]
pub struct Skimmed<'a> {
    pub game: Parsed<'a>,
    pub plies: u32,
    pub end: LeanChess,
}

/// The game that `source` starts with, unless something in it raises a doubt.
pub fn skim<'a>(source: Source<'a>, lookout: &mut impl Lookout) -> Option<Skimmed<'a>> {
    let mut skim = Skim { lookout, position: START.clone(), plies: 0, has_doubt: false };
    let game = parse(source, &mut skim);
    (!skim.has_doubt).then_some(Skimmed { game, plies: skim.plies, end: skim.position })
}

struct Skim<'a, L> {
    lookout: &'a mut L,
    position: LeanChess,
    plies: u32,
    has_doubt: bool,
}

impl<L: Lookout> Skim<'_, L> {
    /// Has shakmaty play a promotion, say, or a move that is not spelled in the shortest way.
    #[cold]
    fn play_rare_move(&mut self, san: San) -> Option<()> {
        let position = Position::Chess(self.position.to_chess()?);
        let (ply, leniency) = position.resolve(san).ok()?;
        let is_quiet = leniency == Leniency::None
            || (leniency == Leniency::NeedlessOrigin && !self.lookout.minds(Rule::NeedlessOrigin));
        let Position::Chess(chess) = position.after(ply) else { return None };
        self.position = LeanChess::new(&chess);
        (is_quiet && ply != Ply::Pass).then_some(())
    }
}

impl<L: Lookout> Flaws for Skim<'_, L> {
    fn flaw(&mut self, rule: Rule, _: Span, _: &dyn Display) {
        self.has_doubt |= rule.severity() == Severity::Error || self.lookout.minds(rule);
    }
}

impl<L: Lookout> Tokens for Skim<'_, L> {
    fn has_seen_enough(&self) -> bool {
        self.has_doubt
    }

    fn tags(&mut self, tags: &Tags<'_>) {
        match start_position(tags, self) {
            Some(Position::Chess(_)) if tags.get("FEN").is_none() => {}
            Some(Position::Chess(chess)) => self.position = LeanChess::new(&chess),
            _ => self.has_doubt = true,
        }
        self.has_doubt |= self.lookout.doubts(&self.position, None);
    }

    #[inline(always)]
    fn number(&mut self, number: u32, _: Span) {
        self.has_doubt |= u64::from(number) != self.position.move_number();
    }

    #[inline(always)]
    fn san(&mut self, SanPlus { san, suffix }: SanPlus, _: Span) {
        let is_played = self.position.try_play(san) || self.play_rare_move(san).is_some();
        if !is_played || self.lookout.doubts(&self.position, suffix) {
            self.has_doubt = true;
        }
        self.plies += 1;
    }

    #[inline(always)]
    fn comment(&mut self, span: Span) {
        self.lookout.comment(span);
    }

    fn open_variation(&mut self, _: Span) {
        self.has_doubt = true;
    }
}
