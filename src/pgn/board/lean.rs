//! A chess position that makes ordinary moves in a fraction of shakmaty's time, and no others.

use std::num::NonZeroU32;

use shakmaty::san::{San, Suffix};
use shakmaty::{
    Bitboard, Board, ByColor, ByRole, CastlingMode, CastlingSide, Chess, Color, File, FromSetup,
    Position as _, Role, Setup, Square,
};

use super::direct::{self, Men};
use super::start::however_unreachable;

/// Standard chess or Chess960. For anything that it cannot answer, turn it into a [`Chess`].
#[derive(Clone, Debug)]
pub struct LeanChess {
    /// By the role's number, which starts at 1.
    by_role: [Bitboard; 7],
    /// The role that last stood on each square, so that a capture need not look for it.
    last_roles: [Role; 64],
    ours: Bitboard,
    theirs: Bitboard,
    /// The kings, and the rooks with castling rights, that have neither moved nor been taken.
    unmoved: Bitboard,
    mode: CastlingMode,
    ep_square: Option<Square>,
    halfmoves: u32,
    /// Twice the move number, and one more on Black's turn.
    ply: u64,
}

impl LeanChess {
    pub fn new(chess: &Chess) -> Self {
        let (mut by_role, mut last_roles) = ([Bitboard::EMPTY; 7], [Role::Pawn; 64]);
        for role in Role::ALL {
            by_role[role as usize] = chess.of_role(role);
            if role != Role::Pawn {
                chess.of_role(role).for_each(|square| last_roles[square as usize] = role);
            }
        }
        Self {
            by_role,
            last_roles,
            ours: chess.us(),
            theirs: chess.them(),
            unmoved: chess.castles().castling_rights() | chess.board().kings(),
            mode: chess.castles().mode(),
            ep_square: chess.maybe_ep_square(),
            halfmoves: chess.halfmoves(),
            ply: 2 * u64::from(chess.fullmoves().get()) + u64::from(chess.turn().is_black()),
        }
    }

    /// The same position, if shakmaty accepts it.
    pub fn to_chess(&self) -> Option<Chess> {
        let by_color = ByColor::new_with(|color| self.of_color(color));
        let rights = ByColor::new_with(|color| self.castling_rights(color));
        let setup = Setup {
            board: Board::try_from_bitboards(ByRole::new_with(|role| self.of_role(role)), by_color)
                .ok()?,
            turn: self.side(),
            castling_rights: rights.white | rights.black,
            ep_square: self.ep_square,
            halfmoves: self.halfmoves,
            fullmoves: NonZeroU32::new(u32::try_from(self.move_number()).ok()?)?,
            ..Setup::empty()
        };
        Chess::from_setup(setup, self.mode).or_else(however_unreachable).ok()
    }

    pub fn move_number(&self) -> u64 {
        self.ply / 2
    }

    /// The plies since the last capture or pawn move.
    pub fn halfmoves(&self) -> u32 {
        self.halfmoves
    }

    /// The squares of the side to move, and those of the other.
    pub fn sides(&self) -> [Bitboard; 2] {
        [self.ours, self.theirs]
    }

    pub fn occupied(&self) -> Bitboard {
        Men::occupied(self)
    }

    #[inline]
    pub fn is_check(&self) -> bool {
        direct::is_check(self)
    }

    /// If so, the game has not ended.
    pub fn king_can_move(&self) -> bool {
        direct::king_can_move(self)
    }

    /// The mark that the move which led here should have, if shakmaty accepts the position.
    pub fn check_mark(&self) -> Option<Suffix> {
        if !self.is_check() {
            None
        } else if self.king_can_move() {
            Some(Suffix::Check)
        } else {
            Suffix::from_position(&self.to_chess()?)
        }
    }

