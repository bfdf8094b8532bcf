//! From paths to text: folders, archives, encodings, and places in what was read.

mod buffer;
mod chars;
mod encoding;
mod lines;
mod loader;
mod parts;
mod paths;
mod sniff;
mod unpack;
mod zstd;

pub use buffer::Buffer;
pub use chars::{char_at, chars, decode, without_bom};
pub use encoding::{FileEncoding, Guess};
pub use lines::{Locator, is_line_end, line_end};
pub use loader::{Loader, TextStream, Visit};
pub use parts::{DivisibleFile, Part};
pub use paths::{Inputs, is_pgn_name, is_stdin};
pub use sniff::{SAMPLE_BYTES, foreign_format, holds_games, kind_of_text};
pub use unpack::ReadFailure;
