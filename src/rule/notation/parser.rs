//! Reading the statements of a game.

use super::cases::{self, Cases, Condition, Term};
use super::tokens::{Token, fault, standard_text, tokens};
use super::{MOST_PILES, Statement};
use crate::error::Error;
use crate::rule::linear::{Form, Overflow, System};

const MOST_AMOUNTS: usize = 16;
const DEEPEST_NESTING: usize = 32;

const EQUAL: [bool; 3] = [false, true, false];
const COMPARISONS: [(&str, [bool; 3]); 6] = [
    ("<", [true, false, false]),
    ("<=", [true, true, false]),
    ("==", EQUAL),
    ("!=", [true, false, true]),
    (">=", [false, true, true]),
    (">", [false, false, true]),
];

const NOT_LINEAR: &str = "only a constant can multiply or divide, and there are no powers; \
     write such a game as a closure, tabulate it and call `guess_rule`";
const NO_FUNCTION: &str = "the only functions are `min` and `max`; `n / 2` rounds down, \
     `(n + 1) / 2` rounds up, and `max(a - b, b - a)` is a distance";
const NO_FRACTION: &str = "there are no fractions; multiply first, as in `2n / 3`";
pub(super) const TOO_INTRICATE: &str = "this is too intricate; use factors of at most 2^31, \
     and fewer of `or`, `in`, `!=`, `min` and `max`, which may make 1000 cases in all";

