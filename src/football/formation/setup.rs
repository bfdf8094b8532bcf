//! The set-up rules, and reading a piece list against them.

use std::fmt;

use shakmaty::{Bitboard, File, Rank, Role, Square};

use super::{Formation, MEN, ROSTER};
use crate::football::{Ends, Side};
use crate::output::board::role_name;
use crate::output::text::{counted, listed};

/// A rule that a piece list breaks, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SetupFault {
    Unreadable(String),
    SharedSquare(Square),
    Roster { role: Role, found: usize, wanted: usize },
    OutOfZone { side: Side, role: Role, square: Square },
    BrokenLine(Bitboard),
    QuarterbackOffCenter { square: Square, wanted: File },
    OnSnapSquare(Role, Square),
    EndsOnOneSide(Bitboard),
}

/// Every fault of one piece list.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.iter().map(SetupFault::to_string).collect::<Vec<_>>().join("; "))]
pub struct SetupFaults(pub Vec<SetupFault>);

/// The lowest and the highest rank on which a man may start.
fn ranks(side: Side, role: Role) -> (Rank, Rank) {
    match (side, role) {
        (Side::Offense, Role::Pawn | Role::Rook) => (Rank::Fourth, Rank::Fourth),
        (Side::Offense, Role::King) => (Rank::Second, Rank::Second),
        (Side::Offense, _) => (Rank::First, Rank::Third),
        (Side::Defense, Role::Pawn) => (Rank::Fifth, Rank::Fifth),
        (Side::Defense, Role::Rook) => (Rank::Fifth, Rank::Sixth),
        (Side::Defense, _) => (Rank::Fifth, Rank::Eighth),
    }
}

/// The squares on which a man may start, as far as that does not depend on the others.
pub fn zone(side: Side, role: Role) -> Bitboard {
    let (low, high) = ranks(side, role);
    let ranks = Rank::ALL[low as usize..=high as usize].iter();
    ranks.fold(Bitboard::EMPTY, |zone, &rank| zone | Bitboard::from_rank(rank))
}

/// The square between the quarterback and the middle pawn.
pub fn snap_square(quarterback: Square) -> Square {
    Square::from_coords(quarterback.file(), Rank::Third)
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    let words = list.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
    words.filter(|word| !word.is_empty())
}

/// Whether this is more likely a piece list, right or wrong, than a name.
pub fn looks_like_list(text: &str) -> bool {
    words(text).filter_map(man).count() >= 2
}

pub fn parse(list: &str, side: Option<Side>, ends: Ends) -> Result<Formation, SetupFaults> {
    let (mut men, mut faults) = (Vec::new(), Vec::new());
    for word in words(list) {
        match man(word) {
            Some(man) => men.push(man),
            None => faults.push(SetupFault::Unreadable(word.to_owned())),
        }
    }
    refuse(faults)?;

    let squares_of = |role| men.iter().filter(move |man| man.0 == role).map(|man| man.1);
    let roster = ROSTER.into_iter().chain([(Role::Queen, 0..0)]);
    let miscounted = roster.filter_map(|(role, places)| {
        let (found, wanted) = (squares_of(role).count(), places.len());
        (found != wanted).then_some(SetupFault::Roster { role, found, wanted })
    });
    refuse(miscounted.collect())?;

    let side = side.unwrap_or_else(|| {
        let low = men.iter().filter(|man| man.1.rank() <= Rank::Fourth).count();
        if low > MEN / 2 { Side::Offense } else { Side::Defense }
    });
    let squares: Vec<_> = ROSTER.into_iter().flat_map(|(role, _)| squares_of(role)).collect();
    let formation = Formation::sorted(side, squares.try_into().expect("the roster is complete"));
    refuse(broken_rules(formation, ends))?;
    Ok(formation)
}

fn refuse(faults: Vec<SetupFault>) -> Result<(), SetupFaults> {
    if faults.is_empty() { Ok(()) } else { Err(SetupFaults(faults)) }
}

/// Letter case carries no meaning: `b4` is a pawn and `bb4` a bishop, by their lengths.
fn man(word: &str) -> Option<(Role, Square)> {
    let word = word.to_ascii_lowercase();
    let (role, square) = match word.as_bytes() {
        [letter, square @ ..] if square.len() == 2 => {
            (Role::from_char(char::from(*letter))?, square)
        }
        square => (Role::Pawn, square),
    };
    Some((role, Square::from_ascii(square).ok()?))
}

