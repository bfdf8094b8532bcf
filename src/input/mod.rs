//! Paths, decompression and encodings.
