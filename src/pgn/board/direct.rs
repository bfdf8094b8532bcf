//! The common questions about a chess position, answered without generating its moves.
//!
//! Sliding attacks are found on an empty board and then tested for blockers. shakmaty's magic
//! tables suit a search, which keeps them in cache; a replay would wait on most look-ups.

use shakmaty::san::San;
use shakmaty::{
    Bitboard, Board, CastlingMode, CastlingSide, Chess, Color, Move, Position, Role, Square,
    attacks,
};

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

/// As [`attacks::between`], from a table of one kilobyte instead of thirty-two.
#[inline(always)]
fn between(a: Square, b: Square) -> Bitboard {
    /// On a board sixteen squares wide, a difference of two squares shows their direction.
    const fn widened(square: usize) -> usize {
        square + (square & !7)
    }
    /// By that difference, the squares between, counted from the lower square.
    static PATTERNS: [u64; 128] = {
        let mut patterns = [0; 128];
        let mut pair = 0;
        while pair < 8 * 64 {
            let (low, high) = (pair / 64, pair % 64);
            if low <= high {
                patterns[widened(high) - low] =
                    attacks::between(Square::ALL[low], Square::ALL[high]).0 >> low;
            }
            pair += 1;
        }
        patterns
    };
    let (a, b) = (a as usize, b as usize);
    Bitboard(PATTERNS[widened(a).abs_diff(widened(b)) % 128] << a.min(b))
}

/// The legal move that `san` is the standard spelling of, found by looking back from its target.
/// `None` decides nothing: en passant, promotion and anything doubtful are left to shakmaty.
#[inline(always)]
pub fn resolve(chess: &Chess, san: San) -> Option<Move> {
    let (role, file, rank, capture, to) = match san {
        San::Normal { role, file, rank, capture, to, promotion: None } => {
            (role, file, rank, capture, to)
        }
        San::Castle(side) => return castle(chess, side),
        _ => return None,
    };
    let (board, us) = (chess.board(), chess.turn());
    let (occupied, is_pawn) = (board.occupied(), role == Role::Pawn);
    let victim = if capture {
        Some(board.by_color(!us).contains(to).then(|| victim(board, to))?)
    } else if occupied.contains(to) {
        return None;
    } else {
        None
    };

    let pawn_row = us.fold_wb(WHITE_PUSH, BLACK_PUSH) + usize::from(capture);
    let row = if is_pawn { pawn_row } else { role as usize };
    let aimed = ORIGINS[row][to as usize] & board.by_piece(role.of(us));
    let is_clear = |from: &Square| !between(*from, to).intersects(occupied);
    let men = match aimed.single_square() {
        Some(from) => is_clear(&from).then_some(aimed)?,
        None => aimed.into_iter().filter(is_clear).collect(),
    };
    let is_safe = |from| leaves_king_safe(board, us, from, to);
    let from = match (file, rank) {
        (None, None) if !(is_pawn & capture) => men.single_square()?,
        (Some(file), None) if is_pawn & capture => (men & file).single_square()?,
        (Some(file), None) if !is_pawn => {
            let from = (men & file).single_square()?;
            men.without(from).into_iter().any(is_safe).then_some(from)?
        }
        (None, Some(rank)) if !is_pawn => {
            let from = (men & rank).single_square()?;
            (men.without(from) & from.file()).into_iter().any(is_safe).then_some(from)?
        }
        _ => return None,
    };
    leaves_king_safe(board, us, from, to).then_some(Move::Normal {
        role,
        from,
        capture: victim,
        to,
        promotion: None,
    })
}

/// The role on an occupied square, without a branch for each role.
#[inline(always)]
fn victim(board: &Board, square: Square) -> Role {
    let stands = |role| usize::from(board.by_role(role).contains(square));
    Role::ALL[Role::ALL
        .into_iter()
        .enumerate()
        .map(|(index, role)| index * stands(role))
        .sum::<usize>()
        % 6]
}

fn castle(chess: &Chess, side: CastlingSide) -> Option<Move> {
    let (board, us, castles) = (chess.board(), chess.turn(), chess.castles());
    let rook = castles.rook(us, side).filter(|_| castles.mode() == CastlingMode::Standard)?;
    let king = board.king_of(us)?;
    let is_safe = |square| !is_attacked(board, us, square, board.occupied(), board.by_color(!us));
    let walk = [king, side.rook_to(us), side.king_to(us)];
    (!castles.path(us, side).intersects(board.occupied()) && walk.into_iter().all(is_safe))
        .then_some(Move::Castle { king, rook })
}

#[inline]
pub fn is_check(chess: &Chess) -> bool {
    let (board, us) = (chess.board(), chess.turn());
    board
        .king_of(us)
        .is_some_and(|king| is_attacked(board, us, king, board.occupied(), board.by_color(!us)))
}

/// Whether the king has a move, which shows at once that most positions are not the game's end.
pub fn king_can_move(chess: &Chess) -> bool {
    let (board, us) = (chess.board(), chess.turn());
    board.king_of(us).is_some_and(|king| {
        let steps = attacks::king_attacks(king) & !board.by_color(us);
        steps.into_iter().any(|to| leaves_king_safe(board, us, king, to))
    })
}

#[inline(always)]
fn leaves_king_safe(board: &Board, us: Color, from: Square, to: Square) -> bool {
    let Some(king) = board.king_of(us) else { return false };
    let king = if king == from { to } else { king };
    let occupied = board.occupied().without(from).with(to);
    !is_attacked(board, us, king, occupied, board.by_color(!us).without(to))
}

#[inline(always)]
fn is_attacked(
    board: &Board,
    us: Color,
    square: Square,
    occupied: Bitboard,
    enemies: Bitboard,
) -> bool {
    let origins = |role: Role| ORIGINS[role as usize][square as usize];
    let aimed = origins(Role::Rook) & board.rooks_and_queens()
        | origins(Role::Bishop) & board.bishops_and_queens()
        | origins(Role::Knight) & board.knights()
        | origins(Role::King) & board.kings()
        | attacks::pawn_attacks(us, square) & board.pawns();
    (aimed & enemies).into_iter().any(|from| !between(square, from).intersects(occupied))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;
    use rand_chacha::ChaCha8Rng;
    use shakmaty::{File, Rank};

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
