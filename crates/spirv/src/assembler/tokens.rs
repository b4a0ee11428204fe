//! The words of assembly text.

use std::ops::Range;

/// A run of text up to a space or a comment. Quotes and backslashes protect both.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_opcode(&self) -> bool {
        matches!(self.text.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
    }
}

/// The tokens of a text, with the next two at hand.
pub(super) struct Tokens<'a> {
    text: &'a str,
    position: usize,
    ahead: [Option<Token<'a>>; 2],
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self { text, position: 0, ahead: [None; 2] };
        tokens.ahead = [tokens.read(), tokens.read()];
        tokens
    }

    pub fn peek(&self) -> Option<Token<'a>> {
        self.ahead[0]
    }

    /// Whether the text ends, or goes on with an opcode or with `%id =`.
    pub fn is_at_instruction(&self) -> bool {
        match self.ahead {
            [Some(first), second] => {
                first.is_opcode() || (first.text.starts_with('%') && second.is_some_and(|it| it.text == "="))
            }
            [None, _] => true,
        }
    }

    /// Skips spaces and comments, and says whether a line ended.
    fn skip_gap(&mut self) -> bool {
        let (mut starts_line, mut is_comment) = (self.position == 0, false);
        while let Some(&byte) = self.text.as_bytes().get(self.position) {
            match byte {
                b'\n' | b'\r' => (starts_line, is_comment) = (true, false),
                b';' => is_comment = true,
                b' ' | b'\t' => {}
                _ if is_comment => {}
                _ => break,
            }
            self.position += 1;
        }
        starts_line
    }

    fn read(&mut self) -> Option<Token<'a>> {
        let starts_line = self.skip_gap();
        let (start, mut is_quoted, mut is_escaped) = (self.position, false, false);
        while let Some(&byte) = self.text.as_bytes().get(self.position) {
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\\' => is_escaped = true,
                b'"' => is_quoted = !is_quoted,
                b' ' | b'\t' | b'\n' | b'\r' | b';' if !is_quoted => break,
                _ => {}
            }
            self.position += 1;
        }
        (self.position > start).then(|| Token { text: &self.text[start..self.position], start, starts_line })
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let [next, after] = self.ahead;
        self.ahead = [after, self.read()];
        next
    }
}

/// The contents of a string in quotes, where a backslash stands for the character after it.
pub(super) fn unquote(token: &str) -> Option<String> {
    let mut characters = token.strip_prefix('"')?.chars();
    let mut text = String::with_capacity(token.len());
    loop {
        match characters.next()? {
            '"' => return characters.next().is_none().then_some(text),
            '\\' => text.push(characters.next()?),
            other => text.push(other),
        }
    }
}
