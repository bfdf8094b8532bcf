//! The common questions about a chess position, answered without generating its moves.
//!
//! Sliding attacks are found on an empty board and then tested for blockers. shakmaty's magic
//! tables suit a search, which keeps them in cache; a replay would wait on most look-ups.

use shakmaty::san::San;
use shakmaty::{
    Bitboard, CastlingMode, CastlingSide, Chess, Color, File, Move, Position, Role, Square, attacks,
};

/// What the questions here need to know of a position, seen from the side to move.
pub trait Men {
    fn side(&self) -> Color;
    fn ours(&self) -> Bitboard;
    fn theirs(&self) -> Bitboard;
    fn of_role(&self, role: Role) -> Bitboard;
    fn our_king(&self) -> Option<Square>;
    /// Whether we have this right, with the king and rook where standard chess has them.
    fn may_castle(&self, side: CastlingSide) -> bool;

    #[inline(always)]
    fn occupied(&self) -> Bitboard {
        self.ours() | self.theirs()
    }
}

impl Men for Chess {
    fn side(&self) -> Color {
        self.turn()
    }

    fn ours(&self) -> Bitboard {
        self.us()
    }

    fn theirs(&self) -> Bitboard {
        self.them()
    }

    fn of_role(&self, role: Role) -> Bitboard {
        self.board().by_role(role)
    }

    fn our_king(&self) -> Option<Square> {
        self.our(Role::King).first()
    }

    fn may_castle(&self, side: CastlingSide) -> bool {
        self.castles().mode() == CastlingMode::Standard && self.castles().has(self.turn(), side)
    }
}

/// The rows of [`ORIGINS`]: a piece's is its role's number, and these are the pawns'.
const WHITE_PUSH: usize = 0;
const WHITE_CAPTURE: usize = 1;
const BLACK_PUSH: usize = 7;
const BLACK_CAPTURE: usize = 8;

/// For each target, the squares that a man could come from on an empty board. Promotions have none.
static ORIGINS: [[Bitboard; 64]; 9] = {
    let mut origins = [[Bitboard::EMPTY; 64]; 9];
    let mut index = 0;
    while index < 64 {
        let (to, bit) = (Square::ALL[index], 1_u64 << index);
        origins[Role::Knight as usize][index] = attacks::knight_attacks(to);
        origins[Role::Bishop as usize][index] = attacks::bishop_attacks(to, Bitboard::EMPTY);
        origins[Role::Rook as usize][index] = attacks::rook_attacks(to, Bitboard::EMPTY);
        origins[Role::Queen as usize][index] = attacks::queen_attacks(to, Bitboard::EMPTY);
        origins[Role::King as usize][index] = attacks::king_attacks(to);
        if bit & Bitboard::BACKRANKS.0 == 0 {
            origins[WHITE_PUSH][index] = Bitboard(bit >> 8 | (bit >> 16 & 0xff << 8));
            origins[BLACK_PUSH][index] = Bitboard(bit << 8 | (bit << 16 & 0xff << 48));
            origins[WHITE_CAPTURE][index] = attacks::pawn_attacks(Color::Black, to);
            origins[BLACK_CAPTURE][index] = attacks::pawn_attacks(Color::White, to);
        }
        index += 1;
    }
    origins
};

/// As [`attacks::between`], in one look-up.
#[inline(always)]
fn between(a: Square, b: Square) -> Bitboard {
    static BETWEEN: [[Bitboard; 64]; 64] = {
        let mut table = [[Bitboard::EMPTY; 64]; 64];
        let mut pair = 0;
        while pair < 64 * 64 {
            let (a, b) = (pair / 64, pair % 64);
            table[a][b] = attacks::between(Square::ALL[a], Square::ALL[b]);
            pair += 1;
        }
        table
    };
    BETWEEN[a as usize][b as usize]
}

/// The legal move that `san` is the standard spelling of, found by looking back from its target.
/// `None` decides nothing: en passant, promotion and anything doubtful are left to shakmaty.
#[inline(always)]
pub fn resolve(men: &impl Men, san: San) -> Option<Move> {
    match san {
        San::Normal { role, capture, to, .. } => {
            let from = origin(men, san)?;
            let capture = capture.then(|| victim(men, to));
            Some(Move::Normal { role, from, capture, to, promotion: None })
        }
        San::Castle(side) => castle(men, side).map(|(king, rook)| Move::Castle { king, rook }),
        San::Put { .. } | San::Null => None,
    }
}

/// The square that such a move starts from, unless it is castling.
#[inline(always)]
pub fn origin(men: &impl Men, san: San) -> Option<Square> {
    let San::Normal { role, file, rank, capture, to, promotion: None } = san else { return None };
    let (occupied, is_pawn) = (men.occupied(), role == Role::Pawn);
    let targets = if capture { men.theirs() } else { !occupied };
    if !targets.contains(to) {
        return None;
    }

    let pawn_row = men.side().fold_wb(WHITE_PUSH, BLACK_PUSH) + usize::from(capture);
    let row = if is_pawn { pawn_row } else { role as usize };
    let aimed = ORIGINS[row][to as usize] & men.of_role(role) & men.ours();
    let is_clear = |from: &Square| !between(*from, to).intersects(occupied);
    let is_safe = |from| leaves_king_safe(men, from, to);
    let arriving = || aimed.into_iter().filter(is_clear).collect::<Bitboard>();
    let from = match (file, rank) {
        (None, None) if !(is_pawn & capture) => match aimed.single_square() {
            Some(from) => Some(from).filter(is_clear)?,
            None => arriving().single_square()?,
        },
        (Some(file), None) if is_pawn & capture => (aimed & file).single_square()?,
        (Some(file), None) if !is_pawn => {
            let arriving = arriving();
            let from = (arriving & file).single_square()?;
            arriving.without(from).into_iter().any(is_safe).then_some(from)?
        }
        (None, Some(rank)) if !is_pawn => {
            let arriving = arriving();
            let from = (arriving & rank).single_square()?;
            (arriving.without(from) & from.file()).into_iter().any(is_safe).then_some(from)?
        }
        _ => return None,
    };
    leaves_king_safe(men, from, to).then_some(from)
}

