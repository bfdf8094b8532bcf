//! What kind of move an engine got wrong, and if it is illegal, why.

use shakmaty::uci::UciMove;
use shakmaty::variant::{Variant as Rules, VariantPosition};
use shakmaty::{
    Bitboard, Board, CastlingSide, Color, File, Position as _, Rank, Role, Square, attacks,
};

use crate::output::board::role_name;
use crate::perft::Position;

/// A phrase such as `an en passant capture that exposes the king`.
pub fn describe(position: &Position, name: UciMove) -> String {
    let legal = position.branch(&name.to_string());
    let is_legal = legal.as_ref().is_some_and(|branch| branch.name == name);
    let (from, to, promotion) = match name {
        UciMove::Normal { from, to, promotion } => (from, to, promotion),
        UciMove::Put { role, .. } if is_legal => return format!("a {} drop", role_name(role)),
        UciMove::Put { role, .. } => {
            return format!("a {} drop that is not allowed", role_name(role));
        }
        UciMove::Null if is_legal => return "a pass, by a side with no other move".to_owned(),
        UciMove::Null => return "a pass that is not allowed".to_owned(),
    };
    let (board, us) = (position.board(), position.turn());
    let role = match board.piece_at(from) {
        None => return "a move from an empty square".to_owned(),
        Some(piece) if piece.color != us => return "a move by the side not on move".to_owned(),
        Some(piece) => piece.role,
    };
    let attempt = Attempt { chess: position.chess(), board, us, role, from, to, promotion };
    let (kind, detail) = match attempt.castling() {
        Some((chess, side)) => {
            let kind = if side.is_king_side() { "kingside castling" } else { "queenside castling" };
            let detail = match legal {
                Some(_) if is_legal => "",
                Some(_) => "written in its other notation",
                None => attempt.castling_objection(chess, side),
            };
            (kind.to_owned(), detail)
        }
        None if is_legal => (attempt.kind(), attempt.circumstance()),
        None => (attempt.kind(), attempt.objection()),
    };
    format!("{kind} {detail}").trim_end().to_owned()
}

const FORBIDDEN: &str = "that the rules of this variant forbid here";

/// A man of the side to move going from one square to another, lawfully or not.
struct Attempt<'a> {
    /// Absent in Chess Football, which has no castling, double step, en passant or check.
    chess: Option<&'a VariantPosition>,
    board: Board,
    us: Color,
    role: Role,
    from: Square,
    to: Square,
    promotion: Option<Role>,
}

