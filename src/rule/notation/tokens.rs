//! Cutting a game's text into words, numbers and signs.

use std::fmt;

use crate::error::Error;

const KEYWORDS: [&str; 10] = ["piles", "move", "to", "if", "and", "or", "not", "in", "min", "max"];

/// Other ways to write a keyword or a sign. Each comes before any that it starts with.
const SPELLINGS: [(&str, &str); 27] = [
    ("pile", "piles"),
    ("mod", "%"),
    ("&&", "and"),
    ("∧", "and"),
    ("||", "or"),
    ("∨", "or"),
    ("<=", "<="),
    ("≤", "<="),
    ("⩽", "<="),
    (">=", ">="),
    ("≥", ">="),
    ("⩾", ">="),
    ("==", "=="),
    ("=", "=="),
    ("!=", "!="),
    ("≠", "!="),
    ("!", "not"),
    ("∈", "in"),
    ("−", "-"),
    ("–", "-"),
    ("**", "^"),
    ("²", "^"),
    ("³", "^"),
    ("×", "*"),
    ("·", "*"),
    ("\n", ";"),
    ("\r", ";"),
];
const SIGNS: [&str; 14] = ["<", ">", "+", "-", "*", "/", "%", "^", "(", ")", "{", "}", ",", ";"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Number(i64),
    Name(&'a str),
    /// A keyword or a sign, in its standard spelling. A line's end is `;`.
    Fixed(&'static str),
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(text) | Self::Fixed(text) => f.write_str(text),
        }
    }
}

/// The tokens with their offsets in bytes. Each statement ends in exactly one `;`.
pub(super) fn tokens(text: &str) -> Result<Vec<(Token<'_>, usize)>, Error> {
    let mut tokens: Vec<(Token<'_>, usize)> = Vec::new();
    let mut offset = 0;
    let is_open = |tokens: &[(Token<'_>, usize)]| {
        tokens.last().is_some_and(|&(token, _)| token != Token::Fixed(";"))
    };
    while offset < text.len() {
        let (token, len) = first_token(&text[offset..]).map_err(|why| fault(text, offset, &why))?;
        if let Some(token) = token.filter(|&it| it != Token::Fixed(";") || is_open(&tokens)) {
            tokens.push((token, offset));
        }
        offset += len;
    }
    if tokens.is_empty() || is_open(&tokens) {
        tokens.push((Token::Fixed(";"), text.len()));
    }
    Ok(tokens)
}

/// The token that `text` starts with, or `None` for a space or a comment, and its length.
fn first_token(text: &str) -> Result<(Option<Token<'_>>, usize), String> {
    let run =
        |goes_on: fn(char) -> bool| &text[..text.find(|it| !goes_on(it)).unwrap_or(text.len())];
    let known = SPELLINGS.into_iter().chain(SIGNS.into_iter().chain(KEYWORDS).map(|it| (it, it)));
    let mut known = known.map(|(written, standard)| (written, Some(Token::Fixed(standard))));
    let first = text.chars().next().unwrap_or_default();
    if first == '#' {
        Ok((None, run(|it| it != '\n' && it != '\r').len()))
    } else if first.is_ascii_digit() {
        let digits = run(|it| it.is_ascii_digit() || it == '_');
        let is_in_other_notation = match &text.as_bytes()[digits.len()..] {
            [b'e' | b'E', next, ..] => next.is_ascii_digit(),
            [b'x' | b'b' | b'o', next, ..] => digits == "0" && next.is_ascii_hexdigit(),
            _ => false,
        };
        if is_in_other_notation {
            return Err("write the number in plain digits, such as 1000 or 1_000".into());
        }
        let number = digits.replace('_', "").parse();
        let number = number.map_err(|_| format!("write a number of at most {}", i64::MAX))?;
        Ok((Some(Token::Number(number)), digits.len()))
    } else if first.is_alphabetic() {
        let word = run(|it| it.is_alphabetic() || it.is_ascii_digit() || it == '_');
        let keyword = known.find(|(written, _)| written.eq_ignore_ascii_case(word));
        Ok((keyword.map_or(Some(Token::Name(word)), |(_, token)| token), word.len()))
    } else if let Some((written, token)) = known.find(|(written, _)| text.starts_with(written)) {
        Ok((token, written.len()))
    } else if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}') {
        Ok((None, first.len_utf8()))
    } else {
        Err(format!(
            "{first:?} has no meaning here; use whole numbers, names, + - * / %, min, max, \
             comparisons, `in {{1, 2}}`, `and`, `or` and `not`"
        ))
    }
}

/// An error that points at `offset` in `text`.
pub(super) fn fault(text: &str, offset: usize, why: &str) -> Error {
    let (before, after) = text.split_at(offset);
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&it| it != '\n').count() + 1;
    let excerpt: String = after.chars().take_while(|it| !"\r\n;".contains(*it)).take(20).collect();
    let place = match excerpt.trim_end() {
        "" => "the end of the statement".into(),
        excerpt => format!("`{excerpt}`"),
    };
    Error::InvalidRules(format!("line {line}, column {column}, at {place}: {why}"))
}

/// The text with standard spelling and spacing, and without comments.
pub(super) fn standard_text(tokens: &[(Token<'_>, usize)]) -> String {
    let mut text = String::new();
    let mut before = Token::Fixed("(");
    for &(token, _) in &tokens[..tokens.len() - 1] {
        let is_joined = matches!(
            (before, token),
            (Token::Fixed("(" | "{" | "min" | "max"), _)
                | (_, Token::Fixed(")" | "}" | "," | ";"))
                | (Token::Number(_), Token::Name(_))
        );
        text += &format!("{}{token}", if is_joined { "" } else { " " });
        before = token;
    }
    text
}
