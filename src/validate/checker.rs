//! The checks that run move by move, and the memory of what may explain a later error.

use std::fmt::Display;

use shakmaty::san::Suffix;
use shakmaty::{Color, Position as _};

use super::draws;
use super::findings::Findings;
use super::numbering::{self, Numbering};
use crate::football::Drive;
use crate::pgn::{
    Ending, Flaws, Observer, Ply, Position, Quoted, Replayed, Rule, Severity, Source, Span, Step,
    Tags,
};

/// Something that was tolerable where it stood, but would explain an illegal move after it.
#[derive(Clone, Copy, Debug)]
enum Suspect {
    Number {
        written: u32,
        due: i64,
        turn: Color,
    },
    /// The game's first number is not 1, and it has no FEN.
    LateStart(u32),
    /// A variation's first number is that of the next move.
    WrongParent,
    /// A number with three dots stands before White's turn.
    WhiteMissing(u32),
    OpenComment(Span),
}

#[derive(Clone, Copy, Debug, Default)]
struct Line {
    numbering: Numbering,
    suspect: Option<Suspect>,
    has_moves: bool,
}

pub struct Checker<'a> {
    text: &'a [u8],
    findings: Findings<'a>,
    start: Option<Position>,
    has_fen: bool,
    has_numbers: bool,
    draw_sign: draws::Sign,
    /// The main line of a drive, until it has had a move too many.
    drive: Option<Box<Drive>>,
    line: Line,
    /// The lines that the current one branches from, each with the parenthesis that left it.
    outer: Vec<(Line, Span)>,
    /// Whether any line has been stopped, after which a variation may only seem to be empty.
    has_stopped: bool,
}

impl<'a> Checker<'a> {
    pub fn new(text: &'a [u8], findings: Findings<'a>) -> Self {
        Self {
            text,
            findings,
            start: None,
            has_fen: false,
            has_numbers: false,
            draw_sign: draws::Sign::new(),
            drive: None,
            line: Line::default(),
            outer: Vec::new(),
            has_stopped: false,
        }
    }

    /// The findings so far, the start position, and how the board ended the game.
    pub fn finish(
        mut self,
        source: Source<'_>,
        replayed: &mut Replayed<'_>,
    ) -> (Findings<'a>, Option<Position>, Option<Ending>) {
        if self.draw_sign.seen {
            draws::check(source, &replayed.game.tags, &mut self.findings);
        }
        // Moves after a stall lead nowhere, so there is no final position to judge.
        replayed.end.take_if(|end| matches!(end, Position::Football(..)) && self.drive.is_none());
        let ending = replayed.end.as_ref().and_then(|end| match &self.drive {
            Some(drive) => drive.outcome().map(Ending::from),
            None => end.ending(),
        });
        (self.findings, self.start, ending)
    }

    #[cold]
    fn wrong_number(&mut self, written: u32, due: i64, span: Span, position: &Position) {
        let turn = position.turn();
        if !self.has_numbers && self.has_fen {
            let message = format_args!("the FEN tag makes this move {due}, not {written}");
            return self.findings.flaw(Rule::Renumbered, span, &message);
        }
        let is_next = i64::from(written) == due + i64::from(turn.is_black());
        let suspect = match (self.line.has_moves, self.outer.is_empty()) {
            (false, true) => Suspect::LateStart(written),
            (false, false) if is_next => Suspect::WrongParent,
            _ => Suspect::Number { written, due, turn },
        };
        self.line.suspect.get_or_insert(suspect);
        self.findings.flaw(Rule::MoveNumber, span, &self.describe(suspect));
    }

    fn describe(&self, suspect: Suspect) -> String {
        match suspect {
            Suspect::Number { written, due, turn } => numbering::explained(written, due, turn),
            Suspect::LateStart(number) => {
                format!("the game starts at move {number}, but no FEN tag gives that position")
            }
            Suspect::WrongParent => {
                "a variation replaces the move before it, so this one belongs a move later"
                    .to_owned()
            }
            Suspect::WhiteMissing(number) => {
                format!("`{number}...` announces a move of Black's, but White is to move")
            }
            Suspect::OpenComment(brace) => {
                let end = memchr::memchr3(b'{', b'\r', b'\n', &self.text[brace.end..]);
                let comment =
                    Quoted(self.text[brace.start..][..=end.unwrap_or(0)].trim_ascii_end());
                format!("the comment {comment} seems to be left open, and to hide moves")
            }
        }
    }

