//! A game's main line, kept so that any position can be revisited and any move named.
//!
//! The audit streams past most games without one. It is for the few that need explaining.

use std::fmt::{self, Display};
use std::num::NonZeroU32;
use std::str::FromStr;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, EnPassantMode, Position as _, Setup};

use super::timeline::Moment;
use crate::pgn::{Ply, Position};

/// A position is kept this often, and those between are replayed from it.
const STRIDE: u32 = 128;

#[derive(Clone, Debug)]
pub struct Scoresheet {
    /// Never empty, because it starts with the start.
    landmarks: Vec<Chess>,
    /// In the smallest form, since a game may have millions.
    plies: Vec<UciMove>,
    last: Chess,
    /// The first move whose written number is out of sequence: its true number, and that one.
    pub misnumbered: Option<(Turn, u32)>,
}

impl Scoresheet {
    pub fn new(start: Chess) -> Self {
        Self { landmarks: vec![start.clone()], plies: Vec::new(), last: start, misnumbered: None }
    }

    /// Takes the number that is written before the next move. The first one sets the count, because
    /// many programs put 1 in a FEN whatever the move.
    pub fn read_number(&mut self, written: u32) {
        if written == self.last.fullmoves().get() {
            return;
        }
        let start = self.plies.is_empty().then(|| renumbered(&self.last, written)).flatten();
        match start {
            Some(start) => *self = Self::new(start),
            None => self.misnumbered = self.misnumbered.or(Some((Turn::of(&self.last), written))),
        }
    }

    /// Adds a legal ply.
    pub fn push(&mut self, ply: Ply) {
        self.plies.push(match ply {
            Ply::Move(m) => UciMove::from_chess960(m),
            Ply::Pass => UciMove::Null,
        });
        self.last = after(&self.last, ply);
        if self.end().0.is_multiple_of(STRIDE) {
            self.landmarks.push(self.last.clone());
        }
    }

    /// Forgets the plies after a moment.
    pub fn truncate(&mut self, moment: Moment) {
        self.last = self.position(moment);
        self.plies.truncate(moment.0 as usize);
        self.landmarks.truncate((moment.0 / STRIDE) as usize + 1);
        self.misnumbered.take_if(|(turn, _)| turn.index() >= Turn::of(&self.last).index());
    }

    pub fn last(&self) -> &Chess {
        &self.last
    }

    pub fn end(&self) -> Moment {
        Moment(self.plies.len() as u32)
    }

    /// The positions from one moment to another, both included.
    pub fn positions(&self, from: Moment, to: Moment) -> impl Iterator<Item = (Moment, Chess)> {
        let landmark = from.0 / STRIDE;
        let first = (Moment(landmark * STRIDE), self.landmarks[landmark as usize].clone());
        let next = move |(moment, chess): &(Moment, Chess)| {
            (*moment < to).then(|| (Moment(moment.0 + 1), after(chess, self.ply(*moment, chess))))
        };
        std::iter::successors(Some(first), next).skip((from.0 % STRIDE) as usize)
    }

    pub fn position(&self, moment: Moment) -> Chess {
        let (_, chess) = self.positions(moment, moment).next().expect("the game has this moment");
        chess
    }

    fn ply(&self, moment: Moment, chess: &Chess) -> Ply {
        match self.plies[moment.0 as usize] {
            UciMove::Null => Ply::Pass,
            uci => Ply::Move(uci.to_move(chess).expect("the move was legal when it was played")),
        }
    }

    /// The move that led to a moment, as in `22.Nb5`. The start has none.
    pub fn last_move(&self, moment: Moment) -> Option<String> {
        let before = Moment(moment.0.checked_sub(1)?);
        let chess = self.position(before);
        Some(written(&chess, self.ply(before, &chess)))
    }

    /// `after 22.Nb5`, or `at the start`.
    pub fn when(&self, moment: Moment) -> String {
        self.last_move(moment).map_or("at the start".to_owned(), |last| format!("after {last}"))
    }

    /// The moment just after a move, if the game has that move.
    pub fn moment_after(&self, turn: Turn) -> Option<Moment> {
        let before = turn.index().checked_sub(Turn::of(&self.landmarks[0]).index())?;
        u32::try_from(before + 1).ok().map(Moment).filter(|&moment| moment <= self.end())
    }

    /// The first move and the last, unless there are none.
    pub fn turns(&self) -> Option<(Turn, Turn)> {
        let last = self.position(Moment(self.end().0.checked_sub(1)?));
        Some((Turn::of(&self.landmarks[0]), Turn::of(&last)))
    }
}

fn renumbered(chess: &Chess, number: u32) -> Option<Chess> {
    let fullmoves = NonZeroU32::new(number)?;
    let setup = Setup { fullmoves, ..chess.to_setup(EnPassantMode::Legal) };
    setup.position(chess.castles().mode()).ok()
}

fn after(chess: &Chess, ply: Ply) -> Chess {
    let mut position = Position::Chess(chess.clone());
    position.play(ply);
    let Position::Chess(next) = position else { unreachable!("a ply does not change the rules") };
    next
}

/// A legal ply with its number, as in `22...Ra4`.
pub fn written(chess: &Chess, ply: Ply) -> String {
    let san = Position::Chess(chess.clone()).san(ply);
    format!("{}{}{san}", chess.fullmoves(), chess.turn().fold_wb(".", "..."))
}

/// One player's move of a given number, which is typed as `34w` or `33b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    number: u32,
    side: Color,
}

impl Turn {
    fn of(chess: &Chess) -> Self {
        Self { number: chess.fullmoves().get(), side: chess.turn() }
    }

    fn index(self) -> u64 {
        2 * u64::from(self.number) + self.side.fold_wb(0, 1)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("write a move's number and `w` or `b` for its side, such as 34w or 33b")]
pub struct BadTurn;

impl FromStr for Turn {
    type Err = BadTurn;

    fn from_str(text: &str) -> Result<Self, BadTurn> {
        let number = text.trim_end_matches(|c: char| !c.is_ascii_digit());
        let side = match &text[number.len()..] {
            "w" | "W" | "." => Color::White,
            "b" | "B" | "..." => Color::Black,
            _ => return Err(BadTurn),
        };
        Ok(Self { number: number.parse().map_err(|_| BadTurn)?, side })
    }
}

impl Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number, self.side.char())
    }
}
