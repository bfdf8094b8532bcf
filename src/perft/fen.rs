//! Setting a position up, and saying which field of a FEN is wrong.
//!
//! A position that no game can reach is accepted, as long as its moves are well defined.

use shakmaty::fen::{Fen, ParseFenError};
use shakmaty::variant::{Variant as Rules, VariantPosition};
use shakmaty::{CastlingMode, Piece, PositionErrorKinds as Kinds, Setup};

use super::{Position, Variant};
use crate::football::{self, Quarterback, Readings};
use crate::pgn::however_unreachable;

#[derive(Clone, Debug, thiserror::Error)]
pub enum FenError {
    #[error("the {0} field {1}")]
    Field(Field, String),
    #[error("there is text after the last field, the move number; a FEN has six fields")]
    Surplus,
    #[error(transparent)]
    Football(#[from] football::FenError),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Field {
    #[error("placement")]
    Placement,
    #[error("side to move")]
    Turn,
    #[error("castling")]
    Castling,
    #[error("en passant")]
    EnPassant,
    #[error("remaining checks")]
    Checks,
    #[error("halfmove clock")]
    Clock,
    #[error("move number")]
    MoveNumber,
}

impl Field {
    /// Without one of these the moves would be a guess. EPD leaves the counters out.
    const REQUIRED: [Self; 4] = [Self::Placement, Self::Turn, Self::Castling, Self::EnPassant];

    fn error(self, problem: impl Into<String>) -> FenError {
        FenError::Field(self, problem.into())
    }
}

impl Position {
    pub fn start(variant: Variant) -> Self {
        let fen = match variant {
            Variant::Chess | Variant::Chess960 => Fen::default().to_string(),
            Variant::Other(rules) => return Self::Chess(VariantPosition::new(rules)),
            Variant::Football(readings) => football_start(readings),
        };
        Self::from_fen(&fen, variant).expect("a start position is legal")
    }

