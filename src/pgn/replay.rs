//! Playing a game's moves as they are parsed. Nothing is stored but one position for each open
//! variation, so a job keeps only what it needs.

use std::fmt::Display;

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
    fn step(&mut self, step: Step<'_>);
    fn glyph(&mut self, _glyph: u8) {}
    /// The span is of the comment's text, without its delimiters.
    fn comment(&mut self, _span: Span) {}
    fn open_variation(&mut self, _span: Span) {}
    fn close_variation(&mut self, _span: Span) {}
}

/// A ply that has been played.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub before: &'a Position,
    pub ply: Ply,
    pub after: &'a Position,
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
    };
    let game = parser::parse(source, &mut replay);
    let main_line = replay.outer.into_iter().next().unwrap_or(replay.line);
    Replayed { game, plies: replay.plies, end: main_line.map(|line| line.now) }
}

struct Line {
    now: Position,
    /// The position before the last move, from which a variation starts, if `has_moved`.
    before: Position,
    has_moved: bool,
    /// Whether the last move number was not the position's own, which would confuse a message.
    misnumbered: bool,
    lost_rights: LostRights,
}

impl Line {
    fn new(start: Position, lost_rights: LostRights) -> Self {
        Self {
            before: start.clone(),
            now: start,
            has_moved: false,
            misnumbered: false,
            lost_rights,
        }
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
}

impl<O: Observer> Replay<'_, O> {
    #[cold]
    fn refuse(&mut self, written: SanPlus, span: Span, error: SanError) {
        let Some(Line { now, lost_rights, misnumbered, .. }) = self.line.take() else { return };
        let refusal = Refusal { position: &now, san: written.san, error, lost_rights };
        let word = decode(span.of(self.text));
        let shown = if misnumbered { word.into_owned() } else { now.numbered(word) };
        self.observer.flaw(refusal.rule(), span, &format_args!("`{shown}` {refusal}"));
    }
}

#[cold]
fn report_leniency(leniency: Leniency, text: &[u8], step: Step<'_>, flaws: &mut impl Flaws) {
    let (rule, fault) = match (leniency, step.ply) {
        (Leniency::None, _) => return,
        (Leniency::NeedlessOrigin, _) => (Rule::NeedlessOrigin, "says too much"),
        (Leniency::LowerCaseBishop, _) => (Rule::LowerCasePiece, "is no pawn's move"),
        (_, Ply::Move(m)) if m.is_capture() => (Rule::CaptureMark, "captures, but has no `x`"),
        (Leniency::CaptureMark, _) => (Rule::CaptureMark, "captures nothing"),
    };
    let (written, standard) = (Quoted(step.span.of(text)), step.before.san(step.ply));
    flaws.flaw(rule, step.span, &format_args!("{written} {fault}; it is read as `{standard}`"));
}

impl<O: Observer> Flaws for Replay<'_, O> {
    fn flaw(&mut self, rule: Rule, span: Span, message: &dyn Display) {
        match rule {
            // In a line that has stopped, these are most likely the same fault again.
            Rule::UnreadableMove | Rule::MisplacedParenthesis | Rule::MoveAfterEnd => {
                if self.line.take().is_none() {
                    return;
                }
            }
            Rule::TooLarge
            | Rule::Truncated
            | Rule::DamagedArchive
            | Rule::UnclosedComment
            | Rule::UnclosedVariation => {
                self.line = None;
                self.outer.fill_with(|| None);
            }
            Rule::LowerCasePiece => self.lower_case = true,
            _ => {}
        }
        self.observer.flaw(rule, span, message);
    }
}

impl<O: Observer> Tokens for Replay<'_, O> {
    fn tags(&mut self, tags: &Tags<'_>) {
        if let Some(start) = board::start_position(tags, self.observer) {
            self.observer.start(tags, &start);
            self.line = Some(Line::new(start, LostRights::default()));
        }
    }

    #[inline]
    fn number(&mut self, number: u32, span: Span) {
        if let Some(line) = &mut self.line {
            line.misnumbered = number != line.now.move_number();
            self.observer.number(number, span, &line.now);
        }
    }

    #[inline]
    fn san(&mut self, written: SanPlus, span: Span) {
        let Some(line) = &mut self.line else { return };
        let mut resolved = line.now.resolve(written.san);
        if self.lower_case && resolved == Err(SanError::IllegalSan) {
            resolved = line.now.resolve_as_bishop(written.san);
        }
        let (ply, leniency) = match resolved {
            Ok(resolved) => resolved,
            Err(error) => return self.refuse(written, span, error),
        };
        line.before.clone_from(&line.now);
        line.now.play(ply);
        line.has_moved = true;
        line.lost_rights.record(&line.before, ply, &line.now);
        self.plies += u32::from(self.outer.is_empty());

        let step = Step { before: &line.before, ply, after: &line.now, written, span };
        if leniency != Leniency::None {
            self.lower_case |= leniency == Leniency::LowerCaseBishop;
            report_leniency(leniency, self.text, step, self.observer);
        }
        self.observer.step(step);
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
        let parent = self.line.take();
        if O::VARIATIONS {
            self.observer.open_variation(span);
            match &parent {
                Some(line) if line.has_moved => {
                    self.line = Some(Line::new(line.before.clone(), line.lost_rights));
                }
                Some(_) => {
                    let message = "no move comes before this variation; put it after the move that it replaces";
                    self.observer.flaw(Rule::MisplacedParenthesis, span, &message);
                }
                None => {}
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
