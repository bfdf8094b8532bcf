//! Draw claims and lawful results.
