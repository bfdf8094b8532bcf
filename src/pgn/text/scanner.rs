//! A cursor over characters, which is copied to look ahead.

use crate::input::char_at;

#[derive(Clone, Copy, Debug)]
pub struct Scanner<'a> {
    text: &'a [u8],
    pub at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8], at: usize) -> Self {
        Self { text, at }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// The next character as it is written.
    #[inline]
    pub fn next_raw(&mut self) -> Option<char> {
        let (c, length) = char_at(self.text, self.at)?;
        self.at += length;
        Some(c)
    }

    /// The next character, with a word processor's dashes and crosses made plain.
    #[inline]
    pub fn peek(mut self) -> Option<char> {
        self.next_raw().map(|c| match c {
            '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
            '×' => 'x',
            other => other,
        })
    }

    /// Takes the next character if `read` makes something of it.
    #[inline]
    pub fn read<T>(&mut self, read: impl FnOnce(char) -> Option<T>) -> Option<T> {
        let value = read(self.peek()?)?;
        self.next_raw();
        Some(value)
    }

    pub fn eat_if(&mut self, wanted: impl FnOnce(char) -> bool) -> bool {
        self.read(|c| wanted(c).then_some(())).is_some()
    }

    pub fn eat_any(&mut self, choices: &str) -> bool {
        self.eat_if(|c| choices.contains(c))
    }

    /// Returns how many characters it took.
    pub fn eat_while(&mut self, wanted: impl Fn(char) -> bool) -> usize {
        std::iter::from_fn(|| self.eat_if(&wanted).then_some(())).count()
    }

    /// Takes all of `word` or nothing.
    pub fn eat(&mut self, word: &str) -> bool {
        let spelled = |s: &mut Self| word.chars().all(|wanted| s.eat_if(|c| c == wanted));
        self.attempt(|s| spelled(s).then_some(())).is_some()
    }

    /// Runs `read`, and goes back if it fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = read(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    /// Whether `read` would succeed here.
    pub fn sees<T>(mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> bool {
        read(&mut self).is_some()
    }

    /// Skips spaces and line ends, and returns how many lines ended.
    pub fn skip_spaces(&mut self) -> usize {
        let mut lines = 0;
        while let Some(c) = self.read(|c| is_space(c).then_some(c)) {
            lines += usize::from(c == '\n' || (c == '\r' && self.peek() != Some('\n')));
        }
        lines
    }

    /// Skips spaces within the line.
    pub fn skip_blanks(&mut self) {
        self.eat_while(|c| is_space(c) && !matches!(c, '\n' | '\r'));
    }

    pub fn is_at_line_end(&self) -> bool {
        matches!(self.peek(), None | Some('\n' | '\r'))
    }

    /// Whether a word cannot go on here.
    pub fn is_at_boundary(&self) -> bool {
        self.peek().is_none_or(is_boundary)
    }

    pub fn skip_word(&mut self) {
        self.eat_while(|c| !is_boundary(c));
    }
}

/// White space, and what is as good as that: byte order marks, the zero-width space, and the
/// Ctrl-Z that ends a DOS file.
#[inline]
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

fn is_boundary(c: char) -> bool {
    matches!(c, '{' | '}' | '(' | ')' | '[' | ']' | ';' | '$' | '*' | ',' | '!' | '?' | '\0')
        || is_space(c)
}