    fn check_mark(&mut self, step: Step<'_>) {
        let written = step.written.suffix;
        // Telling a mate from a check takes longer, and matters only to a rule of style.
        if written == Some(Suffix::Check)
            && !self.findings.filter.strict
            && step.position.is_check()
        {
            return;
        }
        let actual = step.position.check_mark();
        let word = Quoted(step.span.of(self.text));
        let (rule, fault) = match (written, actual) {
            _ if written == actual || matches!(step.position, Position::Football(..)) => return,
            (None, Some(Suffix::Check)) => (Rule::MissingCheck, "gives check, but has no `+`"),
            (_, Some(Suffix::Checkmate)) => (Rule::MissingCheck, "is mate, but has no `#`"),
            // lichess marks the last move of a variant game as mate, even if the game is drawn.
            _ if step.position.ending().is_some()
                && matches!(step.position, Position::Variant(_)) =>
            {
                return;
            }
            (_, Some(Suffix::Check)) => (Rule::FalseCheck, "gives check, but is not mate"),
            (_, None) => (Rule::FalseCheck, "does not give check"),
        };
        self.findings.flaw(rule, step.span, &format_args!("{word} {fault}"));
    }

    #[inline(always)]
    fn watch_main_line(&mut self, step: Step<'_>) {
        match step.position {
            Position::Football(..) => return self.follow_drive(step),
            Position::Chess(chess) => {
                self.draw_sign.record(chess.halfmoves(), chess.board().occupied())
            }
            Position::Variant(_) => {}
        }
        if matches!(step.ply, Ply::Pass) {
            self.findings.flaw(Rule::NullMove, step.span, &"a side passes in the main line");
        }
    }

    /// A position shows a touchdown or a tackle by itself, but a stall takes the whole drive.
    #[cold]
    fn follow_drive(&mut self, step: Step<'_>) {
        if self.drive.take_if(|drive| drive.outcome().is_some()).is_some() {
            let word = Quoted(step.span.of(self.text));
            let message = format_args!("{word} comes after the drive has ended in a stall");
            self.findings.flaw(Rule::MoveAfterEnd, step.span, &message);
        } else if let Some(drive) = &mut self.drive {
            drive.play(step.ply.into());
        }
    }
}

impl Flaws for Checker<'_> {
    fn flaw(&mut self, rule: Rule, span: Span, message: &dyn Display) {
        match rule {
            Rule::NestedComment => self.line.suspect = Some(Suspect::OpenComment(span)),
            // The moves after the lost parenthesis were played in the wrong line.
            Rule::UnclosedVariation => self.findings.withdraw(|finding| {
                let follows = finding.stops_line() || finding.rule == Rule::MoveNumber;
                follows && finding.span.start > span.start
            }),
            _ => self.has_stopped |= rule.severity() == Severity::Error,
        }
        let suspect = self.line.suspect.filter(|_| rule == Rule::IllegalMove);
        let cause = suspect.map(|suspect| self.describe(suspect));
        if let Some(finding) = self.findings.add(rule, span, message) {
            finding.notes.extend(cause);
        }
    }
}

impl Observer for Checker<'_> {
    const VARIATIONS: bool = true;

    fn start(&mut self, tags: &Tags<'_>, position: &Position) {
        self.has_fen = tags.get("FEN").is_some();
        match position {
            Position::Chess(chess) => {
                self.draw_sign.record(chess.halfmoves(), chess.board().occupied())
            }
            Position::Football(start, readings) => {
                self.drive = Some(Box::new(Drive::new((**start).clone(), *readings)));
            }
            Position::Variant(_) => {}
        }
        self.start = Some(position.clone());
    }

    #[inline(always)]
    fn number(&mut self, written: u32, span: Span, position: &Position) {
        if let Some(due) = self.line.numbering.slip(written, position.move_number()) {
            self.wrong_number(written, due, span, position);
        } else if position.turn().is_white() && self.text[..span.end].ends_with(b"...") {
            self.line.suspect = Some(Suspect::WhiteMissing(written));
        }
        self.has_numbers = true;
    }

    #[inline(always)]
    fn after_ply(&mut self, step: Step<'_>) {
        self.line.has_moves = true;
        if step.written.suffix.is_some() || self.findings.filter.strict {
            self.check_mark(step);
        }
        if self.outer.is_empty() {
            self.watch_main_line(step);
        }
    }

    fn open_variation(&mut self, span: Span) {
        self.outer.push((self.line, span));
        self.line = Line { has_moves: false, suspect: None, ..self.line };
    }

    fn close_variation(&mut self, close: Span) {
        let Some((outer, open)) = self.outer.pop() else { return };
        if !std::mem::replace(&mut self.line, outer).has_moves && !self.has_stopped {
            let span = Span::new(open.start, close.end);
            self.findings.flaw(Rule::EmptyVariation, span, &"this variation has no moves");
        }
    }
}
