//! Finding the faults in games.
