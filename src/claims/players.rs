//! Who played a game.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::pgn::Tags;

/// The White and Black tags, each empty if it is absent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PlayerNames {
    pub white: String,
    pub black: String,
}

impl PlayerNames {
    pub fn of(tags: &Tags<'_>) -> Self {
        Self { white: tags.text("White"), black: tags.text("Black") }
    }

    pub fn are_named(&self) -> bool {
        [&self.white, &self.black].into_iter().any(|name| !matches!(name.trim(), "" | "?"))
    }
}

impl fmt::Display for PlayerNames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [white, black] =
            [&self.white, &self.black].map(|name| if name.is_empty() { "?" } else { name });
        write!(f, "{white} v {black}")
    }
}
