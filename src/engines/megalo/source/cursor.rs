//! A place in one file's tokens, and errors that point at them.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use super::ELEMENTS;
use super::lexer::{self, Kind, Token};
use crate::{Error, Location, Result};

pub const STATEMENTS: [&str; 6] = ["condition", "action", "temporary", "begin", "interval", "end"];

pub struct Cursor {
    pub file: Arc<Path>,
    lines: Vec<String>,
    tokens: Vec<Token>,
    pub position: usize,
}

impl Cursor {
    pub fn new(file: &Path, text: &str) -> Self {
        let lines = text.lines().map(str::to_owned).collect();
        Self { file: file.into(), lines, tokens: lexer::tokens(text), position: 0 }
    }

    pub fn peek(&self) -> Option<&Token> {
        self.tokens.get(self.position)
    }

    pub fn peek_is(&self, keyword: &str) -> bool {
        self.peek().is_some_and(|token| token.is(keyword))
    }

    pub fn peek_kind(&self) -> Option<Kind> {
        self.peek().map(|token| token.kind)
    }

    pub fn advance(&mut self) -> Option<Token> {
        let token = self.peek().cloned()?;
        self.position += 1;
        Some(token)
    }

    /// Takes the next token if it is this keyword.
    pub fn eat(&mut self, keyword: &str) -> Option<Token> {
        self.peek_is(keyword).then(|| self.advance()).flatten()
    }

    /// The last token taken, stretched back to `first` if they share a line.
    pub fn taken_since(&self, first: &Token) -> Token {
        let last = &self.tokens[self.position.saturating_sub(1)];
        let end = if last.line == first.line { last.span.end } else { first.span.end };
        Token { span: first.span.start..end.max(first.span.end), ..first.clone() }
    }

    /// Takes an operand. A line that starts another statement is left for that statement.
    pub fn operand(&mut self, what: impl Display) -> Result<Token> {
        match self.peek() {
            Some(token) if token.kind == Kind::Bad && token.text.starts_with('"') => {
                Err(self.error(token, "this string has no closing quote"))
            }
            Some(token)
                if !(token.starts_line
                    && token.is_any(&["condition", "action", "temporary", "end"])) =>
            {
                let token = token.clone();
                self.position += 1;
                Ok(token)
            }
            _ => {
                let last = &self.tokens[self.position - 1];
                Err(self.error(last, format_args!("expected {what} after `{}`", last.text)))
            }
        }
    }

    pub fn of_kind(&mut self, kind: Kind, what: &str) -> Result<Token> {
        let token = self.operand(what)?;
        if token.kind == kind { Ok(token) } else { Err(self.unexpected(&token, what)) }
    }

    pub fn name(&mut self) -> Result<Token> {
        self.of_kind(Kind::Word, "a name")
    }

    /// Takes one of some keywords, and gives its position among them.
    pub fn choice(&mut self, what: &str, keywords: &[&str]) -> Result<usize> {
        let token = self.operand(what)?;
        keywords.iter().position(|keyword| token.is(keyword)).ok_or_else(|| {
            let error = self.unexpected(&token, what);
            error
                .help(format_args!("use one of {}", keywords.join(", ")))
                .suggest(&token.text, keywords)
        })
    }

    pub fn skip_until(&mut self, stop: impl Fn(&Token) -> bool) {
        while self.peek().is_some_and(|token| !stop(token)) {
            self.position += 1;
        }
    }

    /// Whether the file ends here, or a line starts that can only be a new element.
    pub fn at_element(&self) -> bool {
        self.peek().is_none_or(|token| token.starts_line && token.is_any(&ELEMENTS))
    }

    /// The comment on the line above a token, if it says anything.
    pub fn comment_above(&self, token: &Token) -> Option<String> {
        let above = self.lines[..token.line as usize - 1].iter().rev();
        let first = above.map_while(|line| line.trim().strip_prefix(';')).last()?;
        let comment =
            first.trim_matches(|letter: char| letter.is_whitespace() || ";*-=".contains(letter));
        (!comment.is_empty()).then(|| comment.chars().take(80).collect())
    }

    /// A string as it was typed, since the backslashes of a path are not escapes.
    pub fn raw(&self, token: &Token) -> String {
        self.lines[token.line as usize - 1][token.span.start + 1..token.span.end - 1]
            .replace("\\\\", "\\")
    }

    pub fn location(&self, token: &Token) -> Location {
        Location::line(self.file.clone(), token.line)
    }

    pub fn error(&self, token: &Token, message: impl Display) -> Error {
        let line = &self.lines[token.line as usize - 1];
        Error::new(message).at(self.location(token)).excerpt(line, token.span.clone())
    }

    pub fn unexpected(&self, token: &Token, what: impl Display) -> Error {
        let found =
            if token.kind == Kind::Text { "a string".into() } else { format!("`{}`", token.text) };
        self.error(token, format_args!("expected {what}, found {found}"))
    }

    pub fn unknown(
        &self,
        token: &Token,
        what: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Error {
        self.error(token, format_args!("unknown {what} `{}`", token.text))
            .suggest(&token.text, known)
    }
}
