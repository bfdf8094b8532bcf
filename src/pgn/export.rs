//! Rewriting a game that has been read as a game in the export format.

use std::borrow::Cow;
use std::fmt::Display;

use shakmaty::{CastlingMode, Outcome, Position as _};

use super::text::tag_pair::is_name_char;
use super::write::ROSTER;
use super::{Flaws, Observer, Position, Rule, Source, Span, Step, Tags, Writer, replay};
use crate::input::decode;

/// Tags that are read in any letter case, besides the roster, and are written in this one.
const OTHER_KNOWN_TAGS: [&str; 3] = ["FEN", "SetUp", "Variant"];

/// The game that `source` starts with, which must be free of errors, scored as `result`.
pub fn export(source: Source<'_>, result: Outcome) -> String {
    let mut exporter = Exporter { text: source.text, result, writer: None };
    replay(source, &mut exporter);
    exporter.writer.map(Writer::finish).unwrap_or_default()
}

struct Exporter<'a> {
    text: &'a [u8],
    result: Outcome,
    writer: Option<Writer>,
}

impl Exporter<'_> {
    fn write(&mut self, write: impl FnOnce(&mut Writer)) {
        self.writer.as_mut().map(write);
    }
}

fn standard_name(name: &str) -> Cow<'static, str> {
    let mut known = ROSTER.map(|(name, _)| name).into_iter().chain(OTHER_KNOWN_TAGS);
    match known.find(|known| known.eq_ignore_ascii_case(name)) {
        Some(known) => known.into(),
        None if name.is_empty() => "Unnamed".into(),
        None => name.replace(|c| !is_name_char(c), "_").into(),
    }
}

impl Flaws for Exporter<'_> {
    fn flaw(&mut self, _: Rule, _: Span, _: &dyn Display) {}
}

impl Observer for Exporter<'_> {
    const VARIATIONS: bool = true;

    fn start(&mut self, tags: &Tags<'_>, position: &Position) {
        // Of two tags with one name, the writer keeps the later.
        let mut pairs: Vec<_> =
            tags.iter().map(|tag| (standard_name(&tag.name()), tag.whole_value())).collect();
        if tags.get("FEN").is_some() {
            pairs.extend([("SetUp".into(), "1".into()), ("FEN".into(), position.fen().into())]);
        }
        if matches!(position, Position::Chess(chess) if chess.castles().mode() == CastlingMode::Chess960)
        {
            pairs.push(("Variant".into(), "Chess960".into()));
        }
        self.writer = Some(Writer::new(pairs, self.result));
    }

    fn before_ply(&mut self, Step { position, ply, .. }: Step<'_>) {
        self.write(|writer| {
            writer.play(position.move_number(), position.turn(), position.san(ply))
        });
    }

    fn glyph(&mut self, glyph: u8) {
        self.write(|writer| writer.glyph(glyph));
    }

    fn comment(&mut self, span: Span) {
        let comment = decode(span.of(self.text));
        self.write(|writer| writer.comment(&comment));
    }

    fn open_variation(&mut self, _: Span) {
        self.write(Writer::open_variation);
    }

    fn close_variation(&mut self, _: Span) {
        self.write(Writer::close_variation);
    }
}
