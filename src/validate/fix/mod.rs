//! The edits that mend a finding. A safe fix cannot change which game it is.

mod fixer;

use serde::{Deserialize, Serialize};
use shakmaty::san::SanPlus;

pub use self::fixer::{FixedGame, Fixer};
use super::{Diagnostic, tags};
use crate::chess::Position;
use crate::input::decode;
use crate::pgn::text::score::{self, Score};
use crate::pgn::text::{Scanner, is_space, words};
use crate::pgn::{Date, GameReader, Observer, Parsed, PieceLetters, Reporter, Rule, Span, Step};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub is_safe: bool,
    /// In the order of the text.
    pub edits: Vec<Edit>,
}

/// Lines and columns are filled in with those of its diagnostic. The end is just past the text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub span: Span,
    pub line: u64,
    pub column: u64,
    pub end_line: u64,
    pub end_column: u64,
    pub replacement: String,
}

impl Fix {
    /// Absent if there are no edits.
    pub fn new(is_safe: bool, edits: Vec<(Span, String)>) -> Option<Self> {
        let edit = |(span, replacement)| Edit { span, replacement, ..Edit::default() };
        (!edits.is_empty()).then(|| Self { is_safe, edits: edits.into_iter().map(edit).collect() })
    }
}

/// Gives each of a game's diagnostics its safe fix, if it has one.
pub fn attach(
    reader: &mut GameReader<'_>,
    game: &Parsed<'_>,
    start: Option<&Position>,
    diagnostics: &mut [Diagnostic],
) {
    let text = reader.source.text;
    for found in diagnostics.iter_mut() {
        let is_fen = game.tags.get("FEN").is_some_and(|tag| tag.span() == found.span);
        let edits = match (found.rule, start) {
            (Rule::Spelling, Some(start)) if is_fen => {
                Some(vec![(found.span, start.fen_with(shakmaty::EnPassantMode::Always))])
            }
            (rule, _) => edits_of_text(rule, found.span, text),
        };
        found.fix = edits.and_then(|edits| Fix::new(true, edits));
    }
    if diagnostics.iter().any(|found| is_about_a_move(found.rule) && found.fix.is_none()) {
        let is_english = reader.letters() == Some(PieceLetters::english());
        let mut respeller = Respeller { diagnostics, fixes: Vec::new(), is_broken: false };
        reader.replay_again(&mut respeller);
        respeller.finish(is_english);
    }
}

fn is_about_a_move(rule: Rule) -> bool {
    use Rule::{CaptureMark, FalseCheck, LowerCasePiece, MissingCheck, NeedlessOrigin, Spelling};
    matches!(
        rule,
        Spelling | LowerCasePiece | NeedlessOrigin | CaptureMark | FalseCheck | MissingCheck
    )
}

/// The edits for a finding that needs no position.
fn edits_of_text(rule: Rule, span: Span, text: &[u8]) -> Option<Vec<(Span, String)>> {
    let (written, before) = (span.of(text), &text[..span.start]);
    let at = |offset| Span::new(offset, offset);
    let replacement = match rule {
        Rule::GluedResult => return Some(vec![(at(span.start), " ".into())]),
        Rule::TagEscape => {
            let bare = bare_specials(written).into_iter();
            return Some(bare.map(|offset| (at(span.start + offset), "\\".into())).collect());
        }
        Rule::BadDate => {
            let date = Date::parse(&decode(written)).filter(|date| !date.is_ambiguous)?.to_string();
            tags::check_date(date.as_bytes()).ok().map(|()| date)?
        }
        Rule::OddSpace => {
            let mut odd = Scanner::new(text, span.start);
            let count = odd.eat_while(|c| is_space(c) && !c.is_ascii());
            return (count > 0).then(|| vec![(Span::new(span.start, odd.at), " ".repeat(count))]);
        }
        Rule::StrayCharacter if written == b"," => {
            if text.get(span.end).is_none_or(u8::is_ascii_whitespace) { "" } else { " " }.into()
        }
        Rule::Spelling if written.is_empty() => " ".into(),
        Rule::Spelling if written == words::DRAW_OFFER.as_bytes() => "{(=)}".into(),
        Rule::Spelling if whole(written, words::aside).is_some() => {
            let start = span.start - usize::from(before.ends_with(b" "));
            return Some(vec![(Span::new(start, span.end), String::new())]);
        }
        Rule::Spelling => {
            let space = if before.last().is_none_or(u8::is_ascii_whitespace) { "" } else { " " };
            let glyph = || whole(written, words::glyph).map(|glyph| format!("{space}${glyph}"));
            let number = |s: &mut Scanner<'_>| words::number(s).filter(|_| s.eat(")"));
            let score = |s: &mut Scanner<'_>| score::read(s).or_else(|| score::in_parentheses(s));
            match whole(written.trim_ascii(), score) {
                Some(Score::Standard(result)) if written.starts_with(b"(") => {
                    format!("{space}{result}")
                }
                Some(Score::Standard(result)) => result.to_string(),
                _ => whole(written, number).map(|number| format!("{number}.")).or_else(glyph)?,
            }
        }
        _ => return None,
    };
    Some(vec![(span, replacement)])
}

