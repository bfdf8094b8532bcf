//! What scouting has found, saved as it comes so that a study that is carried on need not repeat it.
//! A study always asks the same things in the same order, so a line's place is its key.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::experiment::Result;
use crate::output::atomic::write_error;

/// Lines of a hash, a space, and the JSON that it is the hash of.
#[derive(Debug)]
pub struct SearchLog {
    path: PathBuf,
    file: File,
    saved: Vec<u8>,
    /// How much of `saved` has been recalled.
    read: usize,
}

impl SearchLog {
    pub fn open(path: PathBuf) -> io::Result<Self> {
        let opened = File::options().create(true).append(true).open(&path);
        let (file, saved) = opened
            .and_then(|file| Ok((file, fs::read(&path)?)))
            .map_err(|error| write_error(&path, error))?;
        Ok(Self { path, file, saved, read: 0 })
    }

    /// The next saved result, or else that of `work`, which is saved.
    pub fn saved_or<T: Serialize + DeserializeOwned>(
        &mut self,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(result) = self.next_saved() {
            return Ok(result);
        }
        let result = work()?;
        let json = serde_json::to_string(&result).expect("it is plain data");
        self.append(&format!("{} {json}\n", hash_of(&json)))
            .map_err(|error| write_error(&self.path, error))?;
        Ok(result)
    }

    fn next_saved<T: DeserializeOwned>(&mut self) -> Option<T> {
        let rest = &self.saved[self.read..];
        let end = memchr::memchr(b'\n', rest)?;
        let (hash, json) = str::from_utf8(&rest[..end]).ok()?.trim_end().split_once(' ')?;
        let result = serde_json::from_str(json).ok().filter(|_| hash == hash_of(json))?;
        self.read += end + 1;
        Some(result)
    }

    fn append(&mut self, line: &str) -> io::Result<()> {
        if !self.saved.is_empty() {
            // Whatever could not be recalled is torn.
            self.file.set_len(self.read as u64)?;
            (self.saved, self.read) = (Vec::new(), 0);
        }
        self.file.write_all(line.as_bytes())
    }
}

fn hash_of(json: &str) -> String {
    format!("{:016x}", xxh3_64(json.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_lines_are_recalled_and_a_torn_one_is_worked_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes");
        let attempt = |fresh: u32| {
            let mut log = SearchLog::open(path.clone()).unwrap();
            [0, 1].map(|_| log.saved_or(|| Ok(fresh)).unwrap())
        };
        assert_eq!(attempt(10), [10, 10]);
        let whole = fs::read(&path).unwrap();
        fs::write(&path, &whole[..whole.len() - 2]).unwrap();
        assert_eq!(attempt(20), [10, 20]);
        assert_eq!(attempt(30), [10, 20]);
    }
}
