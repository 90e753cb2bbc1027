//! Splits source into tokens.

use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Integer,
    Decimal,
    /// A quoted string. The token's text is what it stands for.
    Text,
    /// An operator or a dot.
    Sign,
    /// A string with no closing quote, or characters that belong to no token.
    Bad,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub text: Rc<str>,
    pub line: u32,
    /// Its bytes in its line.
    pub span: Range<usize>,
    pub starts_line: bool,
}

impl Token {
    pub fn is(&self, keyword: &str) -> bool {
        self.kind != Kind::Text && self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn is_any(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.is(keyword))
    }
}

pub fn tokens(source: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (number, line) in (1..).zip(source.lines()) {
        let (mut rest, mut starts_line) = (line.trim_start(), true);
        while !rest.is_empty() && !rest.starts_with(';') {
            let (kind, text, length) = match rest.strip_prefix('"') {
                Some(inside) => string(inside),
                None => {
                    let (kind, length) = bare(rest);
                    (kind, rest[..length].into(), length)
                }
            };
            let start = line.len() - rest.len();
            tokens.push(Token {
                kind,
                text,
                line: number,
                span: start..start + length,
                starts_line,
            });
            (rest, starts_line) = (rest[length..].trim_start(), false);
        }
    }
    tokens
}

/// The kind and length of the token that starts some text.
fn bare(text: &str) -> (Kind, usize) {
    let run = |from: usize, belongs: fn(char) -> bool| {
        text[from..].find(|letter| !belongs(letter)).map_or(text.len(), |length| from + length)
    };
    let in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    match text.as_bytes() {
        [b'0'..=b'9', ..]
        | [b'-' | b'+' | b'.', b'0'..=b'9', ..]
        | [b'-', b'.', b'0'..=b'9', ..] => {
            let end = run(1, |letter| letter.is_alphanumeric() || letter == '_' || letter == '.');
            let digits = text[..end].trim_start_matches(['-', '+']);
            let kind = match digits
                .bytes()
                .filter(|byte| !byte.is_ascii_digit())
                .collect::<Vec<_>>()[..]
            {
                [] => Kind::Integer,
                [b'.'] => Kind::Decimal,
                // Some of the game's own names start with a digit, as `5_in_a_row` does.
                _ => Kind::Word,
            };
            (kind, end)
        }
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => (Kind::Sign, 3),
        [b'<', b'<', ..] | [b'>', b'>', ..] => (Kind::Sign, 2),
        [sign, b'=', ..] if b"=!<>+-*/%&|^~".contains(sign) => (Kind::Sign, 2),
        [b'=' | b'<' | b'>' | b'.', ..] => (Kind::Sign, 1),
        _ if text.starts_with(in_word) => {
            let end = run(0, in_word);
            (if text[..end].is_ascii() { Kind::Word } else { Kind::Bad }, end)
        }
        _ => (Kind::Bad, run(0, |letter| !letter.is_whitespace())),
    }
}

/// A string, from just after its opening quote. The length counts both quotes.
fn string(inside: &str) -> (Kind, Rc<str>, usize) {
    let (mut text, mut letters) = (String::new(), inside.char_indices());
    while let Some((at, letter)) = letters.next() {
        match letter {
            '"' => return (Kind::Text, text.into(), at + 2),
            '\\' => match letters.next().map(|(_, escaped)| escaped) {
                Some('n') => text.push('\n'),
                Some('r') => text.push('\r'),
                Some('t') => text.push('\t'),
                Some(escaped @ ('"' | '\\')) => text.push(escaped),
                other => text.extend(['\\'].into_iter().chain(other)),
            },
            _ => text.push(letter),
        }
    }
    (Kind::Bad, format!("\"{inside}").into(), inside.len() + 1)
}
