//! The games that can be counted, and their names.

use std::fmt;
use std::str::FromStr;

use shakmaty::variant::Variant as Rules;

use crate::football::Readings;
use crate::output::text::listed;
use crate::spelling::{folded, nearest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// Standard chess, or Chess960 where a position's castling rights call for it.
    Chess,
    Chess960,
    /// One of lichess's other variants.
    Other(Rules),
    Football(Readings),
}

/// Each variant with its names. The first is the one shown, and engines know it.
fn names() -> [(Variant, &'static [&'static str]); 10] {
    [
        (Variant::Chess, &["chess", "standard", "normal", "fromposition"]),
        (Variant::Chess960, &["chess960", "960", "frc", "fischerandom", "fischerrandom"]),
        (Variant::Football(Readings::default()), &["football", "chessfootball"]),
        (Variant::Other(Rules::ThreeCheck), &["3check", "threecheck"]),
        (Variant::Other(Rules::Antichess), &["antichess", "anti"]),
        (Variant::Other(Rules::Atomic), &["atomic"]),
        (Variant::Other(Rules::Crazyhouse), &["crazyhouse", "zh"]),
        (Variant::Other(Rules::Horde), &["horde"]),
        (Variant::Other(Rules::KingOfTheHill), &["kingofthehill", "koth"]),
        (Variant::Other(Rules::RacingKings), &["racingkings"]),
    ]
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnknownVariant {
    #[error("no such variant; did you mean `{0}`?")]
    Near(&'static str),
    #[error("no such variant; choose {}", listed(names().map(|(_, names)| names[0]), "or"))]
    Far,
}

impl FromStr for Variant {
    type Err = UnknownVariant;

    fn from_str(name: &str) -> Result<Self, UnknownVariant> {
        let name = folded(name);
        let known = names().into_iter().find(|(_, names)| names.contains(&name.as_str()));
        known.map(|(variant, _)| variant).ok_or_else(|| {
            let near = nearest(&name, names().map(|(_, names)| names[0]));
            near.map_or(UnknownVariant::Far, UnknownVariant::Near)
        })
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Chess => "chess",
            Self::Chess960 => "chess960",
            Self::Other(rules) => rules.uci(),
            Self::Football(_) => "football",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_are_known_by_their_usual_spellings() {
        for (variant, names) in names() {
            assert_eq!(variant.to_string(), names[0]);
        }
        for (typed, name) in [("Three-check", "3check"), ("racingKings", "racingkings")] {
            assert_eq!(typed.parse::<Variant>().unwrap().to_string(), name);
        }
        assert_eq!("atomik".parse::<Variant>(), Err(UnknownVariant::Near("atomic")));
    }
}
