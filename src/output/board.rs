//! A board and its men in text.

use std::fmt;

use anstyle::{AnsiColor, Style};
use shakmaty::{Board, File, Rank, Role, Square};

pub fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize - 1]
}

/// Shows a board from White's side, White's men in capitals. It ends without a line break.
#[derive(Debug)]
pub struct Diagram<'a>(pub &'a Board);

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WHITE: Style = AnsiColor::Yellow.on_default().bold();
        const BLACK: Style = AnsiColor::Cyan.on_default().bold();
        for rank in Rank::ALL.into_iter().rev() {
            write!(f, "  {rank} ")?;
            for file in File::ALL {
                match self.0.piece_at(Square::from_coords(file, rank)) {
                    Some(piece) => {
                        let style = piece.color.fold_wb(WHITE, BLACK);
                        write!(f, " {style}{}{style:#}", piece.char())?;
                    }
                    None => f.write_str(" .")?,
                }
            }
            writeln!(f)?;
        }
        f.write_str("     a b c d e f g h")
    }
}
