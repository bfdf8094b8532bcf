//! Bytes that have been read ahead, in memory that is used again without being cleared. Clearing it
//! would be a tenth of the work that only the reading thread can do.

use std::io::{self, Read};
use std::ops::Deref;

const FIRST_BYTES: usize = 1 << 13;

#[derive(Default)]
pub struct Buffer {
    memory: Vec<u8>,
    length: usize,
    /// What an earlier cut gave, once it is done with.
    pub spare: Vec<u8>,
}

impl Buffer {
    /// Reads until it is this long, or else returns how the stream ended.
    pub fn read_to(&mut self, wanted: usize, stream: &mut dyn Read) -> Option<io::Result<()>> {
        while self.length < wanted {
            if self.memory.len() == self.length {
                // By steps, so that a small file does not pay for all that is wanted.
                self.memory.reserve_exact(wanted - self.length);
                self.memory.resize(wanted.min(2 * self.length + FIRST_BYTES), 0);
            }
            let room = wanted.min(self.memory.len());
            match stream.read(&mut self.memory[self.length..room]) {
                Ok(length @ 1..) => self.length += length,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                ended => return Some(ended.map(drop)),
            }
        }
        None
    }

    /// Drops the first `length` bytes.
    pub fn discard(&mut self, length: usize) {
        if length > 0 {
            self.memory.copy_within(length..self.length, 0);
            self.length -= length;
        }
    }

    /// Takes the first `length` bytes, copying whichever part is shorter.
    pub fn cut(&mut self, length: usize) -> Vec<u8> {
        self.length -= length;
        if length < self.length {
            return self.memory.drain(..length).collect();
        }
        let mut text = std::mem::replace(&mut self.memory, std::mem::take(&mut self.spare));
        self.memory.resize(self.memory.len().max(self.length), 0);
        self.memory[..self.length].copy_from_slice(&text[length..][..self.length]);
        text.truncate(length);
        text
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.memory[..self.length]
    }
}
