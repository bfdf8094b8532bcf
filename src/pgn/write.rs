//! Writing a game in the standard's export format (PGN sections 3.2 and 8).

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use shakmaty::{Color, Outcome};

/// The Seven Tag Roster in its order, with the values that stand for "unknown".
pub const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

const LINE_WIDTH: usize = 79;

/// Builds the text of one game.
#[derive(Debug)]
pub struct Writer {
    text: String,
    column: usize,
    /// The last word, held back because a closing bracket may yet join it on its line.
    word: String,
    /// Whether the next word joins the last, as it does after an opening bracket.
    joining: bool,
    /// Black's move gets a number only at the start or after an interruption (section 8.2.2.2).
    interrupted: bool,
    result: Outcome,
}

impl Writer {
    /// Writes the roster, filled in where `tags` lack it, and then the other tags in ASCII order.
    /// The `Result` tag always says `result`.
    pub fn new<N: AsRef<str>, V: AsRef<str>>(
        tags: impl IntoIterator<Item = (N, V)>,
        result: Outcome,
    ) -> Self {
        let tags: Vec<(N, V)> = tags.into_iter().collect();
        let mut others: BTreeMap<&str, &str> =
            tags.iter().map(|(name, value)| (name.as_ref(), value.as_ref())).collect();
        others.insert("Result", result.as_str());
        let roster = ROSTER.map(|(name, unknown)| (name, others.remove(name).unwrap_or(unknown)));

        let mut text = String::new();
        for (name, value) in roster.into_iter().chain(others) {
            let _ = write!(text, "[{name} \"");
            for c in value.chars() {
                if matches!(c, '"' | '\\') {
                    text.push('\\');
                }
                text.push(if c.is_control() { ' ' } else { c });
            }
            text.push_str("\"]\n");
        }
        text.push('\n');
        Self { text, column: 0, word: String::new(), joining: false, interrupted: true, result }
    }

    /// Writes the move that `turn` makes on move `number`.
    pub fn play(&mut self, number: u32, turn: Color, san: impl Display) {
        if turn.is_white() || self.interrupted {
            self.push(format_args!("{number}{}", turn.fold_wb(".", "...")));
        }
        self.push(san);
        self.interrupted = false;
    }

    pub fn glyph(&mut self, number: u8) {
        self.push(format_args!("${number}"));
    }

    /// Writes a comment, whose spaces and line breaks are laid out afresh.
    pub fn comment(&mut self, comment: &str) {
        let is_space = |c: char| c == ' ' || c.is_control();
        let words = comment.split(is_space).filter(|word| !word.is_empty());
        // Only a rest-of-line comment can hold a closing brace.
        if comment.contains('}') {
            self.push(';');
            self.word.extend(words.flat_map(|word| [" ", word]));
            self.end_line();
        } else {
            self.push('{');
            self.joining = true;
            for word in words {
                // At the start of a line these would look like an escape or a tag.
                let risky = word.starts_with(['%', '[']) && !word.starts_with("[%");
                if risky && !self.joining {
                    self.word.push(' ');
                    self.joining = true;
                }
                self.push(word);
            }
            self.word.push('}');
            self.joining = false;
        }
        self.interrupted = true;
    }

    pub fn open_variation(&mut self) {
        self.push('(');
        self.joining = true;
        self.interrupted = true;
    }

    pub fn close_variation(&mut self) {
        self.word.push(')');
        self.joining = false;
        self.interrupted = true;
    }

    /// The whole game, with its result and the blank line after it.
    pub fn finish(mut self) -> String {
        self.push(self.result);
        self.end_line();
        self.text.push('\n');
        self.text
    }

    fn push(&mut self, word: impl Display) {
        if !std::mem::take(&mut self.joining) {
            self.place_word();
        }
        let _ = write!(self.word, "{word}");
    }

    fn end_line(&mut self) {
        self.place_word();
        self.text.push('\n');
        self.column = 0;
    }

    fn place_word(&mut self) {
        let width = self.word.chars().count();
        if width > 0 && self.column > 0 {
            let fits = self.column + 1 + width <= LINE_WIDTH;
            self.text.push(if fits { ' ' } else { '\n' });
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.text.push_str(&self.word);
        self.column += width;
        self.word.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_roster_comes_first_and_values_are_escaped() {
        let tags = [("Variant", "x"), ("White", r#"A "B" \"#), ("ECO", "A00")];
        let text = Writer::new(tags, Outcome::Unknown).finish();
        let lines: Vec<_> = text.lines().collect();
        assert_eq!(lines[2], r#"[Date "????.??.??"]"#);
        assert_eq!(lines[4], r#"[White "A \"B\" \\"]"#);
        assert_eq!(lines[7..], [r#"[ECO "A00"]"#, r#"[Variant "x"]"#, "", "*", ""]);
    }

    #[test]
    fn black_is_numbered_at_the_start_and_after_an_interruption() {
        let mut writer = Writer::new([("Event", "?")], Outcome::Unknown);
        writer.play(7, Color::Black, "e5");
        writer.play(8, Color::White, "Nf3");
        writer.open_variation();
        writer.play(8, Color::White, "f4");
        writer.comment(" a\r\n gambit ");
        writer.close_variation();
        writer.play(8, Color::Black, "Nc6");
        assert!(writer.finish().ends_with("\n7... e5 8. Nf3 (8. f4 {a gambit}) 8... Nc6 *\n\n"));
    }

    #[test]
    fn lines_are_filled_to_79_columns() {
        let mut writer = Writer::new([("Event", "?")], Outcome::Unknown);
        (1..200).for_each(|number| writer.play(number, Color::White, "Nf3"));
        assert_eq!(writer.finish().lines().map(str::len).max(), Some(LINE_WIDTH));
    }
}