impl Attempt<'_> {
    fn castling(&self) -> Option<(&VariantPosition, CastlingSide)> {
        let is_at_home = [self.from, self.to].iter().all(|at| at.rank() == self.us.backrank());
        let is_onto_rook = self.board.piece_at(self.to) == Some(self.us.rook());
        let is_leap =
            self.from.distance(self.to) > 1 && matches!(self.to.file(), File::C | File::G);
        let side = CastlingSide::from_king_side(match is_onto_rook {
            true => self.from < self.to,
            false => self.to.file() == File::G,
        });
        let is_castling = self.role == Role::King && is_at_home && (is_onto_rook || is_leap);
        self.chess.filter(|_| is_castling).map(|chess| (chess, side))
    }

    fn castling_objection(&self, chess: &VariantPosition, side: CastlingSide) -> &'static str {
        let Some(rook) = chess.castles().rook(self.us, side) else {
            return "without the right to it";
        };
        let (occupied, king_to) = (self.board.occupied(), side.king_to(self.us));
        let is_attacked = |square, occupied| chess.king_attackers(square, !self.us, occupied).any();
        let mut walk = attacks::between(self.from, king_to).into_iter();
        if chess.castles().path(self.us, side).intersects(occupied) {
            "with a man in the way"
        } else if chess.is_check() {
            "out of check"
        } else if walk.any(|square| is_attacked(square, occupied)) {
            "through an attacked square"
        } else if is_attacked(king_to, occupied ^ self.from ^ rook) {
            "into check"
        } else {
            FORBIDDEN
        }
    }

    fn kind(&self) -> String {
        let is_capture = self.board.by_color(!self.us).contains(self.to);
        match self.promotion {
            Some(role) if is_capture => format!("a capture with promotion to {}", role_name(role)),
            Some(role) => format!("a promotion to {}", role_name(role)),
            None if self.en_passant_victim().is_some() => "an en passant capture".to_owned(),
            None if self.is_double_step() => "a pawn's double step".to_owned(),
            None if is_capture => format!("a {} capture", role_name(self.role)),
            None => format!("a {} move", role_name(self.role)),
        }
    }

    fn is_double_step(&self) -> bool {
        self.role == Role::Pawn && self.from.offset(self.us.fold_wb(16, -16)) == Some(self.to)
    }

    /// The square beside the pawn, if it steps diagonally to where a double step would have passed.
    fn en_passant_victim(&self) -> Option<Square> {
        let is_en_passant = self.chess.is_some()
            && self.role == Role::Pawn
            && self.to.rank() == self.us.relative_rank(Rank::Sixth)
            && (attacks::pawn_attacks(self.us, self.from) & !self.board.occupied())
                .contains(self.to);
        is_en_passant.then(|| Square::from_coords(self.to.file(), self.from.rank()))
    }

    /// What makes a legal move easy to overlook.
    fn circumstance(&self) -> &'static str {
        let lifted = self.board.occupied() ^ self.from;
        if self.chess.is_some_and(|chess| chess.is_check()) {
            "that answers a check"
        } else if self.role != Role::King && self.king_attackers(lifted).any() {
            "along the line of a pin"
        } else {
            ""
        }
    }

    fn objection(&self) -> &'static str {
        let has_promotion = self.chess.is_some();
        let is_last_step = self.role == Role::Pawn && self.to.rank() == (!self.us).backrank();
        if self.board.by_color(self.us).contains(self.to) {
            "onto a man of its own side"
        } else if let Some(objection) = self.movement_objection() {
            objection
        } else if self.promotion.is_some() && !is_last_step {
            "by something other than a pawn reaching the last rank"
        } else if self.promotion.is_none() && is_last_step && has_promotion {
            "to the last rank that does not promote"
        } else if let Some(objection) = self.safety_objection() {
            objection
        } else if matches!(self.promotion, Some(Role::Pawn | Role::King)) {
            "which no pawn may choose"
        } else {
            FORBIDDEN
        }
    }

    fn movement_objection(&self) -> Option<&'static str> {
        let occupied = self.board.occupied();
        let reach = attacks::attacks(self.from, self.role.of(self.us), Bitboard::EMPTY);
        let is_blocked = attacks::between(self.from, self.to).intersects(occupied);
        let is_step = self.from.offset(self.us.fold_wb(8, -8)) == Some(self.to);
        let is_advance = self.role == Role::Pawn && is_step || self.is_double_step();
        if !reach.contains(self.to) && !is_advance {
            let wraps = self.from.file().distance(self.to.file()) >= 6;
            Some(if wraps { "that wraps round the board's edge" } else { "of an impossible shape" })
        } else if is_blocked {
            Some("that jumps over a man")
        } else if is_advance && occupied.contains(self.to) {
            Some("straight ahead onto an occupied square")
        } else if self.is_double_step() && self.from.rank() != self.us.relative_rank(Rank::Second) {
            Some("from a rank that is not its first")
        } else if self.en_passant_victim().is_some() {
            let passed = self.chess.and_then(|chess| chess.maybe_ep_square());
            (passed != Some(self.to)).then_some("when no pawn has just passed that square")
        } else if self.role == Role::Pawn && !is_advance && !occupied.contains(self.to) {
            Some("diagonally with nothing to capture")
        } else {
            None
        }
    }

    fn safety_objection(&self) -> Option<&'static str> {
        let victim: Bitboard = self.en_passant_victim().into_iter().collect();
        let occupied = (self.board.occupied() ^ self.from ^ victim).with(self.to);
        let attackers = self.king_attackers(occupied) & !victim.with(self.to);
        let checkers = self.chess?.checkers();
        attackers.any().then_some(match self.role {
            Role::King if checkers.is_superset(attackers) && self.is_along_check(checkers) => {
                "that stays on the line of the check"
            }
            Role::King => "onto an attacked square",
            _ if checkers.more_than_one() => "in double check, when only the king may move",
            _ if checkers.intersects(attackers) => "that leaves the king in check",
            _ if victim.any() => "that exposes the king",
            _ => "that leaves a pin and exposes the king",
        })
    }

    fn is_along_check(&self, checkers: Bitboard) -> bool {
        attacks::ray(self.from, self.to).intersects(checkers.without(self.to))
    }

    /// Who attacks our king, where he stands after the move, in games that mind.
    fn king_attackers(&self, occupied: Bitboard) -> Bitboard {
        let king =
            if self.role == Role::King { Some(self.to) } else { self.board.king_of(self.us) };
        match (self.chess, king) {
            (Some(chess), Some(king)) if chess.variant() != Rules::Antichess => {
                chess.king_attackers(king, !self.us, occupied)
            }
            _ => Bitboard::EMPTY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::perft::Variant;

    #[test]
    fn each_kind_of_move_has_its_phrase() {
        let table = include_str!("../../../tests/fixtures/perft/kinds.tsv");
        for line in table.lines() {
            let [fen, name, phrase] = line.split('\t').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            let position = Position::from_fen(fen, Variant::Chess).unwrap();
            assert_eq!(describe(&position, name.parse().unwrap()), phrase, "{line}");
        }
    }
}
