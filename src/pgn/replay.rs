//! Playing a game's moves as they are parsed. Nothing is stored but one position for each open
//! variation, so a job keeps only what it needs.

use std::fmt::Display;

use arrayvec::ArrayVec;
use shakmaty::san::{SanError, SanPlus};

use super::board::{self, Leniency, LostRights, Ply, Position, Refusal};
use super::parser::{self, Flaws, Parsed, Source, Tokens};
use super::text::{Quoted, Span};
use super::{Rule, Tags};
use crate::input::decode;

/// Watches a game being replayed. A line stops at its first error, and is heard of no more.
pub trait Observer: Flaws {
    /// Whether variations are played. If not, only a fault in their brackets is reported.
    const VARIATIONS: bool;

    /// Comes first, unless the tags give no position to start from.
    fn start(&mut self, _tags: &Tags<'_>, _position: &Position) {}
    /// A move number, and the position that it stands before.
    fn number(&mut self, _number: u32, _span: Span, _position: &Position) {}
    /// A legal ply, with the position that it is about to be played in.
    fn before_ply(&mut self, _step: Step<'_>) {}
    /// The same ply, with the position that it has led to.
    fn after_ply(&mut self, _step: Step<'_>) {}
    fn glyph(&mut self, _glyph: u8) {}
    /// The span is of the comment's text, without its delimiters.
    fn comment(&mut self, _span: Span) {}
    fn open_variation(&mut self, _span: Span) {}
    fn close_variation(&mut self, _span: Span) {}
}

#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub position: &'a Position,
    pub ply: Ply,
    pub written: SanPlus,
    pub span: Span,
}

#[derive(Debug)]
pub struct Replayed<'a> {
    pub game: Parsed<'a>,
    /// The plies of the main line that could be played.
    pub plies: u32,
    /// The position after the main line, if all of it could be played.
    pub end: Option<Position>,
}

/// Replays the game that `source` starts with.
pub fn replay<'a>(source: Source<'a>, observer: &mut impl Observer) -> Replayed<'a> {
    let mut replay = Replay {
        text: source.text,
        observer,
        line: None,
        outer: Vec::new(),
        plies: 0,
        lower_case: false,
        abandoned: false,
    };
    let game = parser::parse(source, &mut replay);
    let main_line = replay.outer.into_iter().next().unwrap_or(replay.line);
    Replayed { game, plies: replay.plies, end: main_line.map(|line| line.now) }
}

struct Line {
    now: Position,
    /// A recent position, and the plies since. A variation starts from the position before the
    /// last ply, and replaying a few for it is cheaper than copying the position at every one.
    earlier: Position,
    since: ArrayVec<Ply, 32>,
    /// Whether the last move number was not the position's own, which would confuse a message.
    misnumbered: bool,
    lost_rights: LostRights,
}

impl Line {
    fn new(start: Position, lost_rights: LostRights) -> Self {
        Self {
            earlier: start.clone(),
            now: start,
            since: ArrayVec::new(),
            misnumbered: false,
            lost_rights,
        }
    }

    #[inline(always)]
    fn play(&mut self, ply: Ply) {
        if self.since.is_full() {
            self.earlier.clone_from(&self.now);
            self.since.clear();
        }
        self.since.push(ply);
        let rights = self.now.castling_rights();
        self.now.play(ply);
        if self.now.castling_rights() != rights {
            self.lost_rights.record(rights, ply, &self.now);
        }
    }

    /// Brings `earlier` up to the position before the last ply.
    fn catch_up(&mut self) {
        let last = self.since.len().saturating_sub(1);
        self.since.drain(..last).for_each(|ply| self.earlier.play(ply));
    }

    /// A line that replaces the last ply, if there is one.
    fn branch(&mut self) -> Option<Self> {
        self.catch_up();
        self.since.last().map(|_| Self::new(self.earlier.clone(), self.lost_rights))
    }
}

struct Replay<'a, O> {
    text: &'a [u8],
    observer: &'a mut O,
    /// The line that is being read, unless it cannot be played.
    line: Option<Line>,
    /// The lines that it branches from, the main line first.
    outer: Vec<Option<Line>>,
    plies: u32,
    /// Whether the game has a piece letter in lower case, so that `bxc6` may be a bishop's move.
    lower_case: bool,
    /// Whether an error has stopped every line, even one that has not begun.
    abandoned: bool,
}

