//! Finding an ordinary chess move by looking back from its target square, with no move generation.

use shakmaty::san::San;
use shakmaty::{Bitboard, Chess, Move, Position, Rank, Role, Square, attacks};

/// The legal move that `san` is the standard spelling of, when only one man can reach the square
/// or the origin is needed. `None` decides nothing: castling, en passant, promotion and anything
/// doubtful are left to shakmaty.
#[inline]
pub fn resolve(chess: &Chess, san: San) -> Option<Move> {
    let San::Normal { role, file, rank, capture, to, promotion: None } = san else { return None };
    let (board, us) = (chess.board(), chess.turn());
    let occupied = board.occupied();
    let (ours, theirs) = (board.by_color(us), board.by_color(!us));
    if ours.contains(to) || theirs.contains(to) != capture {
        return None;
    }

    let reach = match role {
        Role::Pawn if Bitboard::BACKRANKS.contains(to) || file.is_some() != capture => return None,
        Role::Pawn if capture => attacks::pawn_attacks(!us, to),
        Role::Pawn => {
            let back = us.fold_wb(-8, 8);
            let behind = Bitboard::from(to).shift(back);
            let doubled =
                to.rank() == us.relative_rank(Rank::Fourth) && !occupied.intersects(behind);
            if doubled { behind.shift(back) } else { behind }
        }
        Role::Knight => attacks::knight_attacks(to),
        Role::Bishop => attacks::bishop_attacks(to, occupied),
        Role::Rook => attacks::rook_attacks(to, occupied),
        Role::Queen => attacks::queen_attacks(to, occupied),
        Role::King => attacks::king_attacks(to),
    };
    let origins = reach & ours & board.by_role(role);
    let is_safe = |from| leaves_king_safe(chess, from, to);
    let from = match (file, rank) {
        (None, None) => origins.single_square()?,
        (Some(file), None) => {
            let from = (origins & file).single_square()?;
            (role == Role::Pawn || origins.without(from).into_iter().any(is_safe))
                .then_some(from)?
        }
        (_, Some(_)) => return None,
    };
    let capture = if capture { board.role_at(to) } else { None };
    is_safe(from).then_some(Move::Normal { role, from, capture, to, promotion: None })
}

#[inline]
fn leaves_king_safe(chess: &Chess, from: Square, to: Square) -> bool {
    let board = chess.board();
    board.king_of(chess.turn()).is_some_and(|king| {
        let king = if king == from { to } else { king };
        let occupied = board.occupied().without(from).with(to);
        board.attacks_to(king, !chess.turn(), occupied).without(to).is_empty()
    })
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;
    use rand_chacha::ChaCha8Rng;
    use shakmaty::File;

    use super::*;

    #[test]
    fn it_agrees_with_shakmaty_on_every_spelling_in_random_games() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut resolved = 0;
        for _ in 0..8 {
            let mut chess = Chess::default();
            for _ in 0..150 {
                for (role, to) in Role::ALL.iter().flat_map(|&r| Square::ALL.map(|to| (r, to))) {
                    let files = File::ALL.map(Some).into_iter().chain([None]);
                    for (file, capture) in files.flat_map(|file| [(file, false), (file, true)]) {
                        let san =
                            San::Normal { role, file, rank: None, capture, to, promotion: None };
                        let Some(m) = resolve(&chess, san) else { continue };
                        assert_eq!((san.to_move(&chess), San::from_move(&chess, m)), (Ok(m), san));
                        resolved += 1;
                    }
                }
                let Some(&m) = chess.legal_moves().choose(&mut rng) else { break };
                chess.play_unchecked(m);
            }
        }
        assert!(resolved > 20_000, "only {resolved} moves were resolved");
    }
}
