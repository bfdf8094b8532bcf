//! `linesman perft`.
