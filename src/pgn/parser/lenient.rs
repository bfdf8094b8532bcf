//! Reading what pgn-reader would skip, one token at a time, and saying what is wrong with it.

use std::fmt::Display;

use memchr::memmem;
use shakmaty::san::{San, SanPlus};

use super::lookahead::Lookahead;
use super::unreadable::{ESCAPED, UnreadableMove};
use super::{FollowedBy, HIDES_GAMES, MARKUP, MoveNumber, Parser, Phase, TokenSink};
use crate::input::{is_line_end, line_end};
use crate::pgn::Rule;
use crate::pgn::text::layout::{self, CommentEnd};
use crate::pgn::text::moves::{self, Notation, WrittenMove};
use crate::pgn::text::score::{self, Score};
use crate::pgn::text::tag_pair::{self, Defect};
use crate::pgn::text::{Scanner, Span, words};

/// Whether a token gives hope that standard PGN follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Standard,
    Other,
}

impl<T: TokenSink> Parser<'_, '_, T> {
    /// Reads up to and including the next move or tag that is written as the standard has it.
    pub(super) fn read_leniently(&mut self) {
        while self.phase != Phase::Done && self.read_token() == Token::Other {}
    }

    pub(super) fn read_token(&mut self) -> Token {
        self.skip_spaces();
        let here = self.scanner();
        let text = self.source.text;
        match here.peek() {
            None => self.end_game(),
            Some('{') => self.read_comment(),
            Some(';') => {
                let end = line_end(text, self.at);
                self.comment(Span::new(self.at + 1, end), end);
            }
            Some('%') if self.at == 0 || is_line_end(text[self.at - 1]) => {
                self.at = line_end(text, self.at);
            }
            Some('[') if self.phase == Phase::Tags && !here.rest().starts_with(b"[%") => {
                return self.read_tag();
            }
            Some('[') if tag_pair::opens(here) => self.end_game(),
            Some('(') if self.opens_variation() => self.open_variation(),
            Some('$') if here.rest().starts_with(b"$$") => self.read_stray('$'),
            Some(')') => self.close_variation(),
            Some(c) if matches!(c, '}' | ']' | ',') || c.is_control() => self.read_stray(c),
            _ if self.phase == Phase::Tags && self.is_at_broken_tag() => return self.read_tag(),
            _ => return self.read_word(),
        }
        Token::Other
    }

    /// Whether the parenthesis here is not that of an aside, or of a result that ends the game.
    pub(super) fn opens_variation(&self) -> bool {
        let mut ahead = self.scanner();
        let is_result = self.open.is_empty() && score::in_parentheses(&mut ahead).is_some() && {
            ahead.skip_spaces() > 1 || ahead.is_at_end() || tag_pair::opens(ahead)
        };
        !is_result && !self.scanner().sees(words::aside)
    }

    fn skip_spaces(&mut self) {
        let mut scanner = self.scanner();
        scanner.skip_spaces();
        let spaces = Span::new(std::mem::replace(&mut self.at, scanner.at), scanner.at);
        let mut odd = Scanner::new(&self.source.text[..spaces.end], spaces.start);
        odd.eat_while(|c| c <= ' ' || c == '\u{feff}');
        let start = odd.at;
        if odd.markup().is_some() {
            let end = self.source.text[..odd.at].trim_ascii_end().len();
            self.tokens.report(Rule::OddSpace, Span::new(start, end), &MARKUP);
        } else if let Some(c) = odd.next_raw() {
            let message = format_args!("U+{:04X} stands for a space", u32::from(c));
            self.tokens.report(Rule::OddSpace, Span::new(start, odd.at), &message);
        }
    }

    #[cold]
    pub(super) fn is_at_broken_tag(&self) -> bool {
        let text = self.source.text;
        !self.tags.is_empty()
            && layout::ends_as_tag(text, self.at)
            && !layout::starts_moves(text, self.at, self.source.letters)
    }