pub(super) struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, usize)>,
    at: usize,
    nesting: usize,
    pub(super) piles: Vec<&'a str>,
    /// Those of the present statement, with their offsets. A quotient has no name.
    amounts: Vec<(&'a str, usize)>,
    pub(super) cases: Cases,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str) -> Result<Self, Error> {
        let (piles, amounts, cases) = Default::default();
        Ok(Self { text, tokens: tokens(text)?, at: 0, nesting: 0, piles, amounts, cases })
    }

    pub(super) fn standard_text(&self) -> String {
        standard_text(&self.tokens)
    }

    pub(super) fn is_done(&self) -> bool {
        self.at == self.tokens.len()
    }

    /// `piles a, b if condition`
    pub(super) fn piles_statement(&mut self) -> Result<Statement<'a>, Error> {
        let offset = self.offset();
        self.expect("piles", "begin by naming the piles, as in `piles a, b`")?;
        while self.piles.is_empty() || self.take(",") {
            match self.peek() {
                Token::Name(name) if self.piles.contains(&name) => {
                    return Err(self.fault("give each pile a name of its own"));
                }
                Token::Name(_) if self.piles.len() == MOST_PILES => {
                    return Err(self.fault(&format!("a game has at most {MOST_PILES} piles")));
                }
                Token::Name(name) => self.piles.push(name),
                _ => return Err(self.fault("expected a name for a pile, such as `n`")),
            }
            self.at += 1;
        }
        self.finish(offset, Vec::new())
    }

    /// `move to term, term if condition`
    pub(super) fn move_statement(&mut self) -> Result<Statement<'a>, Error> {
        let offset = self.offset();
        let example = format!("`move to {} - 1`", self.piles.join(", "));
        self.expect("move", &format!("expected a move, such as {example}"))?;
        self.expect("to", &format!("expected `to`, as in {example}"))?;
        let targets = self.list()?;
        if targets.len() != self.piles.len() {
            let (found, wanted) = (targets.len(), self.piles.len());
            let why =
                format!("give one size for each pile, {wanted} and not {found}, as in {example}");
            return Err(fault(self.text, offset, &why));
        }
        let mut conditions = Vec::new();
        for (pile, target) in targets.iter().enumerate() {
            let new_pile = cases::plain(Form::variable(self.piles.len() + pile));
            conditions.push(self.compare(&new_pile, EQUAL, target)?);
        }
        self.finish(offset, conditions)
    }

    fn finish(&mut self, offset: usize, mut all: Vec<Condition>) -> Result<Statement<'a>, Error> {
        if self.take("if") {
            all.push(self.any_of()?);
            self.expect(";", "expected `and`, `or`, or the end of the line")?;
        } else {
            self.expect(";", "expected `,`, `if`, or the end of the line")?;
        }
        let cases: Result<Vec<System>, Overflow> = self.cases.of(&Condition::All(all), true);
        let cases = cases.map_err(|_| fault(self.text, offset, TOO_INTRICATE))?;
        Ok(Statement { text: self.text, offset, cases, amounts: std::mem::take(&mut self.amounts) })
    }

    fn any_of(&mut self) -> Result<Condition, Error> {
        let mut any = Vec::new();
        while any.is_empty() || self.take("or") {
            let mut all = Vec::new();
            while all.is_empty() || self.take("and") {
                all.push(self.nested(Self::condition)?);
            }
            any.push(Condition::All(all));
        }
        Ok(Condition::Any(any))
    }

    fn condition(&mut self) -> Result<Condition, Error> {
        if self.take("not") {
            return Ok(Condition::Not(Box::new(self.nested(Self::condition)?)));
        }
        if self.opens_condition() {
            self.at += 1;
            let inner = self.any_of()?;
            return self.expect(")", "expected `and`, `or` or `)`").map(|()| inner);
        }
        let mut left = self.sum()?;
        if self.take("not") {
            return Ok(Condition::Not(Box::new(self.membership(&left)?)));
        }
        if self.peek() == Token::Fixed("in") {
            return self.membership(&left);
        }
        let mut chain = Vec::new();
        while let Some((_, signs)) = COMPARISONS.into_iter().find(|(sign, _)| self.take(sign)) {
            let right = self.sum()?;
            chain.push(self.compare(&left, signs, &right)?);
            left = right;
        }
        if chain.is_empty() {
            return Err(self.fault("expected a comparison: <, <=, ==, !=, >=, > or `in {1, 2}`"));
        }
        Ok(Condition::All(chain))
    }

    /// Whether a bracket opens here that holds a comparison, and so cannot be part of a term.
    fn opens_condition(&self) -> bool {
        let mut depth = 0;
        for &(token, _) in &self.tokens[self.at..] {
            match token {
                Token::Fixed("(") => depth += 1,
                _ if depth == 0 => break,
                Token::Fixed(";") => break,
                Token::Fixed(")") => depth -= 1,
                Token::Fixed("in" | "<" | "<=" | "==" | "!=" | ">=" | ">") => return true,
                _ => {}
            }
        }
        false
    }

    fn membership(&mut self, left: &Term) -> Result<Condition, Error> {
        self.expect("in", "expected `in`, as in `k not in {2, 6}`")?;
        self.expect("{", "expected a set, such as `{2, 6}`")?;
        let members = self.list()?;
        self.expect("}", "expected `,` or `}`")?;
        let equalities = members.iter().map(|member| self.compare(left, EQUAL, member));
        Ok(Condition::Any(equalities.collect::<Result<_, _>>()?))
    }

    fn compare(&mut self, left: &Term, signs: [bool; 3], right: &Term) -> Result<Condition, Error> {
        let difference = self.cases.sum(left, -1, right);
        Ok(Condition::Sign(self.fitting(difference)?, signs))
    }

    fn list(&mut self) -> Result<Vec<Term>, Error> {
        let mut terms = Vec::new();
        while terms.is_empty() || self.take(",") {
            terms.push(self.sum()?);
        }
        Ok(terms)
    }

    fn sum(&mut self) -> Result<Term, Error> {
        let mut sum = self.product()?;
        while let Some((_, sign)) = [("+", 1), ("-", -1)].into_iter().find(|it| self.take(it.0)) {
            let next = self.product()?;
            let longer = self.cases.sum(&sum, sign, &next);
            sum = self.fitting(longer)?;
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Term, Error> {
        let mut product = self.nested(Self::factor)?;
        loop {
            let (operator, offset) = (self.peek(), self.offset());
            let before = self.tokens[self.at - 1].0;
            let follows_number = matches!(before, Token::Number(_));
            let follows_word = matches!(before, Token::Name(name) if name.chars().count() > 2);
            match operator {
                Token::Fixed("*" | "/" | "%") => self.at += 1,
                Token::Fixed("^") => return Err(self.fault(NOT_LINEAR)),
                Token::Name(_) | Token::Fixed("(" | "min" | "max") if follows_number => {}
                Token::Fixed("(") if follows_word => return Err(self.fault(NO_FUNCTION)),
                Token::Fixed("(") => return Err(self.fault(NOT_LINEAR)),
                Token::Name(name) if self.is_known(name) => return Err(self.fault(NOT_LINEAR)),
                _ => return Ok(product),
            }
            let next = self.nested(Self::factor)?;
            let divides = matches!(operator, Token::Fixed("/" | "%"));
            let is_factor = matches!(self.peek(), Token::Name(_) | Token::Fixed("*" | "("));
            let result = match (cases::constant(&product), cases::constant(&next)) {
                (_, Some(..=0)) if divides => {
                    return Err(fault(self.text, offset, "divide by a number from 1"));
                }
                (Some(dividend), Some(divisor))
                    if operator == Token::Fixed("/") && dividend % divisor != 0 && is_factor =>
                {
                    return Err(fault(self.text, offset, NO_FRACTION));
                }
                (_, Some(divisor)) if divides => {
                    let quotient = self.new_amount("", offset)?;
                    cases::divided(&product, divisor, quotient, operator == Token::Fixed("%"))
                }
                (_, Some(factor)) => cases::scaled(&product, factor),
                (Some(factor), None) if !divides => cases::scaled(&next, factor),
                (_, None) => return Err(fault(self.text, offset, NOT_LINEAR)),
            };
            product = result.map_err(|_| fault(self.text, offset, TOO_INTRICATE))?;
        }
    }

    fn factor(&mut self) -> Result<Term, Error> {
        let (token, offset) = (self.peek(), self.offset());
        self.at += 1;
        match token {
            Token::Number(number) => Ok(cases::plain(Form::constant(number))),
            Token::Name(name) => Ok(cases::plain(Form::variable(self.variable(name, offset)?))),
            Token::Fixed("-") => {
                let inner = self.nested(Self::factor)?;
                self.fitting(cases::scaled(&inner, -1))
            }
            Token::Fixed("(") => {
                let inner = self.sum()?;
                self.expect(")", "expected `)`; a list of piles takes no brackets").map(|()| inner)
            }
            Token::Fixed("max") => self.extreme(1),
            Token::Fixed("min") => self.extreme(-1),
            _ => Err(fault(self.text, offset, "expected a number, a name, `min`, `max` or `(`")),
        }
    }

    /// The largest of a list in brackets, or with a `sign` of -1 the least.
    fn extreme(&mut self, sign: i64) -> Result<Term, Error> {
        self.expect("(", "expected `(`, as in `min(a, b)`")?;
        let terms = self.list()?;
        let mut largest = self.fitting(cases::scaled(&terms[0], sign))?;
        for term in &terms[1..] {
            let larger = cases::scaled(term, sign).and_then(|it| self.cases.larger(&largest, &it));
            largest = self.fitting(larger)?;
        }
        self.expect(")", "expected `,` or `)`")?;
        self.fitting(cases::scaled(&largest, sign))
    }

    fn names(&self) -> impl Iterator<Item = &'a str> {
        let new_piles = self.piles.iter().map(|_| "");
        self.piles.iter().copied().chain(new_piles).chain(self.amounts.iter().map(|it| it.0))
    }

    fn is_known(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }

    fn variable(&mut self, name: &'a str, offset: usize) -> Result<usize, Error> {
        if let Some(variable) = self.names().position(|known| known == name) {
            return Ok(variable);
        }
        if let Some(twin) = self.names().find(|known| known.eq_ignore_ascii_case(name)) {
            let why = format!(
                "write `{twin}` as before, or choose a name that differs by more than case"
            );
            return Err(fault(self.text, offset, &why));
        }
        self.new_amount(name, offset)
    }

    fn new_amount(&mut self, name: &'a str, offset: usize) -> Result<usize, Error> {
        if self.amounts.len() == MOST_AMOUNTS {
            let why = format!("a statement has at most {MOST_AMOUNTS} amounts and divisions");
            return Err(fault(self.text, offset, &why));
        }
        self.amounts.push((name, offset));
        Ok(2 * self.piles.len() + self.amounts.len() - 1)
    }

    /// Every recursion passes through here, so that no text overflows the stack.
    fn nested<T>(&mut self, read: fn(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.nesting == DEEPEST_NESTING {
            return Err(self.fault(&format!("nest at most {DEEPEST_NESTING} brackets and signs")));
        }
        self.nesting += 1;
        let inner = read(self);
        self.nesting -= 1;
        inner
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.at].0
    }

    fn offset(&self) -> usize {
        self.tokens[self.at].1
    }

    fn take(&mut self, fixed: &'static str) -> bool {
        let is_next = self.peek() == Token::Fixed(fixed);
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, fixed: &'static str, otherwise: &str) -> Result<(), Error> {
        if self.take(fixed) { Ok(()) } else { Err(self.fault(otherwise)) }
    }

    fn fitting(&self, term: Result<Term, Overflow>) -> Result<Term, Error> {
        term.map_err(|_| self.fault(TOO_INTRICATE))
    }

    fn fault(&self, why: &str) -> Error {
        fault(self.text, self.offset(), why)
    }
}
