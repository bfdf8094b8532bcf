//! `linesman validate`.
