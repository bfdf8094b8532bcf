//! PGN text to games and back.

mod write;

pub use write::Writer;
