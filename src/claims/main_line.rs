//! Replaying a game's main line for the draw rules, which cover chess and Chess960.

use std::fmt::Display;

use arrayvec::ArrayVec;
use shakmaty::Chess;
use shakmaty::san::Suffix;

use super::scoresheet::Scoresheet;
use super::sign::Sign;
use super::timeline::{Moment, Timeline};
use crate::pgn::{
    self, Flaws, LeanChess, Lookout, Observer, Parsed, Ply, Position, Quoted, Rule, Severity,
    Skimmed, Source, Span, Step, Tags,
};

/// Why a main line has no final position to judge.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("{message}")]
    Invalid { rule: Rule, message: String, span: Span },
    #[error("FIDE's draw rules do not cover the variant {0}")]
    NotCovered(String),
}

/// Something that is built up from a main line.
pub trait Follower: Sized {
    fn starting_at(chess: &Chess) -> Self;
    fn follow(&mut self, ply: Ply, after: &Chess);
    /// A move number as it is written.
    fn number(&mut self, _written: u32) {}
}

impl Follower for Timeline {
    fn starting_at(chess: &Chess) -> Self {
        let mut timeline = Self::new();
        timeline.record(chess);
        timeline
    }

    #[inline(always)]
    fn follow(&mut self, _: Ply, after: &Chess) {
        self.record(after);
    }
}

impl Follower for Scoresheet {
    fn starting_at(chess: &Chess) -> Self {
        Self::new(chess.clone())
    }

    fn follow(&mut self, ply: Ply, _: &Chess) {
        self.push(ply);
    }

    fn number(&mut self, written: u32) {
        self.read_number(written);
    }
}

#[derive(Debug)]
pub struct MainLine<'a, F> {
    pub game: Parsed<'a>,
    /// How far it could be played.
    pub length: Moment,
    /// Absent if the game has no chess position to start from.
    pub follower: Option<F>,
    pub end: Result<Chess, Obstacle>,
    pub closing_comments: Comments,
}

/// The last few comments since a move.
#[derive(Debug, Default)]
pub struct Comments(ArrayVec<Span, 4>);

impl Comments {
    #[inline]
    fn push(&mut self, span: Span) {
        if self.0.is_full() {
            self.0.remove(0);
        }
        self.0.push(span);
    }

    pub fn of<'a>(&self, text: &'a [u8]) -> impl DoubleEndedIterator<Item = &'a [u8]> {
        self.0.iter().map(|span| span.of(text))
    }
}

impl<'a> MainLine<'a, Timeline> {
    /// The line of a game in which no draw rule ever held, unless that takes a replay to tell.
    /// Its timeline starts at its end.
    pub fn skim(source: Source<'a>) -> Option<Self> {
        let mut glance = Glance { sign: Sign::new(), comments: Comments::default() };
        let Skimmed { game, plies, end } = pgn::skim(source, &mut glance)?;
        let end = end.to_chess()?;
        Some(Self {
            game,
            length: Moment(plies),
            follower: Some(Timeline::starting_at(&end)),
            end: Ok(end),
            closing_comments: glance.comments,
        })
    }
}

struct Glance {
    sign: Sign,
    comments: Comments,
}

impl Lookout for Glance {
    fn minds(&self, _: Rule) -> bool {
        false
    }

    #[inline(always)]
    fn doubts(&mut self, position: &LeanChess, _: Option<Suffix>) -> bool {
        self.comments.0.clear();
        self.sign.shows_at(position.halfmoves(), position.sides())
    }

    #[inline]
    fn comment(&mut self, span: Span) {
        self.comments.push(span);
    }
}

impl<'a, F: Follower> MainLine<'a, F> {
    #[inline]
    pub fn replay(source: Source<'a>) -> Self {
        let mut watch = Watch { follower: None, error: None, comments: Comments::default() };
        let replayed = pgn::replay(source, &mut watch);
        let end = match (replayed.end, watch.error) {
            (Some(Position::Chess(chess)), _) => Ok(chess),
            (None, Some(error)) => Err(error),
            _ => {
                let variant = replayed.game.tags.get("Variant").map(|tag| tag.raw());
                Err(Obstacle::NotCovered(Quoted(variant.unwrap_or_default()).to_string()))
            }
        };
        Self {
            game: replayed.game,
            length: Moment(replayed.plies),
            follower: watch.follower,
            end,
            closing_comments: watch.comments,
        }
    }
}

struct Watch<F> {
    follower: Option<F>,
    error: Option<Obstacle>,
    comments: Comments,
}

impl<F> Flaws for Watch<F> {
    fn flaw(&mut self, rule: Rule, span: Span, message: &dyn Display) {
        if rule.severity() == Severity::Error && rule != Rule::UnknownVariant {
            self.error.get_or_insert_with(|| Obstacle::Invalid {
                rule,
                message: message.to_string(),
                span,
            });
        }
    }
}

impl<F: Follower> Observer for Watch<F> {
    const VARIATIONS: bool = false;

    fn start(&mut self, _: &Tags<'_>, position: &Position) {
        if let Position::Chess(chess) = position {
            self.follower = Some(F::starting_at(chess));
        }
    }

    #[inline(always)]
    fn number(&mut self, written: u32, _: Span, _: &Position) {
        if let Some(follower) = &mut self.follower {
            follower.number(written);
        }
    }

    #[inline(always)]
    fn after_ply(&mut self, step: Step<'_>) {
        self.comments.0.clear();
        if let (Some(follower), Position::Chess(chess)) = (&mut self.follower, step.position) {
            follower.follow(step.ply, chess);
        }
    }

    #[inline]
    fn comment(&mut self, span: Span) {
        self.comments.push(span);
    }
}