/// What `read` makes of a word, if it takes all of it.
fn whole<T>(word: &[u8], read: impl FnOnce(&mut Scanner<'_>) -> Option<T>) -> Option<T> {
    let mut scanner = Scanner::new(word, 0);
    read(&mut scanner).filter(|_| scanner.is_at_end())
}

/// The offsets of the quotes and backslashes in a tag's value that are not escaped.
fn bare_specials(value: &[u8]) -> Vec<usize> {
    let is_special = |byte: &u8| matches!(byte, b'"' | b'\\');
    let (mut bare, mut bytes) = (Vec::new(), value.iter().enumerate().peekable());
    while let Some((offset, byte)) = bytes.find(|(_, byte)| is_special(byte)) {
        if bytes.next_if(|(_, next)| *byte == b'\\' && is_special(next)).is_none() {
            bare.push(offset);
        }
    }
    bare
}

/// Finds the standard spelling of each move that has a finding.
struct Respeller<'a> {
    /// In the order of the text.
    diagnostics: &'a mut [Diagnostic],
    /// The index of a diagnostic, its move as the standard has it, and as it is written.
    fixes: Vec<(usize, SanPlus, SanPlus)>,
    is_broken: bool,
}

impl Respeller<'_> {
    /// In a game that breaks, a wrong mark may be the trace of an earlier typo, so it stays. Moves
    /// in another language stay too, since those after the error could not follow them into English.
    fn finish(self, is_english: bool) {
        for &(index, standard, written) in &self.fixes {
            let span = self.diagnostics[index].span;
            let san = SanPlus {
                suffix: if self.is_broken { written.suffix } else { standard.suffix },
                ..standard
            };
            let mut neighbours = self.diagnostics[index.saturating_sub(3)..].iter().take(7);
            let is_only_misspelled =
                neighbours.all(|found| found.span != span || found.rule == Rule::Spelling);
            if !self.is_broken || is_english && is_only_misspelled {
                self.diagnostics[index].fix = Fix::new(true, vec![(span, san.to_string())]);
            }
        }
    }
}

impl Reporter for Respeller<'_> {
    fn report(&mut self, rule: Rule, _: Span, _: &dyn std::fmt::Display) {
        self.is_broken |= rule.severity() == crate::pgn::Severity::Error;
    }
}

impl Observer for Respeller<'_> {
    const VARIATIONS: bool = true;

    fn before_ply(&mut self, Step { position, ply, written, span }: Step<'_>) {
        let first = self.diagnostics.partition_point(|found| found.span.start < span.start);
        let here = (first..)
            .zip(&self.diagnostics[first..])
            .take_while(|(_, found)| found.span.start == span.start);
        for (index, _) in
            here.filter(|(_, found)| found.span == span && is_about_a_move(found.rule))
        {
            self.fixes.push((index, position.san(ply), written));
        }
    }
}
