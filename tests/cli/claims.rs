//! `linesman claims`.
