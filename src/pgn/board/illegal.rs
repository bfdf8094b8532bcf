//! Saying why a move cannot be played.

use std::fmt;

use shakmaty::san::{San, SanError};
use shakmaty::variant::Variant;
use shakmaty::{
    Bitboard, Board, ByColor, Castles, CastlingSide, Color, Move, Position as _, Rank, Role,
    Square, attacks,
};

use super::{Ply, Position, either, side_name};
use crate::output::board::role_name;
use crate::output::text::listed;
use crate::pgn::Rule;

/// For each castling right, the move number on which it was lost and what happened then.
#[derive(Clone, Copy, Debug, Default)]
pub struct LostRights(ByColor<[Option<(u32, &'static str)>; 2]>);

impl LostRights {
    /// Takes the rooks that could castle before a ply, and the position after it.
    #[cold]
    pub fn record(&mut self, had: Bitboard, ply: Ply, after: &Position) {
        let Ply::Move(m) = ply else { return };
        let mover = !after.turn();
        let number = after.move_number() - u32::from(mover.is_black());
        for rook in had & !after.castling_rights() {
            let color = Color::from_white(rook.rank() == Rank::First);
            let (event, king) = match (m, m.from()) {
                (Move::Castle { king, .. }, _) if color == mover => {
                    ("the king castled", Some(king))
                }
                (_, from) if color == mover && m.role() == Role::King => ("the king moved", from),
                (_, from) => {
                    let king =
                        either!(after, chess => chess.board().king_of(color), (_, _) => None);
                    (
                        if from == Some(rook) { "the rook moved" } else { "the rook was captured" },
                        king,
                    )
                }
            };
            let side = CastlingSide::from_queen_side(Some(rook) < king);
            self.0[color][side as usize] = Some((number, event));
        }
    }
}

fn castles(position: &Position) -> Option<&Castles> {
    either!(position, chess => Some(chess.castles()), (_, _) => None)
}

/// A move that a position does not allow. It displays as the reason.
#[derive(Debug)]
pub struct Refusal<'a> {
    pub position: &'a Position,
    pub san: San,
    pub error: SanError,
    pub lost_rights: LostRights,
}

impl fmt::Display for Refusal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = self.position;
        if let Some(ending) = position.ending() {
            return write!(f, "comes after the game has ended in {}", ending.name);
        }
        if self.error == SanError::AmbiguousSan {
            let moves = position.candidates(self.san).into_iter();
            let moves = moves.map(|m| format!("`{}`", position.san(Ply::Move(m))));
            return write!(f, "is ambiguous: it could be {}", listed(moves, "or"));
        }
        let board = either!(position, chess => chess.board().clone(), (drive, _) => drive.board());
        let scene = Scene { position, board, us: position.turn() };
        let reason = match self.san {
            San::Null if position.is_check() => format!("{} is in check", side_name(scene.us)),
            San::Null => "a side may pass only if it has no move".to_owned(),
            San::Castle(side) => scene.castling(side, self.lost_rights),
            San::Put { role, to } => scene.drop(role, to),
            San::Normal { role, file, rank, to, promotion, .. } => {
                let files = file.map_or(Bitboard::FULL, Bitboard::from);
                let origins = files & rank.map_or(Bitboard::FULL, Bitboard::from);
                match origins.single_square().and_then(|from| scene.board.role_at(from)) {
                    Some(mover) if role == Role::Pawn => scene.man(mover, origins, to, promotion),
                    _ if role == Role::Pawn && file.is_none() => {
                        scene.man(role, to.file().into(), to, promotion)
                    }
                    _ => scene.man(role, origins, to, promotion),
                }
            }
        };
        write!(f, "is illegal: {reason}")
    }
}

impl Refusal<'_> {
    pub fn rule(&self) -> Rule {
        match self.error {
            SanError::AmbiguousSan => Rule::AmbiguousMove,
            SanError::IllegalSan if self.position.ending().is_some() => Rule::MoveAfterEnd,
            SanError::IllegalSan => Rule::IllegalMove,
        }
    }
}

struct Scene<'a> {
    position: &'a Position,
    board: Board,
    us: Color,
}

