//! A position under any of the rules that a game may be played by.

mod direct;
mod illegal;
mod lean;
mod resolve;
mod start;

use shakmaty::fen::Fen;
use shakmaty::san::{San, SanPlus, Suffix};
use shakmaty::variant::VariantPosition;
use shakmaty::{Bitboard, Chess, Color, EnPassantMode, Move, MoveList, Outcome, Position as _};

pub use self::illegal::{LostRights, Refusal};
pub use self::lean::LeanChess;
pub use self::resolve::Leniency;
pub use self::start::{however_unreachable, start_position};
use crate::football::{self, Readings};

#[derive(Clone, Debug)]
pub enum Position {
    /// Standard chess or Chess960.
    Chess(Chess),
    Variant(Box<VariantPosition>),
    Football(Box<football::Position>, Readings),
}

/// One side's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ply {
    Move(Move),
    Pass,
}

/// How the board has ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub result: Outcome,
    /// As it follows "the game ends in".
    pub name: &'static str,
}

/// Evaluates an expression on a shakmaty position of either type, or another on a football one.
macro_rules! either {
    ($position:expr, $chess:ident => $a:expr, ($drive:pat, $readings:pat) => $b:expr) => {
        match $position {
            Position::Chess($chess) => $a,
            Position::Variant($chess) => $a,
            Position::Football($drive, $readings) => $b,
        }
    };
}
use either;

impl Position {
    #[inline]
    pub fn turn(&self) -> Color {
        either!(self, chess => chess.turn(), (drive, _) => drive.turn().color())
    }

    #[inline]
    pub fn move_number(&self) -> u32 {
        either!(self, chess => chess.fullmoves().get(), (drive, _) => drive.move_number())
    }

    #[inline]
    pub fn is_check(&self) -> bool {
        match self {
            Self::Chess(chess) => direct::is_check(chess),
            Self::Variant(variant) => variant.is_check(),
            Self::Football(..) => false,
        }
    }

    /// The rooks that may still castle.
    #[inline]
    pub fn castling_rights(&self) -> Bitboard {
        either!(self, chess => chess.castles().castling_rights(), (_, _) => Bitboard::EMPTY)
    }

    /// Every legal move. A pass is not among them.
    pub fn legal_moves(&self) -> MoveList {
        either!(self, chess => chess.legal_moves(), (drive, readings) => {
            let moves = drive.legal_moves(*readings).into_iter();
            moves.filter_map(|m| chess_move(drive, m)).collect()
        })
    }

    /// Plays a ply that [`resolve`](Self::resolve) gave.
    #[inline(always)]
    pub fn play(&mut self, ply: Ply) {
        match (&mut *self, ply) {
            (Self::Chess(chess), Ply::Move(m)) => chess.play_unchecked(m),
            (Self::Variant(variant), Ply::Move(m)) => variant.play_unchecked(m),
            (Self::Football(drive, _), _) => drive.play(ply.into()),
            (_, Ply::Pass) => self.pass(),
        }
    }

    #[cold]
    fn pass(&mut self) {
        *self = self.passed().expect("a pass is resolved only if it works");
    }

    pub fn after(&self, ply: Ply) -> Self {
        let mut next = self.clone();
        next.play(ply);
        next
    }

    /// The chess position with the other side to move, unless a king could then be taken.
    fn passed(&self) -> Option<Self> {
        let (mut setup, mode) = either!(self,
            chess => (chess.to_setup(EnPassantMode::Legal), chess.castles().mode()),
            (_, _) => return None);
        setup.halfmoves = setup.halfmoves.saturating_add(1);
        setup.fullmoves = setup.fullmoves.saturating_add(u32::from(setup.turn.is_black()));
        setup.swap_turn();
        let variant = match self {
            Self::Variant(position) => position.variant(),
            _ => shakmaty::variant::Variant::Chess,
        };
        let position = VariantPosition::from_setup(variant, setup, mode);
        position.or_else(start::however_unreachable).ok().map(Self::from)
    }

    /// Checkmate, stalemate, or a variant's own ending. Draws by rule are not judged here.
    pub fn ending(&self) -> Option<Ending> {
        if matches!(self, Self::Chess(chess) if direct::king_can_move(chess)) {
            return None;
        }
        either!(self, chess => {
            let name = if chess.is_variant_end() {
                "a position that its variant decides"
            } else if !chess.legal_moves().is_empty() {
                return None;
            } else if chess.is_check() {
                "checkmate"
            } else {
                "stalemate"
            };
            Some(Ending { result: chess.outcome(), name })
        }, (drive, readings) => drive.outcome(*readings).map(Ending::from))
    }

    /// The mark that the move which led here should have.
    pub fn check_mark(&self) -> Option<Suffix> {
        match self {
            Self::Chess(chess) if !direct::is_check(chess) => None,
            Self::Chess(chess) if direct::king_can_move(chess) => Some(Suffix::Check),
            Self::Chess(chess) => Suffix::from_position(chess),
            Self::Variant(variant) => Suffix::from_position(&**variant),
            Self::Football(..) => None,
        }
    }

    /// A legal ply as the standard writes it.
    pub fn san(&self, ply: Ply) -> SanPlus {
        SanPlus { san: self.bare_san(ply), suffix: self.after(ply).check_mark() }
    }

    /// The same without its check mark.
    pub fn bare_san(&self, ply: Ply) -> San {
        match (self, ply) {
            (_, Ply::Pass) => San::Null,
            (Self::Chess(chess), Ply::Move(m)) => San::from_move(chess, m),
            (Self::Variant(variant), Ply::Move(m)) => San::from_move(&**variant, m),
            (Self::Football(drive, readings), _) => drive.san(ply.into(), *readings),
        }
    }

    pub fn fen(&self) -> String {
        let setup = either!(self,
            chess => chess.to_setup(EnPassantMode::Legal),
            (drive, _) => return drive.to_string());
        Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore()).to_string()
    }

    /// Shows a move of this position with its number, as in `4... Nf6`.
    pub fn numbered(&self, written: impl std::fmt::Display) -> String {
        format!("{}{} {written}", self.move_number(), self.turn().fold_wb(".", "..."))
    }
}

impl From<VariantPosition> for Position {
    fn from(position: VariantPosition) -> Self {
        match position {
            VariantPosition::Chess(chess) => Self::Chess(chess),
            other => Self::Variant(Box::new(other)),
        }
    }
}

impl From<football::Outcome> for Ending {
    fn from(outcome: football::Outcome) -> Self {
        let name = match outcome {
            football::Outcome::Touchdown => "a touchdown",
            football::Outcome::Tackle => "a tackle",
            football::Outcome::Stall => "a stall",
        };
        Self { result: outcome.result().parse().expect("an outcome has a PGN result"), name }
    }
}

impl From<Ply> for football::Move {
    fn from(ply: Ply) -> Self {
        match ply {
            Ply::Move(Move::Normal { from, to, promotion, .. }) => Self::new(from, to, promotion),
            _ => Self::PASS,
        }
    }
}

fn chess_move(drive: &football::Position, m: football::Move) -> Option<Move> {
    let role = drive.role_at(m.from()).filter(|_| m != football::Move::PASS)?;
    let (from, to, promotion) = (m.from(), m.to(), m.promotion());
    Some(Move::Normal { role, from, capture: drive.role_at(to), to, promotion })
}

pub fn side_name(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}
