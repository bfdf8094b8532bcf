//! `linesman rules`.