impl Scene<'_> {
    /// The man on an occupied square, as in `the knight on c3`.
    fn name(&self, square: Square) -> String {
        format!("the {} on {square}", self.board.role_at(square).map_or("man", role_name))
    }

    fn man(&self, role: Role, origins: Bitboard, to: Square, promotion: Option<Role>) -> String {
        let (side, kind) = (side_name(self.us), role_name(role));
        let men = self.board.by_piece(role.of(self.us)) & origins;
        let occupied = self.board.occupied();
        let aimed = men.into_iter().filter(|&from| self.lines(role, from).contains(to));
        let blocker = |from| {
            (attacks::between(from, to) & occupied)
                .into_iter()
                .min_by_key(|square| square.distance(from))
        };
        let Some(from) = aimed.min_by_key(|&from| (blocker(from).is_some(), from.distance(to)))
        else {
            return match men.single_square() {
                _ if men.contains(to) => format!("{} is there already", self.name(to)),
                Some(only) => format!("{} cannot reach {to}", self.name(only)),
                None if men.any() => format!("no {kind} of {side}'s can reach {to}"),
                None if origins == Bitboard::FULL => format!("{side} has no {kind}"),
                None if origins.count() == 1 || role != Role::Pawn => {
                    format!("{side} has no {kind} where the move starts")
                }
                None => format!("{side} has no pawn on that file"),
            };
        };
        let mover = self.name(from);
        let pushes = role == Role::Pawn && from.file() == to.file();
        if let Some(square) = blocker(from).or((pushes && occupied.contains(to)).then_some(to)) {
            return format!("{mover} is blocked by {}", self.name(square));
        }
        if let Some(own) = self.board.piece_at(to).filter(|piece| piece.color == self.us) {
            return format!("{side}'s own {} stands on {to}", role_name(own.role));
        }
        let mut victim = to;
        if role == Role::Pawn && !pushes && !occupied.contains(to) {
            victim = Square::from_coords(to.file(), from.rank());
            let passed = either!(self.position, chess => chess.maybe_ep_square(), (_, _) => None);
            let beside = self.board.by_piece(Role::Pawn.of(!self.us)).contains(victim);
            if passed != Some(to) && beside && to.rank() == self.us.relative_rank(Rank::Sixth) {
                return "en passant is allowed only straight after the pawn's double step"
                    .to_owned();
            } else if passed != Some(to) {
                return format!("there is nothing on {to} for {mover} to capture");
            }
        }
        let promotes = role == Role::Pawn && to.rank() == (!self.us).backrank();
        self.exposure(Some(from), to, victim).unwrap_or_else(|| match promotion {
            None if promotes => format!("the pawn must be promoted, as in `{to}=Q`"),
            Some(_) if !promotes => "only a pawn that reaches its last rank is promoted".to_owned(),
            Some(role) => format!("a pawn cannot become a {} here", role_name(role)),
            None => self.variant_rule().to_owned(),
        })
    }

    /// Where a man could go on an empty board, captures included.
    fn lines(&self, role: Role, from: Square) -> Bitboard {
        let strikes = attacks::attacks(from, role.of(self.us), Bitboard::EMPTY);
        if role != Role::Pawn {
            return strikes;
        }
        let forward = self.us.fold_wb(8, -8);
        let step = Bitboard::from(from).shift(forward);
        let at_home = from.rank() == self.us.relative_rank(Rank::Second);
        strikes | step | if at_home { step.shift(forward) } else { Bitboard::EMPTY }
    }

    /// How a move would leave its own king attacked, under rules in which that matters.
    fn exposure(&self, from: Option<Square>, to: Square, victim: Square) -> Option<String> {
        let king = self.board.king_of(self.us)?;
        let target = if from == Some(king) { to } else { king };
        let occupied =
            (self.board.occupied() & !Bitboard::from_iter(from)).without(victim).with(to);
        let square = self.attackers(target, occupied).without(victim).first()?;
        let attacker = self.name(square);
        Some(match from {
            Some(from) if from == king => format!("the king would be in check from {attacker}"),
            Some(from) if !self.attackers(king, self.board.occupied()).contains(square) => {
                format!("{} is pinned to its king by {attacker}", self.name(from))
            }
            _ => format!("{} is in check from {attacker}", side_name(self.us)),
        })
    }

    fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        either!(self.position,
            chess => chess.king_attackers(square, !self.us, occupied),
            (_, _) => Bitboard::EMPTY)
    }

    fn variant_rule(&self) -> &'static str {
        let Position::Variant(position) = self.position else { return "the rules do not allow it" };
        match position.variant() {
            Variant::Antichess => "a capture is possible, and so compulsory",
            Variant::RacingKings => "no move may give check in Racing Kings",
            Variant::Atomic => "it would blow up its own king",
            _ => "the rules of the variant do not allow it",
        }
    }

    fn castling(&self, side: CastlingSide, lost: LostRights) -> String {
        let name = side_name(self.us);
        let wing = if side.is_king_side() { "kingside" } else { "queenside" };
        let rights = castles(self.position).filter(|castles| castles.has(self.us, side));
        let (Some(rights), Some(king)) = (rights, self.board.king_of(self.us)) else {
            return match lost.0[self.us][side as usize] {
                Some((number, event)) => {
                    format!("{name} lost the right to castle {wing} on move {number}, when {event}")
                }
                None => format!("{name} has no right to castle {wing} in this game"),
            };
        };
        let occupied = self.board.occupied();
        if let Some(square) = (rights.path(self.us, side) & occupied).first() {
            return format!("castling is blocked by {}", self.name(square));
        }
        let lands = side.king_to(self.us);
        let mut walk = [king].into_iter().chain(attacks::between(king, lands)).chain([lands]);
        let danger = walk.find_map(|square| {
            Some((square, self.name(self.attackers(square, occupied.without(king)).first()?)))
        });
        match danger {
            Some((square, by)) if square == king => {
                format!("{name} is in check from {by}, and cannot castle out of it")
            }
            Some((square, by)) if square == lands => {
                format!("the king would castle into check from {by}")
            }
            Some((square, by)) => {
                format!("the king would castle through check: {by} attacks {square}")
            }
            None => "the king would castle into check".to_owned(),
        }
    }

    fn drop(&self, role: Role, to: Square) -> String {
        let pockets = either!(self.position, chess => chess.pockets(), (_, _) => None);
        match pockets {
            None => {
                "pieces are dropped only in Crazyhouse; add [Variant \"Crazyhouse\"]".to_owned()
            }
            Some(pockets) if pockets[self.us][role] == 0 => {
                format!("{} has no {} in hand", side_name(self.us), role_name(role))
            }
            Some(_) if self.board.occupied().contains(to) => {
                format!("{} is in the way", self.name(to))
            }
            Some(_) => self
                .exposure(None, to, to)
                .unwrap_or_else(|| "a pawn cannot be dropped on a back rank".to_owned()),
        }
    }
}