    /// Plays `san` if it is an ordinary legal move in its standard spelling. `false` decides nothing.
    #[inline(always)]
    pub fn try_play(&mut self, san: San) -> bool {
        let (mut zeroing, mut double_step) = (false, None);
        match san {
            San::Normal { role, capture, to, .. } => {
                let Some(from) = direct::origin(self, san) else { return false };
                self.theirs.discard(to);
                self.by_role[self.last_roles[to as usize] as usize].discard(to);
                self.shift(role, from, to);
                zeroing = capture | (role == Role::Pawn);
                // Of a pawn's moves, only the double step changes just this bit of its square.
                double_step = ((role == Role::Pawn) & (from.xor(to) == Square::A3)).then_some(to);
            }
            San::Castle(side) => {
                let Some((king, rook)) = direct::castle(self, side) else { return false };
                self.shift(Role::King, king, side.king_to(self.side()));
                self.shift(Role::Rook, rook, side.rook_to(self.side()));
            }
            San::Put { .. } | San::Null => return false,
        }
        std::mem::swap(&mut self.ours, &mut self.theirs);
        self.ep_square = double_step.map(|to| to.xor(Square::A2));
        self.halfmoves = self.halfmoves.saturating_add(1) * u32::from(!zeroing);
        self.ply += 1;
        true
    }

    #[inline(always)]
    fn shift(&mut self, role: Role, from: Square, to: Square) {
        let squares = Bitboard::from(from).with(to);
        self.by_role[role as usize].toggle(squares);
        self.last_roles[to as usize] = role;
        self.ours.toggle(squares);
        self.unmoved.discard(squares);
    }

    fn of_color(&self, color: Color) -> Bitboard {
        if color == self.side() { self.ours } else { self.theirs }
    }

    fn castling_rights(&self, color: Color) -> Bitboard {
        let unmoved = self.unmoved & self.of_color(color);
        let kings = self.of_role(Role::King);
        if unmoved.intersects(kings) { unmoved.without(kings) } else { Bitboard::EMPTY }
    }
}

impl Men for LeanChess {
    fn side(&self) -> Color {
        Color::from_white(self.ply.is_multiple_of(2))
    }

    fn ours(&self) -> Bitboard {
        self.ours
    }

    fn theirs(&self) -> Bitboard {
        self.theirs
    }

    fn of_role(&self, role: Role) -> Bitboard {
        self.by_role[role as usize]
    }

    fn our_king(&self) -> Option<Square> {
        (self.of_role(Role::King) & self.ours).first()
    }

    fn may_castle(&self, side: CastlingSide) -> bool {
        let corners = Bitboard::from(if side.is_king_side() { File::H } else { File::A });
        self.mode == CastlingMode::Standard && self.castling_rights(self.side()).intersects(corners)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;
    use rand_chacha::ChaCha8Rng;
    use shakmaty::EnPassantMode;
    use shakmaty::fen::Fen;

    use super::*;

    #[test]
    fn it_keeps_step_with_shakmaty_in_random_games() {
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        let (mut played, mut plies) = (0, 0);
        for (fen, mode) in [
            ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", CastlingMode::Standard),
            ("r3k2r/1p4p1/2n2n2/P6P/8/2N2N2/1Q4B1/R3K2R b KQkq -", CastlingMode::Standard),
            ("rk4r1/pppppppp/8/8/8/8/PPPPPPPP/RK4R1 w GAga -", CastlingMode::Chess960),
        ]
        .repeat(100)
        {
            let mut chess: Chess = fen.parse::<Fen>().unwrap().into_position(mode).unwrap();
            let mut lean = LeanChess::new(&chess);
            for _ in 0..100 {
                for side in CastlingSide::ALL.map(San::Castle) {
                    assert!(!lean.clone().try_play(side) || side.to_move(&chess).is_ok());
                }
                let Some(&m) = chess.legal_moves().choose(rng) else { break };
                let is_played = lean.try_play(San::from_move(&chess, m));
                chess.play_unchecked(m);
                if !is_played {
                    lean = LeanChess::new(&chess);
                }
                let setup = |chess: &Chess| chess.to_setup(EnPassantMode::Always);
                assert_eq!(setup(&lean.to_chess().unwrap()), setup(&chess));
                assert_eq!(lean.check_mark(), Suffix::from_position(&chess));
                (played, plies) = (played + u32::from(is_played), plies + 1);
            }
        }
        assert!(played * 100 > plies * 97, "only {played} of {plies} plies were played");
    }
}