impl<O: Observer> Replay<'_, O> {
    /// Resolves a move that is rare or faulty, and reports what is wrong with it.
    #[cold]
    fn resolve(&mut self, written: SanPlus, span: Span) -> Option<Ply> {
        let position = &self.line.as_ref()?.now;
        let mut resolved = position.resolve(written.san);
        if self.lower_case && resolved == Err(SanError::IllegalSan) {
            resolved = position.resolve_as_bishop(written.san);
        }
        match resolved {
            Ok((ply, leniency)) => {
                self.lower_case |= leniency == Leniency::LowerCaseBishop;
                report_leniency(
                    leniency,
                    self.text,
                    Step { position, ply, written, span },
                    self.observer,
                );
                Some(ply)
            }
            Err(error) => {
                self.refuse(written, span, error);
                None
            }
        }
    }

    fn refuse(&mut self, written: SanPlus, span: Span, error: SanError) {
        let Some(Line { now, lost_rights, misnumbered, .. }) = self.line.take() else { return };
        let refusal = Refusal { position: &now, san: written.san, error, lost_rights };
        let word = decode(span.of(self.text));
        let shown = if misnumbered { word.into_owned() } else { now.numbered(word) };
        self.observer.flaw(refusal.rule(), span, &format_args!("`{shown}` {refusal}"));
    }
}

fn report_leniency(leniency: Leniency, text: &[u8], step: Step<'_>, flaws: &mut impl Flaws) {
    let (rule, fault) = match (leniency, step.ply) {
        (Leniency::None, _) => return,
        (Leniency::NeedlessOrigin, _) => (Rule::NeedlessOrigin, "says too much"),
        (Leniency::LowerCaseBishop, _) => (Rule::LowerCasePiece, "is no pawn's move"),
        (_, Ply::Move(m)) if m.is_capture() => (Rule::CaptureMark, "captures, but has no `x`"),
        (Leniency::CaptureMark, _) => (Rule::CaptureMark, "captures nothing"),
    };
    let (written, standard) = (Quoted(step.span.of(text)), step.position.san(step.ply));
    flaws.flaw(rule, step.span, &format_args!("{written} {fault}; it is read as `{standard}`"));
}

impl<O: Observer> Flaws for Replay<'_, O> {
    fn flaw(&mut self, rule: Rule, span: Span, message: &dyn Display) {
        match rule {
            // In a line that has stopped, these are most likely the same fault again.
            Rule::UnreadableMove | Rule::MisplacedParenthesis | Rule::MoveAfterEnd => {
                let Some(_stopped) = self.line.take() else { return };
            }
            Rule::TooLarge
            | Rule::Truncated
            | Rule::DamagedArchive
            | Rule::UnclosedComment
            | Rule::UnclosedVariation => {
                self.line = None;
                self.outer.fill_with(|| None);
                self.abandoned = true;
            }
            Rule::LowerCasePiece => self.lower_case = true,
            _ => {}
        }
        self.observer.flaw(rule, span, message);
    }
}

impl<O: Observer> Tokens for Replay<'_, O> {
    fn tags(&mut self, tags: &Tags<'_>) {
        if !self.abandoned
            && let Some(start) = board::start_position(tags, self.observer)
        {
            self.observer.start(tags, &start);
            self.line = Some(Line::new(start, LostRights::default()));
        }
    }

    #[inline(always)]
    fn number(&mut self, number: u32, span: Span) {
        if let Some(line) = &mut self.line {
            line.misnumbered = number != line.now.move_number();
            self.observer.number(number, span, &line.now);
        }
    }

    #[inline(always)]
    fn san(&mut self, written: SanPlus, span: Span) {
        let Some(line) = &self.line else { return };
        let Some(ply) =
            line.now.resolve_plainly(written.san).or_else(|| self.resolve(written, span))
        else {
            return;
        };
        let Some(line) = &mut self.line else { return };
        self.observer.before_ply(Step { position: &line.now, ply, written, span });
        line.play(ply);
        self.plies += u32::from(self.outer.is_empty());
        self.observer.after_ply(Step { position: &line.now, ply, written, span });
    }

    fn glyph(&mut self, glyph: u8) {
        if self.line.is_some() {
            self.observer.glyph(glyph);
        }
    }

    #[inline]
    fn comment(&mut self, span: Span) {
        if self.line.is_some() {
            self.observer.comment(span);
        }
    }

    fn open_variation(&mut self, span: Span) {
        let mut parent = self.line.take();
        if O::VARIATIONS {
            self.observer.open_variation(span);
            self.line = parent.as_mut().and_then(Line::branch);
            if parent.is_some() && self.line.is_none() {
                let message =
                    "no move comes before this variation; put it after the move that it replaces";
                self.observer.flaw(Rule::MisplacedParenthesis, span, &message);
            }
        }
        self.outer.push(parent);
    }

    fn close_variation(&mut self, span: Span) {
        self.line = self.outer.pop().flatten();
        if O::VARIATIONS {
            self.observer.close_variation(span);
        }
    }
}
