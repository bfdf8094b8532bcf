//! Turning UTF-16 into UTF-8 as it streams past, and leaving all other text alone.
//!
//! Joining files with `cat` can change the encoding in mid-stream, so UTF-16 starts at any byte
//! order mark, and ends where plain bytes resume.

use std::io::{self, Read};

const BLOCK_BYTES: usize = 1 << 16;
/// How far past a byte the choice of encoding may look.
const LOOKAHEAD: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    /// Nothing has been read yet.
    Unknown,
    Bytes,
    LittleEndian,
    BigEndian,
}

pub struct Transcoder<R> {
    source: R,
    encoding: Encoding,
    /// Bytes that have been read; those before `used` have been passed on.
    raw: Vec<u8>,
    used: usize,
    /// UTF-8 that is waiting for the caller.
    ready: io::Cursor<Vec<u8>>,
    /// How the source ended, once it has. An error waits until the text before it has been read.
    end: Option<io::Result<()>>,
}

impl<R: Read> Transcoder<R> {
    pub fn new(source: R) -> Self {
        let (raw, ready) = Default::default();
        Self { source, encoding: Encoding::Unknown, raw, used: 0, ready, end: None }
    }

    /// How many waiting bytes have enough after them to be judged.
    fn refill(&mut self) -> usize {
        if self.end.is_none() && self.raw.len() - self.used <= 2 * LOOKAHEAD {
            self.raw.drain(..std::mem::take(&mut self.used));
            self.raw.reserve(BLOCK_BYTES);
            match self.source.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut self.raw) {
                Ok(BLOCK_BYTES) => {}
                ended => self.end = Some(ended.map(drop)),
            }
        }
        self.raw.len() - self.used - if self.end.is_some() { 0 } else { LOOKAHEAD }
    }

    /// Converts about `length` bytes of UTF-16, or fewer if plain bytes resume.
    fn convert(&mut self, length: usize) {
        let raw = &self.raw[self.used..];
        let big_endian = self.encoding == Encoding::BigEndian;
        let unit_at = |at: usize| {
            let pair = *raw.get(at..)?.first_chunk()?;
            Some(if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) })
        };
        let mut out = std::mem::take(self.ready.get_mut());
        out.clear();
        let mut at = 0;
        while at < length {
            match unit_at(at) {
                Some(ascii @ 0..0x80) => {
                    out.push(ascii as u8);
                    at += 2;
                }
                Some(unit) if unit != 0xfffe && !resumes_as_bytes(&raw[at..]) => {
                    let units = [Some(unit), unit_at(at + 2)].into_iter().flatten();
                    let c = char::decode_utf16(units).next().and_then(Result::ok);
                    let c = c.unwrap_or(char::REPLACEMENT_CHARACTER);
                    out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
                    at += 2 * c.len_utf16();
                }
                // Plain bytes, a mark of the other byte order, or an odd byte at the very end.
                _ => {
                    self.encoding = marked_encoding(&raw[at..]).unwrap_or(Encoding::Bytes);
                    break;
                }
            }
        }
        self.used += at;
        self.ready = io::Cursor::new(out);
    }
}

impl<R: Read> Read for Transcoder<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let copied = self.ready.read(out)?;
            if copied > 0 || out.is_empty() {
                return Ok(copied);
            }
            let available = self.refill();
            if available == 0 {
                return self.end.replace(Ok(())).unwrap_or(Ok(())).map(|()| 0);
            }
            let raw = &self.raw[self.used..];
            match self.encoding {
                Encoding::Unknown => self.encoding = unmarked_encoding(raw),
                Encoding::LittleEndian | Encoding::BigEndian => self.convert(available),
                Encoding::Bytes => {
                    let wanted = available.min(out.len());
                    let mark = memchr::memchr2_iter(0xfe, 0xff, &raw[..wanted])
                        .find_map(|at| Some((at, marked_encoding(&raw[at..])?)));
                    let length = mark.map_or(wanted, |(at, _)| at);
                    out[..length].copy_from_slice(&raw[..length]);
                    self.encoding = mark.map_or(Encoding::Bytes, |(_, encoding)| encoding);
                    self.used += length;
                    if length > 0 {
                        return Ok(length);
                    }
                }
            }
        }
    }
}

/// A byte order mark counts only if the zero bytes of UTF-16 follow: `ÿþ` is Windows-1252 too.
fn marked_encoding(raw: &[u8]) -> Option<Encoding> {
    let (encoding, rest) = match raw {
        [0xff, 0xfe, rest @ ..] => (Encoding::LittleEndian, rest),
        [0xfe, 0xff, rest @ ..] => (Encoding::BigEndian, rest),
        _ => return None,
    };
    (rest.is_empty() || rest[..rest.len().min(LOOKAHEAD - 2)].contains(&0)).then_some(encoding)
}

fn unmarked_encoding(start: &[u8]) -> Encoding {
    match start {
        [9..0x7f, 0, 9..0x7f, 0, 9..0x7f, 0, ..] => Encoding::LittleEndian,
        [0, 9..0x7f, 0, 9..0x7f, 0, 9..0x7f, ..] => Encoding::BigEndian,
        _ => Encoding::Bytes,
    }
}

/// Whether a game in single bytes starts here. As UTF-16 it would be a long run of ideographs that
/// happen to spell PGN.
fn resumes_as_bytes(raw: &[u8]) -> bool {
    let raw = &raw[..raw.len().min(LOOKAHEAD)];
    let text = raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(raw).trim_ascii_start();
    let start = &text[..text.len().min(24)];
    let opens_tag = start.starts_with(b"[") && start.windows(2).any(|pair| pair == b" \"");
    (opens_tag || start.starts_with(b"1.")) && start.len() >= 8 && !start.contains(&0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn transcoded(bytes: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        Transcoder::new(bytes).read_to_end(&mut text).unwrap();
        text
    }

    #[test]
    fn the_encoding_may_change_between_games() {
        let game = "\u{feff}[Event \"象棋 𝄞\"]\n1. e4 *\n".repeat(3000);
        let little: Vec<u8> = game.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = game.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let mixed = [game.as_bytes(), &little, &big, game.as_bytes(), &big, &little].concat();
        assert!(transcoded(&mixed) == game.repeat(6).as_bytes());
        assert!(transcoded(&little[2..]) == game.as_bytes()[3..], "without a mark");
    }

    #[test]
    fn windows_1252_that_looks_like_a_mark_is_left_alone() {
        assert_eq!(transcoded(b"{\xff\xfe} 1. e4"), b"{\xff\xfe} 1. e4");
    }
}
