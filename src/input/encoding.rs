//! From a file's bytes to text, for every reader.

use std::borrow::Cow;
use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::sniff::{PeekReader, foreign_format};

/// How a file stores its text, which is all that writing it back needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileEncoding {
    /// Absent if the bytes pass as they are, for [`decode`](super::decode) to read.
    pub transcoded_from: Option<&'static Encoding>,
    /// UTF-8's byte order mark is still in the text, and UTF-16's is not.
    pub has_bom: bool,
}

impl FileEncoding {
    /// Some of the file's text in the bytes that it had there, except that UTF-16 stays UTF-8.
    pub fn restore(self, text: &[u8]) -> Cow<'_, [u8]> {
        let source = self.transcoded_from.and_then(|from| Some((from, str::from_utf8(text).ok()?)));
        source.map_or(text.into(), |(from, text)| from.encode(text).0)
    }

    /// The same, with UTF-16 restored too.
    pub fn encode(self, text: &[u8]) -> Cow<'_, [u8]> {
        let bytes = match self.transcoded_from {
            Some(from) if from == UTF_16LE => u16::to_le_bytes,
            Some(from) if from == UTF_16BE => u16::to_be_bytes,
            _ => return self.restore(text),
        };
        String::from_utf8_lossy(text).encode_utf16().flat_map(bytes).collect()
    }

    /// The byte order mark that the file has and its text has not.
    pub fn lost_mark(self) -> &'static [u8] {
        match self.transcoded_from.filter(|_| self.has_bom) {
            Some(from) if from == UTF_16LE => b"\xff\xfe",
            Some(_) => b"\xfe\xff",
            None => b"",
        }
    }
}

/// What a file that does not state its encoding seems to be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Guess {
    /// It is read in this encoding.
    Followed(&'static Encoding),
    /// The signs are too few, or come too late, so it is still read as Windows-1252.
    NotFollowed(&'static Encoding),
}

/// The text of `source`, in the encoding that its start shows.
pub(super) fn transcode<'a>(
    source: PeekReader<'a>,
    named: Option<&'static Encoding>,
    on_guess: &'a dyn Fn(Guess),
) -> (FileEncoding, impl Read + 'a) {
    let detected = Detected::of(source.sample(), named);
    (detected.file_encoding(), detected.transcode(source, on_guess))
}

/// What the start of a file shows of its encoding.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Detected {
    pub encoding: Option<&'static Encoding>,
    has_bom: bool,
    is_guess: bool,
}

impl Detected {
    /// The encoding that `start` states, or else the `named` one, or else the one that it is clearly
    /// in. Guessing among Latin alphabets would garble Windows-1252 names.
    pub fn of(start: &[u8], named: Option<&'static Encoding>) -> Self {
        let bom = Encoding::for_bom(start).map(|(encoding, _)| encoding);
        let known = bom.or(match start {
            [9..=255, 0, _, 0, ..] => Some(UTF_16LE),
            [0, 9..=255, 0, _, ..] => Some(UTF_16BE),
            _ => foreign_format(start).map(|_| UTF_8).or(named),
        });
        // Neither UTF-8 nor a Western word has four of these bytes in a row.
        let is_clear =
            || start.windows(4).any(|word| word.iter().all(|byte| (0xc0..0xff).contains(byte)));
        let encoding = known.or_else(|| guess(start).filter(|_| is_clear()));
        Self { encoding, has_bom: bom.is_some(), is_guess: known.is_none() }
    }

    pub fn file_encoding(self) -> FileEncoding {
        let transcoded_from = self.encoding.filter(|&encoding| encoding != UTF_8);
        FileEncoding { transcoded_from, has_bom: self.has_bom }
    }

    /// The text of the file, or of a stretch of it that starts with a character.
    pub fn transcode<'a>(
        self,
        source: impl Read + 'a,
        on_guess: &'a dyn Fn(Guess),
    ) -> impl Read + 'a {
        let Self { encoding, is_guess, .. } = self;
        encoding.filter(|_| is_guess).inspect(|&found| on_guess(Guess::Followed(found)));
        let on_guess = encoding.is_none().then_some(on_guess);
        DecodeReaderBytesBuilder::new()
            .encoding(self.file_encoding().transcoded_from)
            .utf8_passthru(true)
            .build(EncodingCheckReader { source, encoding, on_guess, has_switched: false })
    }
}

/// The likeliest encoding of the lines that are not UTF-8, if Windows-1252 would misread them.
fn guess(text: &[u8]) -> Option<&'static Encoding> {
    /// The detector is slow, and more would seldom change its mind.
    const MAX_LINES: usize = 100;
    // A block may start or end within a character.
    let is_legacy = |text: &&[u8]| str::from_utf8(text).is_err_and(|e| e.error_len().is_some());
    let cut = text.iter().take(3).take_while(|byte| matches!(byte, 0x80..0xc0)).count();
    // Every byte of most files comes this way, and encoding_rs passes over them faster than std.
    if !is_legacy(&&text[cut + Encoding::utf8_valid_up_to(&text[cut..])..]) {
        return None;
    }
    let lines = text[cut..].split_inclusive(|&byte| super::is_line_end(byte));
    let lines = lines.filter(is_legacy).take(MAX_LINES).collect::<Vec<_>>().concat();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&lines, false);
    let found = detector.guess(None, Utf8Detection::Deny);
    (found.decode(&lines).0 != WINDOWS_1252.decode(&lines).0).then_some(found)
}

