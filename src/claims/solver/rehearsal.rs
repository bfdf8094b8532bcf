//! A bound on chasolver's fast test, which has none of its own.
//!
//! With only pawns and bishops left, that test tries every line to 15 plies, and stops at the
//! first that is still going. If all of them end sooner, as when one side is running out of pawn
//! moves, it visits billions of positions. So the same walk is made here first, in the same order,
//! but with a budget. This mirrors chasolver 3.0.0, which `Cargo.toml` pins for that reason.

use chess::{BitBoard, Board, Color, EMPTY, MoveGen, Piece};

const FORCED_PLIES: usize = 16;
const DEPTH: u8 = 15;
const MOST_POSITIONS: u32 = 1_000_000;

/// Whether the fast test for White will end soon.
pub fn is_short(board: &Board) -> bool {
    let board = after_forced_moves(*board);
    let others =
        board.pieces(Piece::Knight) | board.pieces(Piece::Rook) | board.pieces(Piece::Queen);
    others != EMPTY || walk(&board, DEPTH, &mut { MOST_POSITIONS }) != Walk::OverBudget
}

fn after_forced_moves(mut board: Board) -> Board {
    for _ in 0..FORCED_PLIES {
        let mut moves = MoveGen::new_legal(&board);
        let (Some(only), None) = (moves.next(), moves.next()) else { break };
        board = board.make_move_new(only);
    }
    board
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Walk {
    EveryLineEnds,
    /// A line is still going, or White has mated.
    Stopped,
    OverBudget,
}

fn walk(board: &Board, depth: u8, budget: &mut u32) -> Walk {
    let Some(left) = budget.checked_sub(1) else { return Walk::OverBudget };
    *budget = left;
    if white_lacks_material(board) {
        return Walk::EveryLineEnds;
    }
    let moves = MoveGen::new_legal(board);
    let black_in_check = board.side_to_move() == Color::Black && *board.checkers() != EMPTY;
    match moves.len() {
        0 if black_in_check => Walk::Stopped,
        1.. if depth == 0 => Walk::Stopped,
        _ => moves
            .map(|m| walk(&board.make_move_new(m), depth - 1, budget))
            .find(|&walk| walk != Walk::EveryLineEnds)
            .unwrap_or(Walk::EveryLineEnds),
    }
}

fn white_lacks_material(board: &Board) -> bool {
    const LIGHT: BitBoard = BitBoard(shakmaty::Bitboard::LIGHT_SQUARES.0);
    let [pawns, knights, bishops, rooks, _, kings] =
        chess::ALL_PIECES.map(|role| *board.pieces(role));
    let men = board.color_combined(Color::White) & !kings;
    let lone_knight = men.popcnt() == 1 && men == knights && (pawns | bishops | rooks) == EMPTY;
    let one_colour = bishops & LIGHT == EMPTY || bishops & !LIGHT == EMPTY;
    let like_bishops = men & !bishops == EMPTY && one_colour && (pawns | knights) == EMPTY;
    men == EMPTY || lone_knight || like_bishops
}
