//! Text to games and back.
