//! The rules and the position that a game's tags call for.

use shakmaty::fen::Fen;
use shakmaty::variant::{Variant, VariantPosition};
use shakmaty::{
    CastlingMode, Chess, PositionError, PositionErrorKinds as Kinds, Rank, Role, Setup,
};

use super::Position;
use crate::football::{self, Readings};
use crate::output::text::listed;
use crate::pgn::tags::Tag;
use crate::pgn::text::Quoted;
use crate::pgn::{Flaws, Rule, Tags};
use crate::spelling::folded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rules {
    Chess(Variant, CastlingMode),
    Football,
}

impl Rules {
    const STANDARD: Self = Self::Chess(Variant::Chess, CastlingMode::Standard);

    fn named(name: &str) -> Option<Self> {
        let variant = match folded(name).as_str() {
            "" | "standard" | "normal" | "chess" | "regular" | "classical" | "orthodox"
            | "standardchess" | "fromposition" | "thematic" | "odds" | "oddschess" => {
                Variant::Chess
            }
            "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess"
            | "frc" | "dfrc" | "wildfr" | "freestyle" | "freestylechess" | "chess9lx" => {
                return Some(Self::Chess(Variant::Chess, CastlingMode::Chess960));
            }
            "atomic" | "atomicchess" => Variant::Atomic,
            "antichess" | "giveaway" => Variant::Antichess,
            "kingofthehill" | "koth" => Variant::KingOfTheHill,
            "threecheck" | "3check" => Variant::ThreeCheck,
            "crazyhouse" | "zh" => Variant::Crazyhouse,
            "racingkings" => Variant::RacingKings,
            "horde" => Variant::Horde,
            other => {
                let is_football = other == "football" || other == folded(football::VARIANT_NAME);
                return is_football.then_some(Self::Football);
            }
        };
        Some(Self::Chess(variant, CastlingMode::Standard))
    }
}

/// The position before the first move. There is none only after an error has been reported.
pub fn start_position(tags: &Tags<'_>, flaws: &mut impl Flaws) -> Option<Position> {
    let variant = tags.get("Variant");
    let Some(rules) = variant.map_or(Some(Rules::STANDARD), |tag| Rules::named(&tag.value()))
    else {
        let tag = variant?;
        let message = format_args!(
            "the rules of {} are not known, so the moves are unchecked; \
             pass `--ignore unknown-variant` to allow that",
            Quoted(tag.raw())
        );
        flaws.flaw(Rule::UnknownVariant, tag.span(), &message);
        return None;
    };
    let fen = tags.get("FEN");
    match (rules, fen.filter(|fen| !fen.raw().trim_ascii().is_empty())) {
        (Rules::Chess(variant, mode), Some(fen)) => from_fen(fen, variant, mode, flaws),
        (Rules::Chess(variant, mode), None) => {
            if let Some(tag) = fen.or_else(|| tags.get("SetUp").filter(|tag| tag.raw() == b"1")) {
                let message = "no FEN gives the position, so the usual start is used";
                flaws.flaw(Rule::DoubtfulFen, tag.span(), &message);
            }
            Some(match (variant, mode) {
                (Variant::Chess, CastlingMode::Standard) => Position::Chess(Chess::new()),
                (Variant::Chess, CastlingMode::Chess960) => {
                    Position::Chess(Setup::initial().position(mode).expect("the start is legal"))
                }
                _ => VariantPosition::new(variant).into(),
            })
        }
        (Rules::Football, Some(fen)) => {
            let readings = tags.get("Readings").map(|tag| parsed(tag, Rule::BadReadings, flaws));
            let readings: Readings = readings.unwrap_or(Some(Readings::default()))?;
            Some(Position::Football(Box::new(parsed(fen, Rule::BadFen, flaws)?), readings))
        }
        (Rules::Football, None) => {
            let message = "a drive needs a FEN tag that gives its formations";
            flaws.flaw(Rule::BadFen, variant?.span(), &message);
            None
        }
    }
}

