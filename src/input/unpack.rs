//! Opening a file and whatever it is packed in. Formats are recognised by content, never by name.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::Path;

use zip::ZipArchive;
use zip::result::ZipError;

use super::paths::{is_pgn_name, is_stdin};
use super::utf16::Transcoder;

/// An archive can be made to contain itself.
const MOST_LAYERS: usize = 4;
/// A zstd frame may ask for any amount of memory. This allows 64 MiB; `zstd -19` asks for 8.
const ZSTD_WINDOW_LOG: u32 = 26;

/// Why a stream could not be read to its end.
#[derive(Debug)]
pub enum Fault {
    /// The system would not read it, which says nothing about its contents.
    Unreadable(io::Error),
    /// The archive is cut off or corrupt. The text is a whole message.
    Damaged(String),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        if error.raw_os_error().is_some() || error.kind() == io::ErrorKind::Unsupported {
            Self::Unreadable(error)
        } else if error.kind() == io::ErrorKind::UnexpectedEof {
            Self::Damaged("the archive is cut off; download or copy it again".to_owned())
        } else if error.to_string().contains("too much memory") {
            let remedy = "its zstd window is over 64 MiB; pipe it through `zstd -dc --long=31`";
            Self::Unreadable(io::Error::other(remedy))
        } else {
            Self::Damaged(format!("the archive is damaged ({error}); download or copy it again"))
        }
    }
}

/// Is told of the bytes that are read from disk, before any unpacking.
pub type Progress<'a> = &'a dyn Fn(u64);

/// Takes a name, and the text or the reason that there is none.
pub type Visit<'a, E> = &'a mut dyn FnMut(&str, io::Result<&mut dyn Read>) -> Result<(), E>;

/// Visits the text in the file at `path`, or each text in it if it is a zip archive. UTF-16 arrives
/// as UTF-8. Only the visitor's own errors are returned.
pub fn each_stream<E>(path: &Path, progress: Progress<'_>, visit: Visit<'_, E>) -> Result<(), E> {
    let name = path.to_string_lossy();
    if is_stdin(path) {
        return unpack(&name, &mut Metered(io::stdin().lock(), progress), 0, visit);
    }
    let file = match File::open(path) {
        Ok(file) => file,
        Err(error) => return visit(&name, Err(error)),
    };
    // A zip archive on disk is read in place. From anywhere else it has to be copied first.
    let can_seek = file.metadata().is_ok_and(|found| found.is_file());
    if can_seek {
        let packing = magic(&mut &file).map(|magic| Packing::of(&magic));
        match packing.and_then(|packing| (&file).rewind().map(|()| packing)) {
            Ok(Packing::Zip) => return unzip(&name, Metered(file, progress), 0, visit),
            Ok(_) => {}
            Err(error) => return visit(&name, Err(error)),
        }
    }
    unpack(&name, &mut Metered(file, progress), 0, visit)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Packing {
    None,
    Zstd,
    Gzip,
    Bzip2,
    Zip,
}

impl Packing {
    fn of(magic: &[u8]) -> Self {
        match magic {
            // The second is a skippable frame, with which lichess's dumps begin.
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => Self::Zstd,
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'B', b'Z', b'h', b'1'..=b'9'] => Self::Bzip2,
            b"PK\x03\x04" | b"PK\x05\x06" => Self::Zip,
            _ => Self::None,
        }
    }
}

fn magic(source: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut magic = Vec::new();
    source.take(4).read_to_end(&mut magic)?;
    Ok(magic)
}

fn unpack<E>(name: &str, source: &mut dyn Read, layers: usize, visit: Visit<E>) -> Result<(), E> {
    let magic = match magic(source) {
        Ok(magic) => magic,
        Err(error) => return visit(name, Err(error)),
    };
    let packing = Packing::of(&magic);
    let mut source = Cursor::new(magic).chain(source);
    let decoder: io::Result<Box<dyn Read>> = match packing {
        Packing::None => return visit(name, Ok(&mut Transcoder::new(source))),
        _ if layers == MOST_LAYERS => {
            Err(unsupported(format!("it is packed over {MOST_LAYERS} times; unpack it first")))
        }
        Packing::Gzip => Ok(Box::new(flate2::read::MultiGzDecoder::new(source))),
        Packing::Bzip2 => Ok(Box::new(bzip2::read::MultiBzDecoder::new(source))),
        Packing::Zstd => zstd::Decoder::new(source).and_then(|mut decoder| {
            decoder.window_log_max(ZSTD_WINDOW_LOG)?;
            Ok(Box::new(decoder) as Box<dyn Read>)
        }),
        Packing::Zip => {
            let copy = tempfile::tempfile()
                .and_then(|mut copy| io::copy(&mut source, &mut copy).map(|_| copy));
            return match copy {
                Ok(copy) => unzip(name, Metered(copy, &|_| {}), layers, visit),
                Err(error) => visit(name, Err(error)),
            };
        }
    };
    match decoder {
        Ok(mut decoder) => unpack(name, &mut decoder, layers + 1, visit),
        Err(error) => visit(name, Err(error)),
    }
}

fn unzip<E>(name: &str, file: Metered<File>, layers: usize, visit: Visit<E>) -> Result<(), E> {
    let mut archive = match ZipArchive::new(BufReader::new(file)) {
        Ok(archive) => archive,
        Err(ZipError::Io(error)) => return visit(name, Err(error)),
        // The list of members comes last, so it is what a broken download lacks.
        Err(_) => return visit(name, Err(io::ErrorKind::UnexpectedEof.into())),
    };
    let members = members(&archive);
    if members.is_empty() {
        return visit(name, Ok(&mut io::empty()));
    }
    for (index, member) in members {
        let name = format!("{name}/{member}");
        match archive.by_index(index) {
            Ok(mut member) => unpack(&name, &mut member, layers + 1, visit)?,
            Err(error @ (ZipError::Io(_) | ZipError::InvalidArchive(_))) => {
                visit(&name, Err(error.into()))?;
            }
            Err(error) => visit(&name, Err(unsupported(format!("{error}; unpack it first"))))?,
        }
    }
    Ok(())
}

/// The members with PGN names, or all of them if none has one.
fn members(archive: &ZipArchive<impl Read + Seek>) -> Vec<(usize, String)> {
    let names = archive.file_names_raw().map(|name| super::decode(name).into_owned());
    // macOS adds a file of attributes for each member, under the same name.
    let is_content = |name: &str| !name.ends_with('/') && !name.starts_with("__MACOSX/");
    let mut members: Vec<_> = names.enumerate().filter(|(_, name)| is_content(name)).collect();
    if members.iter().any(|(_, name)| is_pgn_name(name)) {
        members.retain(|(_, name)| is_pgn_name(name));
    }
    members
}

fn unsupported(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, message)
}

struct Metered<'a, R>(R, Progress<'a>);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).inspect(|&length| self.1(length as u64))
    }
}

impl<R: Seek> Seek for Metered<'_, R> {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