pub fn broken_rules(formation: Formation, ends: Ends) -> Vec<SetupFault> {
    let side = formation.side;
    let mut faults = Vec::new();
    let mut taken = Bitboard::EMPTY;
    for (role, square) in formation.men() {
        if !taken.insert(square) {
            faults.push(SetupFault::SharedSquare(square));
        }
        if !zone(side, role).contains(square) {
            faults.push(SetupFault::OutOfZone { side, role, square });
        }
    }

    let pawns = formation.squares_of(Role::Pawn);
    let [king, left_end, right_end, .., first, _, middle, _, last] = formation.squares;
    if pawns.count() < 5 || !pawns.is_subset(zone(side, Role::Pawn)) {
        // The remaining rules are measured from the line.
        return faults;
    }
    if last.file() - first.file() != 4 {
        faults.push(SetupFault::BrokenLine(pawns));
    } else if side == Side::Offense {
        if king.file() != middle.file() {
            faults.push(SetupFault::QuarterbackOffCenter { square: king, wanted: middle.file() });
        }
        let mut backs = formation.men().filter(|man| matches!(man.0, Role::Bishop | Role::Knight));
        if let Some((role, square)) = backs.find(|man| man.1 == snap_square(middle)) {
            faults.push(SetupFault::OnSnapSquare(role, square));
        }
        let flanked = left_end.file() < middle.file() && middle.file() < right_end.file();
        if ends == Ends::Flanking && !flanked {
            faults.push(SetupFault::EndsOnOneSide(formation.squares_of(Role::Rook)));
        }
    }
    faults
}

impl fmt::Display for SetupFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unreadable(ref word) => {
                write!(f, "`{word}` is not a man on a square, such as `Kd2`, or `b4` for a pawn")
            }
            Self::SharedSquare(square) => write!(f, "two men stand on {square}"),
            Self::Roster { role, found, wanted } => {
                let found = counted(found as u64, role_name(role));
                write!(f, "the list has {found}, and a side has {wanted}")
            }
            Self::OutOfZone { side, role, square } => {
                write!(f, "the {side}'s {} on {square} must stand on ", role_name(role))?;
                match ranks(side, role) {
                    (low, high) if low == high => write!(f, "rank {low}"),
                    (low, high) => write!(f, "ranks {low}-{high}"),
                }
            }
            Self::BrokenLine(pawns) => {
                write!(f, "the pawns on {} must stand on adjacent squares", listed(pawns, "and"))
            }
            Self::QuarterbackOffCenter { square, wanted } => write!(
                f,
                "the quarterback on {square} must stand on {wanted}2, on the middle pawn's file"
            ),
            Self::OnSnapSquare(role, square) => {
                write!(
                    f,
                    "the {} on {square} blocks the snap square, which stays empty",
                    role_name(role)
                )
            }
            Self::EndsOnOneSide(rooks) => write!(
                f,
                "the rooks on {} must stand one on each side of the pawns (`--ends anywhere` \
                 lifts this rule)",
                listed(rooks, "and")
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_broken_rule_is_named_with_its_place() {
        for (list, message) in [
            ("Kd2 Ra4 Rg4 Bh3 Nc2 Né2 b4 c4 d4 e4 f4", "`Né2` is not a man"),
            ("Kd2 Ra4 Rg4 Bh3 Nc2 b4 c4 d4 e4 f4", "has 1 knight, and a side has 2"),
            ("Kd2 Qa1 Ra4 Rg4 Bh3 Nc2 Ne2 b4 c4 d4 e4 f4", "has 1 queen, and a side has 0"),
            ("Kd2 Ra4 Rg4 Bc2 Nc2 Ne2 b4 c4 d4 e4 f4", "two men stand on c2"),
            ("Kd2 Ra3 Rg4 Bh3 Nc2 Ne2 b4 c4 d4 e4 f4", "rook on a3 must stand on rank 4"),
            ("Kd2 Ra4 Rg4 Bh4 Nc2 Ne2 b4 c4 d4 e4 f4", "bishop on h4 must stand on ranks 1-3"),
            ("Kd2 Ra4 Rh4 Bh3 Nc2 Ne2 b4 c4 d4 e4 g4", "e4 and g4 must stand on adjacent"),
            ("Kf2 Ra4 Rg4 Bh3 Nc2 Ne2 b4 c4 d4 e4 f4", "on f2 must stand on d2"),
            ("Kd2 Ra4 Rg4 Bh3 Nd3 Ne2 b4 c4 d4 e4 f4", "knight on d3 blocks the snap square"),
            ("Kd2 Rg4 Rh4 Bh3 Nc2 Ne2 b4 c4 d4 e4 f4", "g4 and h4 must stand one on each side"),
            ("Kd6 Ra7 Rg6 Be6 Nc7 Nf7 b5 c5 d5 e5 f5", "rook on a7 must stand on ranks 5-6"),
            ("Kd7 Ra6 Rg6 Be6 Nc7 Nf7 b5 c5 d6 e5 f5", "pawn on d6 must stand on rank 5"),
        ] {
            let faults = parse(list, None, Ends::Flanking).unwrap_err();
            assert_eq!(faults.0.len(), 1, "{faults}");
            assert!(faults.to_string().contains(message), "{faults}");
        }
    }

    #[test]
    fn ends_anywhere_frees_the_rooks() {
        let list = "Kc2 Rg4 Rh4 Bh3 Nb2 Ne2 a4 b4 c4 d4 e4";
        assert_eq!(parse(list, None, Ends::Anywhere).unwrap().to_string(), list);
    }
}
