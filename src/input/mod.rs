//! From paths to text: folders, archives, encodings, and places in what was read.

mod encoding;
mod lines;
mod paths;
mod sniff;
mod unpack;
mod utf16;

pub use encoding::{char_at, chars, decode};
pub use lines::{Locator, Place, is_line_end, line_end};
pub use paths::Inputs;
pub use sniff::{SAMPLE_BYTES, foreign_format, kind_of_text};
pub use unpack::{Fault, Progress, Visit, each_stream};
#[cfg(test)]
pub use utf16::Transcoder;
