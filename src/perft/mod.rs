//! Counting move paths.
