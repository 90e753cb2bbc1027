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

    /// The first line that says anything of the comment above a token, or else the one beside it.
    pub fn comment_on(&self, token: &Token) -> Option<String> {
        let (before, from) = self.lines.split_at(token.line as usize - 1);
        let above: Vec<_> =
            before.iter().rev().map_while(|line| line.trim().strip_prefix(';')).collect();
        let code = &self.tokens[..self.tokens.partition_point(|next| next.line <= token.line)];
        let beside = code.last().map(|last| &from[0][last.span.end..]);
        let is_border = |letter: char| letter.is_whitespace() || ";*-=#/_~".contains(letter);
        let mut lines = above.into_iter().rev().chain(beside).map(|it| it.trim_matches(is_border));
        lines.find(|line| !line.is_empty()).map(|line| line.chars().take(80).collect())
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
        advise(self.error(token, format_args!("expected {what}, found {found}")), token)
    }

    /// As [`unknown`](Self::unknown), for a variable, which may be declared too late.
    pub fn undeclared(&self, token: &Token, known: Vec<&str>) -> Error {
        let declares = |words: &&[Token]| {
            words[0].starts_line
                && words[0].is_any(&["local", "networked", "networked_high"])
                && words[2].text == token.text
        };
        let error = self.unknown(token, "name", known);
        match self.tokens[self.position..].windows(3).find(declares) {
            Some(later) => error.help(format_args!(
                "it is declared on line {}; a declaration must come before its first use",
                later[0].line
            )),
            None => error,
        }
    }

    pub fn unknown(
        &self,
        token: &Token,
        what: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Error {
        let error = self.error(token, format_args!("unknown {what} `{}`", token.text));
        advise(error, token).suggest(&token.text, known)
    }
}

/// Adds help for a habit from another language, or from a word processor.
fn advise(error: Error, token: &Token) -> Error {
    let starts = |signs: &[&str]| {
        token.kind == Kind::Bad && signs.iter().any(|sign| token.text.starts_with(sign))
    };
    if starts(&["//", "/*", "#", "--"]) {
        error.help("a comment starts with `;`")
    } else if starts(&["“", "”", "„", "«", "‘", "'"]) {
        error.help("a string goes between straight double quotes: \"like this\"")
    } else if token.is_any(&["else", "elseif"]) {
        error.help("there is no `else`: give each case a `begin` block, with its own conditions")
    } else if token.starts_line && token.is_any(&["declare", "alias", "for", "on", "do"]) {
        error.help("ReachVariantTool's language is not read: use the `.bin` that it saves")
    } else {
        error
    }
}
