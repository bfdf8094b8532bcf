//! Talking to an engine.
