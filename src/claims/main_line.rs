//! Replaying a game's main line for the draw rules, which cover chess and Chess960.

use std::fmt::Display;

use arrayvec::ArrayVec;
use shakmaty::Chess;

use super::scoresheet::Scoresheet;
use super::timeline::{Moment, Timeline};
use crate::pgn::{
    self, Flaws, Observer, Parsed, Ply, Position, Quoted, Rule, Severity, Source, Span, Step, Tags,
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
    /// The last few comments after the last move.
    pub closing_comments: ArrayVec<Span, 4>,
}

impl<'a, F: Follower> MainLine<'a, F> {
    #[inline]
    pub fn replay(source: Source<'a>) -> Self {
        let mut watch = Watch { follower: None, error: None, comments: ArrayVec::new() };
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
    comments: ArrayVec<Span, 4>,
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
        self.comments.clear();
        if let (Some(follower), Position::Chess(chess)) = (&mut self.follower, step.position) {
            follower.follow(step.ply, chess);
        }
    }

    #[inline]
    fn comment(&mut self, span: Span) {
        if self.comments.is_full() {
            self.comments.remove(0);
        }
        self.comments.push(span);
    }
}
