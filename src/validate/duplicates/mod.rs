//! Finding the same game twice. Each game's record goes to a temporary file, and only 40 bytes stay
//! in memory. Sorting those brings possible copies together, and their records settle it.

mod names;
mod record;

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};

pub use self::record::GameRecord;
use self::record::SortKeys;

/// A game is compared with this many that sort before it, which bounds the work on a common line.
const MAX_COMPARED: usize = 256;

/// Where a game is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GamePlace {
    pub file: String,
    /// Its number in its file, and among all the games of the run.
    pub game: u64,
    pub ordinal: u64,
    pub line: u64,
}

/// A copy, and the game to keep.
#[derive(Debug)]
pub struct Duplicate {
    pub copy: GamePlace,
    pub kept: GamePlace,
    pub is_cut_short: bool,
}

#[derive(Clone, Copy, Debug)]
struct IndexEntry {
    /// Where its record is in the file, which is also its place in the input.
    offset: u64,
    /// The offset of a game that it is a copy of, or else its own.
    kept: u64,
    keys: SortKeys,
}

#[derive(Debug)]
pub struct DuplicateFinder {
    store: BufWriter<File>,
    stored: u64,
    entries: Vec<IndexEntry>,
    files: Vec<String>,
}

impl DuplicateFinder {
    pub fn new() -> io::Result<Self> {
        let store = BufWriter::with_capacity(1 << 16, tempfile::tempfile()?);
        Ok(Self { store, stored: 0, entries: Vec::new(), files: Vec::new() })
    }

    pub fn add(
        &mut self,
        file: &str,
        [game, ordinal, line]: [u64; 3],
        record: &GameRecord,
    ) -> io::Result<()> {
        if self.files.last().is_none_or(|last| last != file) {
            self.files.push(file.to_owned());
        }
        self.entries.push(IndexEntry { offset: self.stored, kept: self.stored, keys: record.keys });
        let place = [self.files.len() as u64 - 1, game, ordinal, line].map(u64::to_le_bytes);
        self.store.write_all(place.as_flattened())?;
        self.stored += size_of_val(&place) as u64 + record.write(&mut self.store)?;
        Ok(())
    }

    /// Every copy, in the order of the input.
    pub fn finish(self) -> io::Result<impl Iterator<Item = io::Result<Duplicate>>> {
        let Self { store, mut entries, files, .. } = self;
        let mut store = Store { file: BufReader::with_capacity(512, store.into_inner()?), files };
        store.mark_copies(&mut entries, |keys| keys.opening, |group| group.len() > 1)?;
        // Those that are cut short before their opening can tell them apart.
        let has_shorter =
            |group: &[IndexEntry]| group[0].keys.plies != group[group.len() - 1].keys.plies;
        store.mark_copies(&mut entries, |keys| keys.players, has_shorter)?;
        entries.sort_unstable_by_key(|entry| entry.offset);
        Ok((0..entries.len()).filter_map(move |index| {
            let (copy, mut kept) = (entries[index], entries[index]);
            while kept.kept != kept.offset {
                kept = entries[entries.partition_point(|entry| entry.offset < kept.kept)];
            }
            (copy.offset != kept.offset).then(|| {
                let is_cut_short = copy.keys.plies < kept.keys.plies;
                Ok(Duplicate { copy: store.place(copy)?, kept: store.place(kept)?, is_cut_short })
            })
        }))
    }
}

struct Store {
    file: BufReader<File>,
    files: Vec<String>,
}

impl Store {
    /// Leaves the file at the entry's record.
    fn place(&mut self, entry: IndexEntry) -> io::Result<GamePlace> {
        let mut place = [[0; 8]; 4];
        self.file.seek(SeekFrom::Start(entry.offset))?;
        self.file.read_exact(place.as_flattened_mut())?;
        let [file, game, ordinal, line] = place.map(u64::from_le_bytes);
        Ok(GamePlace { file: self.files[file as usize].clone(), game, ordinal, line })
    }

    /// Within each group of one `key` that is `worth` it, compares each game with fuller ones.
    fn mark_copies(
        &mut self,
        entries: &mut [IndexEntry],
        key: fn(&SortKeys) -> u32,
        worth: fn(&[IndexEntry]) -> bool,
    ) -> io::Result<()> {
        entries.sort_unstable_by_key(|IndexEntry { keys, offset, .. }| {
            (key(keys), Reverse(keys.plies), keys.moves, Reverse(keys.annotations), *offset)
        });
        let groups = entries.chunk_by_mut(|one, other| key(&one.keys) == key(&other.keys));
        for group in groups.filter(|group| worth(group)) {
            let mut fuller: VecDeque<(u64, GameRecord)> = VecDeque::new();
            for entry in group.iter_mut().filter(|entry| entry.kept == entry.offset) {
                self.place(*entry)?;
                let record = GameRecord::read(&mut self.file)?;
                match fuller.iter().find(|(_, fuller)| record.is_copy_of(fuller)) {
                    Some(&(kept, _)) => entry.kept = kept,
                    None => fuller.push_back((entry.offset, record)),
                }
                fuller.drain(..fuller.len().saturating_sub(MAX_COMPARED));
            }
        }
        Ok(())
    }
}
