//! The cursor that follows pgn-reader, and stops it at the first byte that it would skip or misread.

use std::ops::ControlFlow::{self, Break, Continue};

use pgn_reader::{Nag, RawComment, RawTag, Reader, Skip, Visitor};
use shakmaty::san::{San, SanPlus};
use shakmaty::{CastlingSide, Outcome, Role};

use super::{Parser, Phase, Tokens};
use crate::pgn::text::tag_pair::{self, TagPair};
use crate::pgn::text::{Span, words};

/// pgn-reader gets this much at a time, so it can neither copy nor skip far beyond the game.
const WINDOW: usize = 4096;

impl<T: Tokens> Parser<'_, '_, T> {
    /// Reads on for as long as the text is standard PGN.
    pub(super) fn read_standard(&mut self) {
        let rest = &self.source.text[self.at..];
        let window = &rest[..rest.len().min(WINDOW)];
        // However it ends, the cursor says how far it was right.
        let _ = Reader::new(window).read_game(self);
    }

    #[inline]
    fn byte(&self, offset: usize) -> u8 {
        self.source.text.get(offset).copied().unwrap_or(0)
    }

    /// Returns the byte after them.
    #[inline(always)]
    fn skip_plain_spaces(&mut self) -> u8 {
        // There is nearly always exactly one.
        let mut at = self.at + usize::from(self.byte(self.at) == b' ');
        loop {
            let byte = self.byte(at);
            if byte > b' ' || !matches!(byte, b' ' | b'\n' | b'\r') {
                self.at = at;
                return byte;
            }
            at += 1;
        }
    }

    /// Goes to the next token of the movetext, past the move number that pgn-reader does not report.
    #[inline(always)]
    fn next_token(&mut self) -> ControlFlow<(), u8> {
        let first = self.skip_plain_spaces();
        confirm(self.phase != Phase::Tags || !self.is_at_broken_tag())?;
        if first.is_ascii_digit() { self.skip_number() } else { Continue(first) }
    }

    #[inline(always)]
    fn skip_number(&mut self) -> ControlFlow<(), u8> {
        let (mut end, mut number) = (self.at, 0);
        while let digit @ b'0'..=b'9' = self.byte(end)
            && end - self.at < 6
        {
            number = number * 10 + u32::from(digit - b'0');
            end += 1;
        }
        if number > 0 && self.byte(end) == b'.' {
            while self.byte(end) == b'.' {
                end += 1;
            }
            // The dots may go on with an ellipsis.
            confirm(self.byte(end).is_ascii())?;
            self.number(number, end);
            confirm(self.phase != Phase::Done)?;
        }
        Continue(self.skip_plain_spaces())
    }

    /// Where `token` ends, if it stands whole at the cursor.
    #[inline]
    fn spelled(&self, token: &[u8]) -> ControlFlow<(), usize> {
        let end = self.at + token.len();
        confirm(self.source.text[self.at..].starts_with(token) && ends_token(self.byte(end)))?;
        Continue(end)
    }

    /// Where `san` ends, if it stands whole at the cursor in the standard's own spelling.
    #[inline(always)]
    fn spelled_san(&self, SanPlus { san, suffix }: SanPlus) -> ControlFlow<(), usize> {
        let mut spelling = Spelling::default();
        if let Some(suffix) = suffix {
            spelling.prepend(suffix.char());
        }
        match san {
            San::Normal { role, file, rank, capture, to, promotion } => {
                let is_pawn = role == Role::Pawn;
                if let Some(promotion) = promotion {
                    confirm(is_pawn)?;
                    spelling.prepend(promotion.upper_char());
                    spelling.prepend('=');
                }
                spelling.prepend(to.rank().char());
                spelling.prepend(to.file().char());
                if capture {
                    confirm(!is_pawn || file.is_some())?;
                    spelling.prepend('x');
                }
                if let Some(rank) = rank {
                    confirm(!is_pawn)?;
                    spelling.prepend(rank.char());
                }
                if let Some(file) = file {
                    confirm(!is_pawn || capture)?;
                    spelling.prepend(file.char());
                }
                if !is_pawn {
                    spelling.prepend(role.upper_char());
                }
            }
            San::Castle(CastlingSide::KingSide) => "O-O".chars().for_each(|c| spelling.prepend(c)),
            San::Castle(CastlingSide::QueenSide) => {
                "O-O-O".chars().for_each(|c| spelling.prepend(c))
            }
            San::Put { .. } | San::Null => return Break(()),
        }
        let Some(&written) = self.source.text[self.at..].first_chunk() else { return Break(()) };
        confirm(spelling.is_first_word_of(written))?;
        Continue(self.at + spelling.length)
    }
}