    fn read_tag(&mut self) -> Token {
        let text = self.source.text;
        let (pair, defect) = tag_pair::read(text, self.at);
        let nearby = &text[self.at..text.len().min(pair.whole.end + 2)];
        let escaped = [br#""]\n"#, br#""]\r"#].iter().find_map(|end| memmem::find(nearby, *end));
        if let Some(offset) = escaped {
            let escape = Span::new(self.at + offset + 2, self.at + offset + 4);
            self.tokens.report(Rule::EscapedText, escape, &ESCAPED);
            self.broke_off = true;
            self.take_movetext(line_end(text, self.at));
            self.end_game();
            return Token::Other;
        }
        self.tag(pair);
        match defect {
            _ if self.phase == Phase::Done => {}
            None => return Token::Standard,
            Some(Defect::Unescaped) => {
                let message = r#"write a quote in a tag as \" and a backslash as \\"#;
                self.tokens.report(Rule::TagEscape, pair.value, &message);
            }
            Some(Defect::Lacks(_)) if !text[..self.at].ends_with(b"]") && self.is_at_cut() => {
                // Half a value would only give further findings.
                self.tags.pop();
                self.cut_off(pair.whole, "a tag");
            }
            Some(Defect::Lacks(part)) => {
                let message = format_args!("this tag lacks {part}; write it as [Name \"value\"]");
                self.tokens.report(Rule::MalformedTag, pair.whole, &message);
            }
        }
        Token::Other
    }

    /// Whether the file ends at the cursor.
    fn is_at_cut(&self) -> bool {
        self.ends_at(self.scanner())
    }

    fn ends_at(&self, mut here: Scanner<'_>) -> bool {
        here.skip_spaces();
        here.is_at_end() && *self.source.followed_by != FollowedBy::MoreGames
    }

    fn read_comment(&mut self) {
        let text = self.source.text;
        let brace = Span::new(self.at, self.at + 1);
        match layout::comment_end(text, self.at) {
            CommentEnd::Closed(end) => {
                self.comment(Span::new(brace.end, end), end + 1);
                if text[brace.end..end].contains(&b'{') {
                    let message = "this comment holds another `{`, so it may have been left open";
                    self.tokens.report(Rule::NestedComment, brace, &message);
                } else if layout::may_hide_games(&text[brace.end..end]) {
                    self.tokens.report(Rule::NestedComment, brace, &HIDES_GAMES);
                }
            }
            CommentEnd::Open(end) => {
                self.take_movetext(end);
                let holds_result = layout::ends_in_result(text[..end].trim_ascii_end());
                if self.is_at_cut() && !holds_result {
                    self.cut_off(brace, "this comment, which has no `}`");
                } else {
                    self.broke_off = true;
                    let message = "this comment is never closed; add a `}`";
                    self.tokens.report(Rule::UnclosedComment, brace, &message);
                }
                self.end_game();
            }
        }
    }

    /// Takes the comments after the result, as in `1-0 {Black resigned}`, up to a blank line.
    pub(super) fn read_closing_comments(&mut self) {
        loop {
            let mut ahead = self.scanner();
            let lines = ahead.skip_spaces();
            let text = self.source.text;
            let leads_on = lines > 0 && layout::starts_moves(text, ahead.at, self.source.letters);
            if lines > 1 || leads_on || !(ahead.peek() == Some('{') || ahead.peek() == Some(';')) {
                return;
            }
            self.at = ahead.at;
            self.read_token();
        }
    }

    fn read_stray(&mut self, stray: char) {
        let mut scanner = self.scanner();
        scanner.eat_while(|c| c == stray);
        // The last of several dollar signs starts a glyph.
        scanner.at -= usize::from(stray == '$');
        let span = self.take(scanner.at);
        let message = format_args!("{} means nothing here; remove it", self.quoted(span));
        self.tokens.report(Rule::StrayCharacter, span, &message);
    }

    fn read_word(&mut self) -> Token {
        self.start_moves();
        let mut s = self.scanner();
        if self.is_at_fragment() {
            self.read_unreadable();
        } else if s.eat_while(words::is_dot) > 0 {
            self.take(s.at);
        } else if let Some(score) = score::read(&mut s).or_else(|| score::in_parentheses(&mut s)) {
            self.read_score(score, s.at);
        } else if self.double_forfeit(&mut s) {
            self.result(Score::Odd, s.at);
        } else if let Some(number) = self.move_number(&mut s) {
            self.read_number(number, s.at);
        } else if let Some(written) = moves::written_move(&mut s, self.letters) {
            return self.read_move(written, s.at);
        } else if words::aside(&mut s).is_some() {
            let span = self.take(s.at);
            let message = format_args!("PGN has no place for {}", self.quoted(span));
            self.tokens.report(Rule::Spelling, span, &message);
            if span.of(self.source.text) == words::DRAW_OFFER.as_bytes() {
                self.tokens.comment(span);
            }
        } else if let Some(glyph) = words::glyph(&mut s) {
            let span = self.take(s.at);
            if !matches!(self.source.text[span.start], b'$' | b'!' | b'?') {
                self.respell(span, &format_args!("${glyph}"));
            }
            self.tokens.glyph(glyph);
        } else if self.may_give_up && words::is_at_move(s) {
            self.give_up();
        } else {
            self.read_unreadable();
        }
        Token::Other
    }

    /// Digits without a dot may be a move, sound or damaged. They are its number only if they are
    /// the next one, or stand between two moves.
    fn move_number(&self, scanner: &mut Scanner<'_>) -> Option<u32> {
        scanner.peek().filter(char::is_ascii_digit)?;
        let is_move = words::is_at_move(*scanner);
        scanner.attempt(|s| {
            let has_dot = s.sees(words::dotted_number);
            let (number, (last, last_end)) = (words::number(s)?, self.last_number);
            if !has_dot || self.open.is_empty() {
                words::bracket_after_number(s);
            }
            let mut ahead = *s;
            ahead.skip_spaces();
            let leads_on = || ahead.peek().is_some_and(words::is_dot) || words::is_at_move(ahead);
            let follows_number = last_end == self.last_end && last_end > 0;
            let is_number = has_dot
                || !follows_number && (number == last.saturating_add(1) || !is_move && leads_on());
            is_number.then_some(number)
        })
    }

    fn read_number(&mut self, number: u32, end: usize) {
        let span = Span::new(self.at, end);
        let written = span.of(self.source.text);
        self.number(MoveNumber { number, is_blacks: written.ends_with(b"...") }, end);
        if written.ends_with(b")") && self.phase != Phase::Done {
            self.respell(span, &format_args!("{number}."));
        }
    }

    fn give_up(&mut self) {
        (self.has_given_up, self.broke_off, self.phase) = (true, true, Phase::Done);
    }

    /// Whether the word here could pass for a glyph or a move number, but is the start of a move or
    /// a result: a piece letter where a move is due, or a letter or number that the file ends in.
    fn is_at_fragment(&self) -> bool {
        let text = self.source.text;
        let mut word = self.scanner();
        let is_letter = word.eat_any("ND");
        let is_word = is_letter || word.eat_while(|c| c.is_ascii_digit()) > 0;
        let follows_number = || matches!(text[..self.last_end], [.., b'0'..=b'9' | b'.', b'.']);
        is_word && self.ends_at(word) || is_letter && word.is_at_boundary() && follows_number()
    }

    /// `0-0` is a result only where the Result tag says so, and the game ends.
    fn double_forfeit(&self, scanner: &mut Scanner<'_>) -> bool {
        let forfeit = scanner.attempt(|s| {
            (s.eat("0-0") && self.tags.get("Result")?.raw() == b"0-0").then_some(())?;
            let mut ahead = *s;
            ahead.skip_spaces();
            (ahead.is_at_end() || tag_pair::opens(ahead)).then_some(())
        });
        forfeit.is_some()
    }

    fn read_score(&mut self, score: Score, end: usize) {
        let span = Span::new(self.at, end);
        let written = span.of(self.source.text);
        let file_ends =
            end == self.source.text.len() && *self.source.followed_by != FollowedBy::MoreGames;
        match score {
            _ if written == b"1/2" && file_ends => return self.read_unreadable(),
            Score::Standard(result) if written != result.as_str().as_bytes() => {
                self.respell(span, &result);
            }
            _ => {}
        }
        self.result(score, end);
    }

    fn read_move(&mut self, written: WrittenMove, end: usize) -> Token {
        let text = self.source.text;
        // P is a pawn in English, but a knight in Dutch.
        let is_dutch = matches!(text[self.at..end], [b'P', second, ..] if second != b'@');
        if is_dutch && self.may_give_up && self.source.letters.is_none() {
            self.give_up();
            return Token::Other;
        }
        let span = self.take(end);
        let is_standard = written.san().is_some_and(|san| is_standard(san, span.of(text)));
        if let Some(san) = written.san().filter(|_| written.is_lower_case) {
            let message = format_args!("{} is read as `{san}`", self.quoted(span));
            self.tokens.report(Rule::LowerCasePiece, span, &message);
        } else if !is_standard {
            let message = format_args!("{} is not standard algebraic notation", self.quoted(span));
            self.tokens.report(Rule::Spelling, span, &message);
        }
        self.moves += 1;
        match written.san() {
            Some(san) => self.tokens.san(san, span),
            None => self.tokens.vague_move(written, span),
        }

        let mut after = self.scanner();
        if after.is_at_boundary() {
            let is_plain =
                matches!(written.notation, Notation::San(San::Normal { .. } | San::Castle(_)));
            return if is_standard && is_plain && self.is_english {
                Token::Standard
            } else {
                Token::Other
            };
        } else if score::read(&mut after).is_some() {
            let message = "the result touches the last move; put a space between them";
            self.tokens.report(Rule::GluedResult, Span::new(end, after.at), &message);
        } else if after.peek().is_some_and(char::is_alphanumeric) && !after.sees(words::glyph) {
            self.tokens.report(Rule::Spelling, Span::new(end, end), &"a space is missing here");
        }
        Token::Other
    }

    fn respell(&mut self, span: Span, standard: &dyn Display) {
        let message = format_args!("the standard writes {} as `{standard}`", self.quoted(span));
        self.tokens.report(Rule::Spelling, span, &message);
    }

    fn read_unreadable(&mut self) {
        let mut scanner = self.scanner();
        scanner.next_raw();
        scanner.skip_word();
        let span = self.take(scanner.at);
        if self.is_at_cut() {
            let word = self.quoted(span).to_string();
            self.cut_off(span, &word);
        } else {
            self.tokens.report(
                Rule::UnreadableMove,
                span,
                &UnreadableMove(span.of(self.source.text)),
            );
        }
    }
}

fn is_standard(san: SanPlus, written: &[u8]) -> bool {
    if let San::Put { .. } | San::Null = san.san {
        // Both spellings of a pawn drop are in use, and no standard chooses between them.
        return san.to_string().as_bytes() == written.strip_prefix(b"P").unwrap_or(written);
    }
    let padded: [u8; 8] = std::array::from_fn(|at| written.get(at).copied().unwrap_or(0));
    Lookahead::new(&padded, 0).is_some_and(|mut ahead| {
        let suffix = san.suffix.map(|suffix| suffix.char());
        ahead.eat_san(san.san).and_then(|()| ahead.eat_some(suffix)).is_some()
            && ahead.at == written.len()
    })
}
