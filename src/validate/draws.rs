//! Play after an automatic draw (FIDE article 9.6). It is rare, so the first replay keeps only a
//! cheap sign of it, and a game that shows the sign is replayed for this alone.

use std::fmt::Display;

use shakmaty::Bitboard;

use super::findings::Findings;
use crate::claims::{DrawRule, Laws, LawsChoice, SEVENTY_FIVE_MOVES, Timeline};
use crate::pgn::{self, Flaws, Observer, Position, Rule, Source, Span, Step, Tags};

const FIVEFOLD: usize = 5;

/// Sees every automatic draw, and some positions that only look like one.
pub struct Sign {
    /// The occupied squares since the last capture or pawn move, by the halfmove clock.
    occupied: [Bitboard; SEVENTY_FIVE_MOVES as usize],
    pub seen: bool,
}

impl Sign {
    pub fn new() -> Self {
        Self { occupied: [Bitboard::EMPTY; _], seen: false }
    }

    #[inline]
    pub fn record(&mut self, halfmoves: u32, occupied: Bitboard) {
        let clock = halfmoves as usize;
        let Some(slot) = self.occupied.get_mut(clock) else { return self.seen = true };
        *slot = occupied;
        // Coming back to a position takes four plies.
        if clock >= 4 * (FIVEFOLD - 1) {
            self.seen |= self.occupied[..=clock].iter().filter(|&&then| then == occupied).count()
                >= FIVEFOLD;
        }
    }
}

pub fn check(source: Source<'_>, tags: &Tags<'_>, findings: &mut Findings<'_>) {
    let laws = LawsChoice::ByDate.era(tags).earliest;
    let mut watch = Watch { laws, timeline: Timeline::new(), drawn_by: None, late_move: None };
    pgn::replay(source, &mut watch);
    if let (Some(rule), Some(span)) = (watch.drawn_by, watch.late_move) {
        let message = format_args!("the game was already drawn by {}", rule.cited());
        findings.flaw(Rule::PlayAfterDraw, span, &message);
    }
}

struct Watch {
    laws: Laws,
    timeline: Timeline,
    drawn_by: Option<DrawRule>,
    late_move: Option<Span>,
}

impl Watch {
    fn judge(&mut self, position: &Position) {
        let Position::Chess(chess) = position else { return };
        self.timeline.record(chess);
        self.drawn_by = self.timeline.firsts.automatic_draw(self.laws).map(|(_, rule)| rule);
    }
}

impl Flaws for Watch {
    fn flaw(&mut self, _: Rule, _: Span, _: &dyn Display) {}
}

impl Observer for Watch {
    const VARIATIONS: bool = false;

    fn start(&mut self, _: &Tags<'_>, position: &Position) {
        self.judge(position);
    }

    fn after_ply(&mut self, step: Step<'_>) {
        match self.drawn_by {
            Some(_) => self.late_move = self.late_move.or(Some(step.span)),
            None => self.judge(step.position),
        }
    }
}