/// The role on an occupied square, without a branch for each role.
#[inline(always)]
fn victim(men: &impl Men, square: Square) -> Role {
    let stands = |role| usize::from(men.of_role(role).contains(square));
    let roles = Role::ALL.into_iter().enumerate();
    Role::ALL[roles.map(|(index, role)| index * stands(role)).sum::<usize>() % 6]
}

/// The squares of the king and the rook, if they may castle now.
pub fn castle(men: &impl Men, side: CastlingSide) -> Option<(Square, Square)> {
    let (us, king) = (men.side(), men.our_king()?);
    let rook =
        Square::from_coords(if side.is_king_side() { File::H } else { File::A }, king.rank());
    let is_safe = |square| !is_attacked(men, square, men.occupied(), men.theirs());
    let is_clear = !between(king, rook).intersects(men.occupied());
    let walk = [king, side.rook_to(us), side.king_to(us)];
    (men.may_castle(side) && is_clear && walk.into_iter().all(is_safe)).then_some((king, rook))
}

#[inline]
pub fn is_check(men: &impl Men) -> bool {
    men.our_king().is_some_and(|king| is_attacked(men, king, men.occupied(), men.theirs()))
}

/// Whether the king has a move, which shows at once that most positions are not the game's end.
pub fn king_can_move(men: &impl Men) -> bool {
    men.our_king().is_some_and(|king| {
        let steps = attacks::king_attacks(king) & !men.ours();
        steps.into_iter().any(|to| leaves_king_safe(men, king, to))
    })
}

#[inline(always)]
fn leaves_king_safe(men: &impl Men, from: Square, to: Square) -> bool {
    let Some(king) = men.our_king() else { return false };
    let king = if king == from { to } else { king };
    let occupied = men.occupied().without(from).with(to);
    !is_attacked(men, king, occupied, men.theirs().without(to))
}

#[inline(always)]
fn is_attacked(men: &impl Men, square: Square, occupied: Bitboard, enemies: Bitboard) -> bool {
    let aimed_by = |role| ORIGINS[role as usize][square as usize] & men.of_role(role);
    let pieces = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King].map(aimed_by);
    let pawns = attacks::pawn_attacks(men.side(), square) & men.of_role(Role::Pawn);
    let aimed = pieces.into_iter().fold(pawns, |all, some| all | some);
    (aimed & enemies).into_iter().any(|from| !between(square, from).intersects(occupied))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;
    use rand_chacha::ChaCha8Rng;
    use shakmaty::Rank;

    use super::*;

    fn spellings() -> Vec<San> {
        let files = File::ALL.map(|file| (Some(file), None));
        let ranks = Rank::ALL.map(|rank| (None, Some(rank)));
        let mut spellings = CastlingSide::ALL.map(San::Castle).to_vec();
        for (file, rank) in [(None, None)].into_iter().chain(files).chain(ranks) {
            for (role, to) in
                Role::ALL.into_iter().flat_map(|role| Square::ALL.map(|to| (role, to)))
            {
                let san = |capture| San::Normal { role, file, rank, capture, to, promotion: None };
                spellings.extend([san(false), san(true)]);
            }
        }
        spellings
    }

    #[test]
    fn it_agrees_with_shakmaty_on_every_spelling_in_random_games() {
        let (spellings, mut rng) = (spellings(), ChaCha8Rng::seed_from_u64(1));
        let open = "r3k2r/1b4q1/2n2n2/8/8/2N2N2/1Q4B1/R3K2R w KQkq -".parse::<shakmaty::fen::Fen>();
        let open: Chess = open.unwrap().into_position(CastlingMode::Standard).unwrap();
        let (mut resolved, mut legal) = (0, 0);
        for (start, plies) in [vec![(Chess::new(), 150); 5], vec![(open, 6); 50]].concat() {
            let mut chess = start;
            for _ in 0..plies {
                for &san in &spellings {
                    let Some(m) = resolve(&chess, san) else { continue };
                    assert_eq!((san.to_move(&chess), San::from_move(&chess, m)), (Ok(m), san));
                    resolved += 1;
                }
                let moves = chess.legal_moves();
                let steps = moves.iter().any(|m| m.role() == Role::King && !m.is_castle());
                assert_eq!((is_check(&chess), king_can_move(&chess)), (chess.is_check(), steps));
                legal += moves.len();
                let Some(&m) = moves.choose(&mut rng) else { break };
                chess.play_unchecked(m);
            }
        }
        assert!(resolved * 100 > legal * 97, "only {resolved} of {legal} moves were resolved");
    }
}