fn parsed<T>(tag: Tag<'_>, rule: Rule, flaws: &mut impl Flaws) -> Option<T>
where
    T: std::str::FromStr<Err: std::fmt::Display>,
{
    let value = tag.value();
    let words: Vec<&str> = value.split_whitespace().take(16).collect();
    let report = |error| {
        let detail = (rule == Rule::BadFen).then(|| misshapen_board(words[0])).flatten();
        let detail = detail.unwrap_or_else(|| format!("{error:.200}"));
        flaws.flaw(rule, tag.span(), &format_args!("the {} tag is wrong: {detail}", tag.name()));
    };
    words.join(" ").parse().map_err(|error: T::Err| error.to_string()).map_err(report).ok()
}

fn misshapen_board(placement: &str) -> Option<String> {
    let ranks = placement.split('[').next()?.split('/');
    let count = ranks.clone().count();
    if !matches!(count, 8 | 9) {
        return Some(format!(
            "its board has {}, not 8",
            crate::output::text::counted(count as u64, "rank")
        ));
    }
    ranks.zip(Rank::ALL.into_iter().rev()).find_map(|(squares, rank)| {
        let width = |c: char| c.to_digit(10).or(Role::from_char(c).map(|_| 1)).ok_or(c);
        match squares.chars().filter(|&c| c != '~').map(width).sum::<Result<u32, char>>() {
            Ok(8) => None,
            Ok(width) => Some(format!("rank {rank} has {width} squares, not 8")),
            Err(c) => Some(format!("{c:?} on rank {rank} is not a piece")),
        }
    })
}

/// Accepts a position that no game can reach, as long as its moves are well defined.
pub fn however_unreachable<P>(error: PositionError<P>) -> Result<P, PositionError<P>> {
    error.ignore_too_much_material().or_else(PositionError::ignore_impossible_check)
}

fn from_fen(
    tag: Tag<'_>,
    variant: Variant,
    mode: CastlingMode,
    flaws: &mut impl Flaws,
) -> Option<Position> {
    let setup = parsed::<Fen>(tag, Rule::BadFen, flaws)?.into_setup();
    let error = match VariantPosition::from_setup(variant, setup.clone(), mode) {
        Ok(position) => return Some(position.into()),
        Err(error) => error,
    };
    let kinds = error.kinds();
    if kinds == Kinds::INVALID_CASTLING_RIGHTS
        && is_chess960(&setup, tag)
        && let Ok(position) = VariantPosition::from_setup(variant, setup, CastlingMode::Chess960)
    {
        let message = "these castling rights are Chess960's; add [Variant \"Chess960\"]";
        flaws.flaw(Rule::DoubtfulFen, tag.span(), &message);
        return Some(position.into());
    }
    let mended = error
        .ignore_invalid_castling_rights()
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(however_unreachable);
    let (rule, kinds) = match &mended {
        Ok(_) => (Rule::DoubtfulFen, kinds),
        Err(error) => (Rule::BadFen, error.kinds()),
    };
    let problems = PROBLEMS.iter().filter(|(kind, _)| kinds.contains(*kind));
    let problems = listed(problems.map(|(_, problem)| problem), "and");
    flaws.flaw(rule, tag.span(), &format_args!("the FEN tag has {problems}"));
    mended.ok().map(Position::from)
}

/// Rights that standard chess rules out are Chess960's if they name files, or if the kings face
/// each other as they do at its start. Otherwise they are left over from an editor's `KQkq`.
fn is_chess960(setup: &Setup, tag: Tag<'_>) -> bool {
    let names_files = |rights: &str| rights.contains(|c: char| !"KQkq-".contains(c));
    let kings = setup.board.kings();
    kings == kings.flip_vertical() || tag.value().split_whitespace().nth(2).is_some_and(names_files)
}

const PROBLEMS: [(Kinds, &str); 10] = [
    (Kinds::EMPTY_BOARD, "an empty board"),
    (Kinds::MISSING_KING, "a side with no king"),
    (Kinds::TOO_MANY_KINGS, "too many kings"),
    (Kinds::PAWNS_ON_BACKRANK, "a pawn on a back rank"),
    (Kinds::OPPOSITE_CHECK, "the side that is not to move in check"),
    (Kinds::VARIANT, "a position that its variant forbids"),
    (Kinds::INVALID_CASTLING_RIGHTS, "castling rights that the board rules out (they are dropped)"),
    (Kinds::INVALID_EP_SQUARE, "an en passant square that the board rules out (it is dropped)"),
    (Kinds::IMPOSSIBLE_CHECK, "a check that no move could have given"),
    (Kinds::TOO_MUCH_MATERIAL, "more men than promotions could give"),
];