/// Watches for what the start of a file did not show, as happens when files are joined.
struct EncodingCheckReader<'a, R> {
    source: R,
    encoding: Option<&'static Encoding>,
    on_guess: Option<&'a dyn Fn(Guess)>,
    has_switched: bool,
}

impl<R: Read> Read for EncodingCheckReader<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.has_switched {
            let message = "it switches between UTF-16 and another encoding midway; read its parts as separate files";
            return Err(io::Error::new(io::ErrorKind::Unsupported, message));
        }
        let length = self.source.read(out)?;
        let mut block = &out[..length];
        // How a game starts in the encodings that this one would make nonsense of.
        let foreign: &[&[u8]] = match self.encoding {
            Some(encoding) if encoding == UTF_16LE => &[b"[Event ", b"1. ", b"\xfe\xff\0["],
            Some(encoding) if encoding == UTF_16BE => &[b"[Event ", b"1. ", b"\xff\xfe[\0"],
            _ if memchr::memchr(0, block).is_some() => &[b"[\0E\0v\0", b"1\0.\0"],
            _ => &[],
        };
        // The text up to there is still given, so that it does not matter where a block starts.
        if let Some(at) = foreign.iter().filter_map(|start| memmem::find(block, start)).min() {
            self.has_switched = true;
            let before = &block[..at];
            let marks = [&b"\xff\xfe"[..], b"\xfe\xff\0", b"\xef\xbb\xbf"];
            block = marks.iter().find_map(|mark| before.strip_suffix(*mark)).unwrap_or(before);
        }
        if let Some(found) = self.on_guess.and_then(|_| guess(block)) {
            self.on_guess.take().inspect(|tell| tell(Guess::NotFollowed(found)));
        }
        match block.len() {
            0 if self.has_switched => self.read(out),
            length => Ok(length),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use encoding_rs::{GBK, KOI8_U, WINDOWS_1250, WINDOWS_1251};

    use super::*;

    fn read(
        file: &[u8],
        named: Option<&'static Encoding>,
    ) -> io::Result<(String, FileEncoding, Option<Guess>)> {
        let (told, mut text) = (Cell::new(None), Vec::new());
        let on_guess = |guess| assert_eq!(told.replace(Some(guess)), None);
        let (encoding, mut reader) = transcode(PeekReader::new(file), named, &on_guess);
        reader.read_to_end(&mut text)?;
        Ok((crate::input::decode(&text).into_owned(), encoding, told.get()))
    }

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn unicode_is_read_with_or_without_its_mark_and_a_mark_overrules_a_name() {
        let games = "[Event \"象棋 𝄞 あいう\"]\n1. e4 *\n".repeat(9000);
        let plain = (games.clone(), FileEncoding::default(), None);
        assert!(read(games.as_bytes(), None).unwrap() == plain);
        for (from, bytes) in
            [(UTF_16LE, u16::to_le_bytes as fn(_) -> _), (UTF_16BE, u16::to_be_bytes)]
        {
            for (mark, has_bom) in [("\u{feff}", true), ("", false)] {
                let found = read(&utf16(&format!("{mark}{games}"), bytes), Some(GBK)).unwrap();
                let encoding = FileEncoding { transcoded_from: Some(from), has_bom };
                assert!(found == (games.clone(), encoding, None));
            }
        }
    }

    #[test]
    fn western_text_is_never_taken_for_anything_else() {
        for line in ["Muñoz, José", "Þórðarson", "½-½", "1–0\u{a0}“ÿþ”", "Sørensen, Å", "Conceição"]
        {
            let file = format!("[White \"{line}\"]\n");
            let (text, encoding, _) = read(&WINDOWS_1252.encode(&file).0, None).unwrap();
            assert_eq!((text, encoding), (file, FileEncoding::default()));
        }
    }

    #[test]
    fn another_alphabet_is_read_and_can_be_restored() {
        let game = "[White \"Иванов, Пётр\"]\n1. e4 {хороший ход} *\n";
        for from in [WINDOWS_1251, KOI8_U] {
            let file = from.encode(game).0;
            let (text, encoding, told) = read(&file, None).unwrap();
            assert_eq!((text.as_str(), told), (game, Some(Guess::Followed(from))));
            assert_eq!(encoding.restore(text.as_bytes()), file);
        }
    }

    #[test]
    fn weak_or_late_signs_are_told_and_a_name_settles_them() {
        let late = "1. e4 *\n".repeat(20_000) + "[White \"Иванов, Пётр\"]\n";
        for (text, from) in
            [(late.as_str(), WINDOWS_1251), ("{Dvořák přehlédl věž}\n", WINDOWS_1250)]
        {
            let file = from.encode(text).0;
            assert_eq!(read(&file, None).unwrap().2, Some(Guess::NotFollowed(from)));
            let (named, _, told) = read(&file, Some(from)).unwrap();
            assert!(named == text && told.is_none());
        }
    }

    #[test]
    fn a_switch_to_or_from_utf16_is_an_error_that_says_so() {
        let game = "\u{feff}[Event \"?\"]\n1.e4 *\n";
        let forms = [game.into(), utf16(game, u16::to_le_bytes), utf16(game, u16::to_be_bytes)];
        for first in &forms {
            for second in &forms {
                let error = read(&[&first[..], second].concat(), None).err();
                let says_so = error.is_some_and(|error| error.to_string().contains("UTF-16"));
                assert_eq!(says_so, first != second);
            }
        }
    }
}
