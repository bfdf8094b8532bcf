use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, PositionError};

use super::*;

fn position(fen: &str) -> Chess {
    let position = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Chess960);
    position.or_else(PositionError::ignore_too_much_material).unwrap()
}

fn mates(fen: &str, side: Color) -> bool {
    let mut chess = position(fen);
    let Prospect::CanMate(moves) = prospect(&chess, side, Effort::Full) else { return false };
    moves.into_iter().for_each(|m| chess = chess.clone().play(m).unwrap());
    chess.outcome().winner() == Some(side)
}

#[test]
fn a_mate_for_either_side_comes_with_legal_moves() {
    assert!(mates("4k3/p7/8/8/8/8/4N3/4K3 b - -", Color::White));
    assert!(mates("4k3/4n3/8/8/8/8/P7/4K3 w - -", Color::Black));
    assert!(mates("r3k2r/8/8/8/3pP3/8/8/R3K2R b KQkq e3", Color::Black));
}

#[test]
fn a_wall_of_pawns_is_dead_unless_en_passant_can_break_it() {
    let wall = |rights| format!("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 b - {rights}");
    for side in Color::ALL {
        assert_eq!(prospect(&position(&wall("-")), side, Effort::Fast), Prospect::CannotMate);
    }
    let breakable = "4k3/8/8/1p1p2p1/pP1P1pPp/P4P1P/8/4K3 b - g3";
    assert!(mates(breakable, Color::Black));
}

#[test]
fn a_position_that_would_stall_the_fast_test_goes_to_the_bounded_search() {
    // White has seven pawn moves before stalemate, and Black some thirty replies to each.
    let chess = position("k7/p1p5/P1p5/2p5/8/6p1/2P3Pp/7K w - -");
    let crowded = position("kb1b1b2/b1b5/8/8/8/6p1/6Pp/7K w - -");
    assert_eq!(prospect(&chess, Color::White, Effort::Fast), Prospect::CannotMate);
    assert_eq!(prospect(&crowded, Color::White, Effort::Fast), Prospect::CannotMate);
}

#[test]
fn chess960_castling_rights_allow_a_mate_but_no_proof_against_one() {
    assert!(mates("rkrnnbbq/pppppppp/8/8/8/8/PPPPPPPP/RKRNNBBQ w CAca -", Color::White));
    let walled = |rights| format!("2k5/8/8/p1p1p1p1/P1P1P1P1/8/8/RK6 w {rights} -");
    assert_eq!(prospect(&position(&walled("A")), Color::White, Effort::Fast), Prospect::Unknown);
}

#[test]
fn more_men_than_the_solver_has_room_for_are_never_given_to_it() {
    let crowd = position("7k/6pp/8/8/NNNNNNNN/8/NNNNNNNN/KNNNNNNN w - -");
    assert_eq!(prospect(&crowd, Color::White, Effort::Full), Prospect::Unknown);
}
