//! Reading the names and numbers that people type.

use crate::output::text::listed;

/// The least Jaro-Winkler similarity at which a name is worth suggesting.
const NEAR_ENOUGH: f64 = 0.7;

/// A name without its letter case, spaces and punctuation: `I-Formation` and `i formation` agree.
pub fn folded(name: &str) -> String {
    let letters = name.chars().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// The known name that `typed` most likely means, if any is close.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = folded(typed);
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, &folded(name)), name))
        .filter(|&(similarity, _)| similarity >= NEAR_ENOUGH)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// A number that may have its thousands marked.
pub fn whole_number(text: &str) -> Option<u128> {
    let mut groups = text.split([',', '_', '\'']);
    let mut digits = groups.next()?.to_owned();
    for group in groups {
        digits += Some(group).filter(|group| group.len() == 3)?;
    }
    digits.parse().ok().filter(|_| text.starts_with(|c: char| c.is_ascii_digit()))
}

/// An enum that is spelled with the same word in flags, messages and reports.
pub trait Keyword: clap::ValueEnum + std::fmt::Display {
    /// Every value, as in `instant or safe`.
    fn choices() -> String {
        listed(Self::value_variants(), "or")
    }
}

/// Declares [`Keyword`] enums, whose variants are spelled in kebab case.
macro_rules! keyword {
    ($($(#[$attribute:meta])* pub enum $name:ident { $($variants:tt)* })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(clap::ValueEnum, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($variants)* }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let value = clap::ValueEnum::to_possible_value(self);
                f.pad(value.expect("no keyword is skipped").get_name())
            }
        }

        impl $crate::spelling::Keyword for $name {}
    )*};
}
pub(crate) use keyword;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_finds_its_name_and_nonsense_finds_none() {
        let known = ["blitz", "prevent", "i-formation"];
        assert_eq!(nearest("Blizt", known), Some("blitz"));
        assert_eq!(nearest("I formaton", known), Some("i-formation"));
        assert_eq!(nearest("xyzzy", known), None);
    }
}
