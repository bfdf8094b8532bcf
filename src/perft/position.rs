//! A position of any game, for the work around a count: naming moves, playing them, printing.

use std::fmt;

use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::variant::VariantPosition;
use shakmaty::{Board, Castles, CastlingSide, Color, EnPassantMode, Position as _};

use crate::football::{self, Readings};

#[derive(Clone, Debug)]
pub enum Position {
    Chess(VariantPosition),
    Football(football::Position, Readings),
}

/// A legal move, and the position after it.
#[derive(Clone, Debug)]
pub struct Branch {
    /// In Chess960 the king castles onto his rook, and otherwise onto his own target.
    pub name: UciMove,
    /// For castling, the other way to write it.
    pub alias: Option<UciMove>,
    pub position: Position,
}

impl Position {
    /// The legal moves, in the order of their names.
    pub fn branches(&self) -> Vec<Branch> {
        let mut branches: Vec<_> = match self {
            Self::Chess(chess) => {
                let branch = |m: shakmaty::Move| {
                    let name = m.to_uci(chess.castles().mode());
                    let spellings = [UciMove::from_standard(m), UciMove::from_chess960(m)];
                    let mut next = chess.clone();
                    next.play_unchecked(m);
                    let alias = spellings.into_iter().find(|&spelling| spelling != name);
                    Branch { name, alias, position: Self::Chess(next) }
                };
                chess.legal_moves().into_iter().map(branch).collect()
            }
            Self::Football(men, readings) => {
                let branch = |m| Branch {
                    name: football_name(m),
                    alias: None,
                    position: Self::Football(men.after(m), *readings),
                };
                men.legal_moves(*readings).into_iter().map(branch).collect()
            }
        };
        branches.sort_by_cached_key(|branch| branch.name.to_string());
        branches
    }

    /// The legal move that is written so, in UCI form or in SAN.
    pub fn branch(&self, text: &str) -> Option<Branch> {
        let name = text.parse().ok().or_else(|| self.name_of_san(text))?;
        let branches = self.branches();
        let named = branches.iter().find(|branch| branch.name == name);
        named.or_else(|| branches.iter().find(|branch| branch.alias == Some(name))).cloned()
    }

    /// The UCI form of a legal move in SAN.
    pub fn name_of_san(&self, text: &str) -> Option<UciMove> {
        let san = text.replace('0', "O").parse::<SanPlus>().ok()?.san;
        match self {
            Self::Chess(chess) => Some(san.to_move(chess).ok()?.to_uci(chess.castles().mode())),
            Self::Football(men, readings) => men.san_move(san, *readings).ok().map(football_name),
        }
    }

    /// Absent in Chess Football.
    pub fn chess(&self) -> Option<&VariantPosition> {
        match self {
            Self::Chess(chess) => Some(chess),
            Self::Football(..) => None,
        }
    }

    pub fn board(&self) -> Board {
        match self {
            Self::Chess(chess) => chess.board().clone(),
            Self::Football(men, _) => men.board(),
        }
    }

    pub fn turn(&self) -> Color {
        match self {
            Self::Chess(chess) => chess.turn(),
            Self::Football(men, _) => men.turn().color(),
        }
    }

    pub fn is_chess960(&self) -> bool {
        self.chess().is_some_and(|chess| chess.castles().mode().is_chess960())
    }
}

fn football_name(m: football::Move) -> UciMove {
    if m == football::Move::PASS {
        return UciMove::Null;
    }
    UciMove::Normal { from: m.from(), to: m.to(), promotion: m.promotion() }
}

/// A position is shown as its FEN. That names the en passant square after every double step, since
/// a faulty engine may capture there when the rules do not allow it.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chess(chess) => {
                let fen = Fen::from_position(chess, EnPassantMode::Always).to_string();
                let mut fields: Vec<_> = fen.split(' ').map(str::to_owned).collect();
                if self.is_chess960() && chess.castles().any() {
                    fields[2] = rook_files(chess.castles());
                }
                f.write_str(&fields.join(" "))
            }
            Self::Football(men, _) => men.fmt(f),
        }
    }
}

/// Castling rights as Shredder-FEN has them. Some engines take `K` for the rook in the corner.
fn rook_files(castles: &Castles) -> String {
    let letter = |color: Color, side| {
        let file = castles.rook(color, side)?.file();
        Some(color.fold_wb(file.upper_char(), file.char()))
    };
    let rights = Color::ALL.map(|color| CastlingSide::ALL.map(|side| letter(color, side)));
    rights.into_iter().flatten().flatten().collect()
}

/// A position together with a way to it, which is how an engine is told of one.
#[derive(Clone, Debug)]
pub struct Route {
    pub start: Position,
    pub moves: Vec<UciMove>,
    pub end: Position,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("move {number}, `{text}`, is not a legal move in {fen}; {remedy}")]
pub struct IllegalMove {
    number: usize,
    text: String,
    fen: String,
    remedy: String,
}

impl Route {
    /// The position set up directly.
    pub fn to(position: Position) -> Self {
        Self { start: position.clone(), moves: Vec::new(), end: position }
    }

    /// One move longer. `name` is how that move is to be written.
    pub fn then(&self, name: UciMove, end: Position) -> Self {
        let moves = self.moves.iter().copied().chain([name]).collect();
        Self { start: self.start.clone(), moves, end }
    }

    /// The same route from one move later, if it has a move.
    pub fn shortened(&self) -> Option<Self> {
        let (first, rest) = self.moves.split_first()?;
        let start = self.start.branch(&first.to_string())?.position;
        Some(Self { start, moves: rest.to_vec(), end: self.end.clone() })
    }

    /// Plays moves that have spaces or commas between them.
    pub fn play(mut self, moves: &str) -> Result<Self, IllegalMove> {
        for text in moves.replace(',', " ").split_whitespace() {
            let branch = self.end.branch(text).ok_or_else(|| IllegalMove {
                number: self.moves.len() + 1,
                text: text.to_owned(),
                fen: self.end.to_string(),
                remedy: match spaced(self.end.branches().iter().map(|branch| branch.name)) {
                    legal if legal.is_empty() => "the game is over there".to_owned(),
                    legal => format!("the legal moves are {legal}"),
                },
            })?;
            self.moves.push(branch.name);
            self.end = branch.position;
        }
        Ok(self)
    }
}

/// A route is shown as the UCI command that sets it up.
impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "position fen {}", self.start)?;
        if !self.moves.is_empty() {
            write!(f, " moves {}", spaced(self.moves.iter().copied()))?;
        }
        Ok(())
    }
}

/// Moves as UCI lists them.
pub fn spaced(moves: impl IntoIterator<Item = UciMove>) -> String {
    moves.into_iter().map(|m| m.to_string()).collect::<Vec<_>>().join(" ")
}