    pub fn from_fen(text: &str, variant: Variant) -> Result<Self, FenError> {
        // A FEN copied from a web address has underscores for spaces.
        let text = text.replace('_', " ");
        let fields: Vec<_> = text.split_whitespace().collect();
        if fields == ["startpos"] {
            return Ok(Self::start(variant));
        }
        let setup = parse(&fields, variant)?;
        let (rules, mode) = match variant {
            Variant::Chess => (Rules::Chess, CastlingMode::detect(&setup)),
            Variant::Chess960 => (Rules::Chess, CastlingMode::Chess960),
            Variant::Other(rules) => (rules, CastlingMode::detect(&setup)),
            Variant::Football(readings) => {
                return Ok(Self::Football(fields.join(" ").parse()?, readings));
            }
        };
        VariantPosition::from_setup(rules, setup, mode)
            .or_else(however_unreachable)
            .map(Self::Chess)
            .map_err(|error| illegal(error.kinds(), variant))
    }
}

/// The game has no one start, so this is a sample pair of formations.
fn football_start(readings: Readings) -> String {
    let backfield = match readings.quarterback {
        Quarterback::Shotgun => "7B/2NKN3",
        Quarterback::UnderCenter => "3K3B/2N1N3",
    };
    let turn = readings.first_move.color().char();
    format!("8/2n2n2/r2kb1r1/1ppppp2/RPPPPPR1/{backfield}/8 {turn} - - 0 1")
}

fn parse(fields: &[&str], variant: Variant) -> Result<Setup, FenError> {
    let has_pockets = variant == Variant::Other(Rules::Crazyhouse);
    let parsed = fields.join(" ").parse::<Fen>().map(Fen::into_setup);
    let placement = || placement_error(fields[0], has_pockets);
    let setup = match parsed {
        Ok(setup) if setup.pockets.is_some() && !has_pockets => return Err(placement()),
        Ok(setup) => setup,
        Err(_) if fields.is_empty() => Setup::empty(),
        Err(ParseFenError::InvalidBoard | ParseFenError::InvalidPocket) => return Err(placement()),
        Err(error) => return Err(syntax_error(&error, fields)),
    };
    if let Some(missing) = Field::REQUIRED.get(fields.len()) {
        return Err(missing.error("is missing; a FEN has at least four fields, as in `... w - -`"));
    }
    if setup.remaining_checks.is_some() && variant != Variant::Other(Rules::ThreeCheck) {
        return Err(Field::Checks.error("belongs to three-check; add `--variant 3check`"));
    }
    if has_pockets && exceeds_one_set(&setup) {
        return Err(Field::Placement.error("has more men than crazyhouse's one set can supply"));
    }
    Ok(setup)
}

/// Drops on top of the moves of a crowd of queens would overflow shakmaty's list of moves.
fn exceeds_one_set(setup: &Setup) -> bool {
    let (mut men, mut possible_queens) = (0, 0);
    for side in setup.board.material().iter().chain(setup.pockets.iter().flatten()) {
        men += side.iter().map(|&count| usize::from(count)).sum::<usize>();
        possible_queens += usize::from(side.queen) + usize::from(side.pawn);
    }
    men > 32 || possible_queens > 18
}

fn placement_error(placement: &str, has_pockets: bool) -> FenError {
    let (board, pocket) = placement.split_once('[').unzip();
    let ranks: Vec<_> = board.unwrap_or(placement).split('/').collect();
    let squares = |c: char| match c {
        '1'..='8' => c.to_digit(10),
        '~' => Some(0),
        _ => Piece::from_char(c).map(|_| 1),
    };
    let crazyhouse = "; only `--variant crazyhouse` has pockets";
    let problem = if let Some(c) = ranks.concat().chars().find(|&c| squares(c).is_none()) {
        format!("has `{c}`, which is neither a man (KQRBNP, kqrbnp) nor a digit from 1 to 8")
    } else if ranks.len() != 8 && !(ranks.len() == 9 && has_pockets) {
        let hint = if ranks.len() == 9 { crazyhouse } else { "" };
        format!("needs 8 ranks with `/` between them, but has {}{hint}", ranks.len())
    } else if let Some((rank, width)) = (1..=8)
        .rev()
        .zip(ranks.iter().map(|rank| rank.chars().filter_map(squares).sum::<u32>()))
        .find(|&(_, width)| width != 8)
    {
        format!("needs 8 squares in rank {rank}, but has {width}")
    } else if pocket.is_some() && !has_pockets {
        format!("ends in a pocket{crazyhouse}")
    } else {
        "has a malformed pocket or `~` mark; write them as in `4k3/1Q~6/8/8/8/8/8/4K3[Nb]`".into()
    };
    Field::Placement.error(problem)
}

fn syntax_error(error: &ParseFenError, fields: &[&str]) -> FenError {
    let checks = usize::from(fields.get(4).is_some_and(|field| field.contains('+')));
    let (field, index, expected) = match error {
        ParseFenError::InvalidTurn => (Field::Turn, 1, "`w` or `b`"),
        ParseFenError::InvalidCastling => {
            (Field::Castling, 2, "`-`, or up to two rights a side, as in `KQkq` or `HAha`")
        }
        ParseFenError::InvalidEpSquare => (Field::EnPassant, 3, "`-` or a square, such as `e3`"),
        ParseFenError::InvalidHalfmoveClock => {
            let is_number = |field: &&str| field.bytes().all(|byte| byte.is_ascii_digit());
            if checks == 1 && fields.get(5).is_none_or(is_number) {
                (Field::Checks, 4, "two numbers up to 3, as in `3+3`")
            } else {
                (Field::Clock, 4 + checks, "a whole number")
            }
        }
        ParseFenError::InvalidFullmoves => (Field::MoveNumber, 5 + checks, "a whole number"),
        _ => return FenError::Surplus,
    };
    field.error(format!("is `{}`, but must be {expected}", fields.get(index).unwrap_or(&"")))
}

fn illegal(kinds: Kinds, variant: Variant) -> FenError {
    const REASONS: [(Kinds, Field, &str); 7] = [
        (Kinds::EMPTY_BOARD, Field::Placement, "has no men"),
        (Kinds::MISSING_KING, Field::Placement, "lacks a king; add him, or check --variant"),
        (Kinds::TOO_MANY_KINGS, Field::Placement, "has too many kings"),
        (Kinds::PAWNS_ON_BACKRANK, Field::Placement, "has a pawn on the first or last rank"),
        (
            Kinds::OPPOSITE_CHECK,
            Field::Turn,
            "names a side that could capture the king; the other side is in check and must move",
        ),
        (
            Kinds::INVALID_CASTLING_RIGHTS,
            Field::Castling,
            "grants a right that has no king and rook at home to use it; remove that letter",
        ),
        (
            Kinds::INVALID_EP_SQUARE,
            Field::EnPassant,
            "names a square that no pawn can just have passed; correct it, or write `-`",
        ),
    ];
    match REASONS.iter().find(|(kind, ..)| kinds.contains(*kind)) {
        Some(&(_, field, problem)) => field.error(problem),
        None => Field::Placement.error(format!("is not a position that {variant} allows")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_fen_names_its_field() {
        for (fen, message) in [
            ("", "placement field is missing"),
            ("4k3/8/8/8/8/8/8/4K3 w", "castling field is missing"),
            ("4k3/8/8/8/8/8/4K3 w - -", "8 ranks with `/` between them, but has 7"),
            ("4k3/8/8/8/8/8/8/4K3/8 w - -", "but has 9"),
            ("4k3/8/8/7/8/8/8/4K3 w - -", "8 squares in rank 5, but has 7"),
            ("4k3/8/8/8/8/8/8/4K2é w - -", "placement field has `é`"),
            ("4k3/8/8/8/8/8/8/4K3[Q] w - -", "--variant crazyhouse"),
            ("4k3/8/8/8/8/8/8/8 w - -", "placement field lacks a king"),
            ("4k3/8/8/8/8/8/8/3KK3 w - -", "placement field has too many kings"),
            ("4k2P/8/8/8/8/8/8/4K3 w - -", "placement field has a pawn"),
            ("4k3/8/8/8/8/8/8/4K3 x - -", "side to move field is `x`"),
            ("4k2R/8/8/8/8/8/8/4K3 w - -", "side to move field names"),
            ("4k3/8/8/8/8/8/8/4K3 w X -", "castling field is `X`"),
            ("4k3/8/8/8/8/8/8/4K3 w K -", "castling field grants"),
            ("4k3/8/8/8/8/8/8/4K3 w - e9", "en passant field is `e9`"),
            ("4k3/8/8/8/8/8/8/4K3 w - e6", "en passant field names"),
            ("4k3/8/8/8/8/8/8/4K3 w - - 3+3 0 1", "--variant 3check"),
            ("4k3/8/8/8/8/8/8/4K3 w - - 9+9 0 1", "remaining checks field is `9+9`"),
            ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock field is `-1`"),
            ("4k3/8/8/8/8/8/8/4K3 w - - 0 x", "move number field is `x`"),
            ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 2", "after the last field"),
        ] {
            let error = Position::from_fen(fen, Variant::Chess).unwrap_err().to_string();
            assert!(error.contains(message), "{fen}: {error}");
        }
    }

    #[test]
    fn castling_rights_reveal_chess960() {
        let is_chess960 = |fen| Position::from_fen(fen, Variant::Chess).unwrap().is_chess960();
        assert!(is_chess960("4k3/8/8/8/8/8/8/1R2K3 w B -"));
        assert!(is_chess960("4k3/8/8/8/8/8/8/3K3R w K -"));
        assert!(!is_chess960("4k3/8/8/8/8/8/8/R3K2R\tw  HA -"));
    }

    #[test]
    fn crazyhouse_is_held_to_one_set() {
        let fen = "kBQQQQQQ/BR5Q/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ[QRBNP] w - -";
        let error = Position::from_fen(fen, Variant::Other(Rules::Crazyhouse)).unwrap_err();
        assert!(error.to_string().contains("one set"));
    }
}
