//! Words and numbers for people to read.

use std::borrow::Cow;
use std::fmt::{Display, Write};

/// Whether a terminal would act on this character instead of showing it.
pub fn is_unprintable(c: char) -> bool {
    let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || reorders_text
}

/// A user's text with its control characters spelled out, as in `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    // Most cells of a report are ASCII, which this passes over many bytes at a time.
    let is_plain = text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            let _ = write!(shown, "{}", c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// A whole number with its thousands marked: `33,396,000`.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A number with its noun: `1 game`, `2,000 drives`, `3 plies`.
pub fn counted(number: u64, noun: &str) -> String {
    let consonant_then_y =
        noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    match (number, consonant_then_y) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", grouped(number)),
        _ if noun.ends_with(['s', 'h']) => format!("{} {noun}es", grouped(number)),
        _ => format!("{} {noun}s", grouped(number)),
    }
}

/// Items as a sentence lists them: `a, b and c`, with any conjunction.
pub fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// A fraction as a percentage: `53.1%`.
pub fn percent(fraction: f64) -> String {
    format!("{:.1}%", fraction * 100.0)
}

/// A paragraph broken at its spaces into lines of at most `width` columns.
pub fn wrapped(paragraph: &str, width: usize) -> String {
    let options = textwrap::Options::new(width).break_words(false);
    textwrap::fill(paragraph, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\n\u{9b}é"), r"a\u{1b}[2J\n\u{9b}é");
        assert_eq!([printable("~\x7f"), printable(" \x1f")], [r"~\u{7f}", r" \u{1f}"]);
    }

    #[test]
    fn nouns_agree_with_their_numbers() {
        assert_eq!(counted(1, "ply"), "1 ply");
        assert_eq!(counted(0, "ply"), "0 plies");
        assert_eq!(counted(2, "mismatch"), "2 mismatches");
        assert_eq!(counted(33_396_000, "defense"), "33,396,000 defenses");
    }

    #[test]
    fn lists_read_as_sentences() {
        assert_eq!(listed(["a"], "or"), "a");
        assert_eq!(listed(["a", "b", "c"], "and"), "a, b and c");
    }
}
