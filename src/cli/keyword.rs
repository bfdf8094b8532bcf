//! Flags whose value is one of an enum's names.

use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, ParseError, VariantArray};

/// The value parser for a strum enum, which lists its variants in the help and in completions.
pub fn keyword<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + AsRef<str> + FromStr<Err = ParseError>,
    T: Copy + Send + Sync,
{
    keyword_among(T::VARIANTS)
}

/// The same for a flag that takes only some of the variants.
pub fn keyword_among<T>(variants: &'static [T]) -> impl TypedValueParser<Value = T>
where
    T: EnumMessage + AsRef<str> + FromStr<Err = ParseError> + Copy + Send + Sync,
{
    let values = variants.iter().map(|variant| {
        let value = PossibleValue::new(variant.as_ref());
        match variant.get_documentation() {
            Some(doc) => value.help(doc.trim().trim_end_matches('.').replace('\n', " ")),
            None => value,
        }
    });
    PossibleValuesParser::new(values).try_map(|name| name.parse::<T>())
}
