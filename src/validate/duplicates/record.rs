//! What is kept of each game in order to recognise a copy, and the rule for recognising one.

use std::io::{self, Read, Write};

use shakmaty::uci::UciMove;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::names;
use crate::chess::MoveLog;
use crate::pgn::{Date, Parsed};

/// So many plies in common are no accident, unless the tags say that the games differ.
const TELLING_PLIES: usize = 24;
/// So many outweigh any names and dates. Known drawing lines come near it.
const DECISIVE_PLIES: usize = 60;
const TAGS: [&str; 6] = ["White", "Black", "Date", "Round", "UTCTime", "Variant"];

#[derive(Debug, Default)]
pub struct GameRecord {
    /// The values of [`TAGS`], the result and the start if it is not the usual one, each on a line.
    heading: String,
    /// Two bytes a ply.
    moves: Vec<u8>,
    pub keys: SortKeys,
}

/// What stays in memory. Copies have one of the first two in common, and the fullest sorts first.
#[derive(Clone, Copy, Debug, Default)]
pub struct SortKeys {
    pub opening: u32,
    pub players: u32,
    pub plies: u32,
    pub moves: u32,
    pub annotations: u32,
}

impl GameRecord {
    pub fn new(game: &Parsed<'_>, text: &[u8], log: &MoveLog) -> Self {
        let mut heading = String::with_capacity(128);
        for name in TAGS {
            heading += game.tags.get(name).map(|tag| tag.value()).as_deref().unwrap_or_default();
            heading.push('\n');
        }
        let fen = game.tags.get("FEN").map(|_| log.start.fen());
        let fen =
            fen.filter(|fen| *fen != crate::chess::Position::initial().fen()).unwrap_or_default();
        heading.extend([game.result().as_str(), "\n", &fen]);
        let moves: Vec<u8> = log.plies.iter().flat_map(|&ply| packed(ply)).collect();

        let seed = xxh3_64(fen.as_bytes());
        let hash =
            |plies: usize, seed| xxh3_64_with_seed(&moves[..moves.len().min(2 * plies)], seed);
        let surname = |name: &str| names::words(name).into_iter().next().unwrap_or_default();
        let surnames: String = heading.split('\n').take(2).map(surname).collect();
        let keys = SortKeys {
            opening: hash(TELLING_PLIES, seed) as u32,
            players: hash(1, xxh3_64_with_seed(surnames.as_bytes(), seed)) as u32,
            plies: log.plies.len() as u32,
            moves: hash(log.plies.len(), seed) as u32,
            annotations: memchr::memchr3_iter(b'{', b'(', b'$', moves_of(game, text)).count()
                as u32,
        };
        Self { heading, moves, keys }
    }

    pub fn weight(&self) -> usize {
        self.heading.capacity() + self.moves.capacity()
    }

    /// Whether this is the same game as `fuller`, or its beginning.
    pub fn is_copy_of(&self, fuller: &Self) -> bool {
        if !fuller.moves.starts_with(&self.moves)
            || self.moves.is_empty() && !fuller.moves.is_empty()
        {
            return false;
        }
        let [ours, theirs] = [self, fuller].map(|record| {
            let mut lines = record.heading.split('\n');
            std::array::from_fn::<_, 8, _>(|_| lines.next().unwrap_or_default())
        });
        let [white, black, date, round, time, variant, result, fen] =
            std::array::from_fn(|index| (ours[index], theirs[index]));
        let rules = |name: &str| name.parse().unwrap_or(crate::chess::Variant::Chess);
        let is_scored_otherwise = result.0 != result.1 && result.0 != "*" && result.1 != "*";
        if fen.0 != fen.1
            || is_scored_otherwise
            || variant.0 != variant.1 && rules(variant.0) != rules(variant.1)
        {
            return false;
        }
        let shared = self.moves.len() / 2 + if fen.0.is_empty() { 0 } else { TELLING_PLIES };
        if shared >= DECISIVE_PLIES {
            return true;
        }
        let dates = Date::parse(date.0).zip(Date::parse(date.1));
        let is_another_occasion = dates.is_some_and(|(one, other)| one.differs_from(other))
            || [round, time].into_iter().any(numbers_differ);
        let people = [white, black].map(|(one, other)| names::are_same(one, other));
        let needs_names = shared < TELLING_PLIES;
        !is_another_occasion && people.iter().all(|same| same.unwrap_or(!needs_names))
    }

    /// Returns how many bytes it took.
    pub fn write(&self, out: &mut impl Write) -> io::Result<u64> {
        for part in [self.heading.as_bytes(), &self.moves] {
            out.write_all(&(part.len() as u32).to_le_bytes())?;
            out.write_all(part)?;
        }
        Ok((8 + self.heading.len() + self.moves.len()) as u64)
    }

    /// It comes back without its keys.
    pub fn read(input: &mut impl Read) -> io::Result<Self> {
        let mut part = || {
            let mut length = [0; 4];
            input.read_exact(&mut length)?;
            let mut part = vec![0; u32::from_le_bytes(length) as usize];
            input.read_exact(&mut part).map(|()| part)
        };
        let heading = String::from_utf8(part()?).map_err(io::Error::other)?;
        Ok(Self { heading, moves: part()?, keys: SortKeys::default() })
    }
}

fn moves_of<'a>(game: &Parsed<'_>, text: &'a [u8]) -> &'a [u8] {
    &text[game.tags.iter().next_back().map_or(0, |tag| tag.span().end)..game.length]
}

/// Rounds `3` and `03.1` agree, as far as both go.
fn numbers_differ((one, other): (&str, &str)) -> bool {
    fn numbers(text: &str) -> impl Iterator<Item = u64> {
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok())
    }
    numbers(one).zip(numbers(other)).any(|(one, other)| one != other)
}

fn packed(ply: UciMove) -> [u8; 2] {
    let (from, to, role) = match ply {
        UciMove::Normal { from, to, promotion } => (from as u16, to as u16, promotion),
        UciMove::Put { role, to } => (to as u16, to as u16, Some(role)),
        UciMove::Null => (0, 0, None),
    };
    (role.map_or(0, |role| role as u16) << 12 | from << 6 | to).to_le_bytes()
}