/// Up to seven characters in one integer, so that a move is compared in one step.
#[derive(Default)]
struct Spelling {
    bytes: u64,
    length: usize,
}

impl Spelling {
    #[inline]
    fn prepend(&mut self, c: char) {
        self.bytes = self.bytes << 8 | u64::from(c);
        self.length += 1;
    }

    #[inline]
    fn is_first_word_of(&self, text: [u8; 8]) -> bool {
        let (text, bits) = (u64::from_le_bytes(text), 8 * self.length);
        text & !(u64::MAX << bits) == self.bytes && ends_token((text >> bits) as u8)
    }
}

#[inline]
fn ends_token(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b')' | b'!' | b'?')
}

#[inline]
fn confirm(agrees: bool) -> ControlFlow<()> {
    if agrees { Continue(()) } else { Break(()) }
}

impl<T: Tokens> Visitor for Parser<'_, '_, T> {
    type Tags = ();
    type Movetext = ();
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<()> {
        Continue(())
    }

    fn tag(&mut self, (): &mut (), name: &[u8], value: RawTag<'_>) -> ControlFlow<()> {
        self.skip_plain_spaces();
        let name_span = Span::new(self.at + 1, self.at + 1 + name.len());
        let value_span = Span::new(name_span.end + 2, name_span.end + 2 + value.0.len());
        let whole = Span::new(self.at, value_span.end + 2);
        let text = self.source.text;
        confirm(self.phase == Phase::Tags && matches!(self.byte(whole.end), b'\n' | b'\r'))?;
        let is_plain = |&byte: &u8| !matches!(byte, b'\\' | b'"' | b'\r' | b'\n');
        confirm(
            text[whole.start] == b'['
                && text[name_span.end..value_span.start] == *b" \""
                && text[value_span.end..whole.end] == *b"\"]"
                && !name.is_empty()
                && name_span.of(text).iter().all(|&byte| tag_pair::is_name_char(byte.into()))
                && value_span.of(text).iter().fold(true, |plain, byte| plain & is_plain(byte)),
        )?;
        Parser::tag(self, TagPair { whole, name: name_span, value: value_span });
        confirm(self.phase == Phase::Tags)
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<()> {
        Continue(())
    }

    #[inline(always)]
    fn san(&mut self, (): &mut (), san: SanPlus) -> ControlFlow<()> {
        self.next_token()?;
        let end = self.spelled_san(san)?;
        let span = self.take_movetext(end);
        Parser::san(self, san, span);
        Continue(())
    }

    fn nag(&mut self, (): &mut (), nag: Nag) -> ControlFlow<()> {
        confirm(matches!(self.next_token()?, b'$' | b'!' | b'?'))?;
        let mut scanner = self.scanner();
        confirm(words::glyph(&mut scanner) == Some(nag.0))?;
        self.take_movetext(scanner.at);
        self.tokens.glyph(nag.0);
        Continue(())
    }

    fn partial_comment(&mut self, (): &mut (), _: RawComment<'_>) -> ControlFlow<()> {
        Break(())
    }

    #[inline(always)]
    fn comment(&mut self, (): &mut (), comment: RawComment<'_>) -> ControlFlow<()> {
        confirm(self.next_token()? == b'{')?;
        let text = Span::new(self.at + 1, self.at + 1 + comment.0.len());
        // Without an early exit this is vectorised, and comments are mostly short.
        let is_nested = comment.0.iter().fold(false, |found, &byte| found | (byte == b'{'));
        confirm(!is_nested && self.byte(text.end) == b'}')?;
        Parser::comment(self, text, text.end + 1);
        Continue(())
    }

    fn begin_variation(&mut self, (): &mut ()) -> ControlFlow<(), Skip> {
        confirm(
            self.next_token()? == b'(' && !matches!(self.byte(self.at + 1), b'=' | b'+' | b'e'),
        )?;
        self.open_variation();
        Continue(Skip(false))
    }

    fn end_variation(&mut self, (): &mut ()) -> ControlFlow<()> {
        confirm(self.next_token()? == b')')?;
        self.close_variation();
        Continue(())
    }

    fn outcome(&mut self, (): &mut (), outcome: Outcome) -> ControlFlow<()> {
        self.next_token()?;
        let end = self.spelled(outcome.as_str().as_bytes())?;
        self.result(outcome, end);
        Break(())
    }

    fn end_game(&mut self, (): ()) {}
}
