//! The grammar of patterns: ECMAScript's, with the leniency of its Annex B when the `u` flag is off.

use std::collections::BTreeMap;
use std::ops::Range;

use super::case;
use super::escape::Member;
use super::set::{CharSet, LINE_ENDS};
use super::tree::{Assertion, Flags, Node, Repeat, Tree, UNBOUNDED};
use crate::limits::{MAX_PATTERN_BYTES, MAX_PATTERN_DEPTH, MAX_PATTERN_RANGES};
use crate::sort::sort_by;
use crate::{Error, ErrorCode, Result};

/// What is wrong. The parser's offset says where.
pub(super) type Parsed<T> = Result<T, &'static str>;

pub(super) fn parse(source: &str, flags: Flags) -> Result<Tree> {
    if source.len() > MAX_PATTERN_BYTES {
        return Err(Error::too_large("the pattern", source.len(), MAX_PATTERN_BYTES));
    }
    let mut parser = Parser {
        source,
        at: 0,
        flags,
        pending_low: None,
        group_count: 0,
        names: BTreeMap::new(),
        passed_over: Vec::new(),
        known: None,
        has_references: false,
        ranges: 0,
    };
    let root = parser.pattern().map_err(|fault| {
        let position = source[..parser.at].encode_utf16().count();
        let message = format!("the pattern {} is invalid at position {position}: {fault}", quoted(source));
        Error::new(ErrorCode::InvalidPattern, message).with_number("position", position)
    })?;
    let mut names: Vec<_> = parser.names.into_iter().collect();
    sort_by(&mut names, |a, b| a.1.cmp(&b.1));
    Ok(Tree { root, flags, group_count: parser.group_count, names })
}

/// The start of a pattern, for a message.
pub(super) fn quoted(source: &str) -> String {
    let start = &source[..source.floor_char_boundary(80)];
    format!("/{start}{}/", if start.len() < source.len() { "…" } else { "" })
}

/// The groups of the whole pattern.
pub(super) struct Groups {
    pub count: usize,
    pub names: BTreeMap<String, Vec<usize>>,
}

pub(super) struct Parser<'a> {
    pub source: &'a str,
    pub at: usize,
    pub flags: Flags,
    /// Without `u`, the second surrogate of the character just read.
    pending_low: Option<u32>,
    group_count: usize,
    names: BTreeMap<String, Vec<usize>>,
    /// For each open disjunction, the groups of its earlier alternatives. Only their names may be given again.
    passed_over: Vec<Range<usize>>,
    /// What `\1` and `\k` mean depends on groups further right, so a pattern with them is read twice.
    pub known: Option<Groups>,
    pub has_references: bool,
    ranges: usize,
}

impl<'a> Parser<'a> {
    fn pattern(&mut self) -> Parsed<Node> {
        let root = self.disjunction(0)?;
        if self.at < self.source.len() {
            return Err("this ')' closes nothing");
        }
        if !self.has_references || self.known.is_some() {
            return Ok(root);
        }
        self.known = Some(Groups { count: self.group_count, names: std::mem::take(&mut self.names) });
        (self.at, self.group_count, self.ranges) = (0, 0, 0);
        self.pattern()
    }

    pub fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        if self.pending_low.is_some() {
            Some(char::REPLACEMENT_CHARACTER)
        } else {
            self.rest().chars().next()
        }
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.pending_low.is_none() && self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    pub fn next_unit(&mut self) -> Option<u32> {
        self.pending_low.take().or_else(|| {
            let c = self.peek()?;
            self.at += c.len_utf8();
            if self.flags.unicode || c.len_utf16() == 1 {
                return Some(c as u32);
            }
            let mut pair = [0; 2];
            c.encode_utf16(&mut pair);
            self.pending_low = Some(pair[1].into());
            Some(pair[0].into())
        })
    }

    /// Decimal digits. A number too large to matter reads as [`UNBOUNDED`].
    pub fn decimal(&mut self) -> Option<u32> {
        let digits = &self.rest()[..self.rest().bytes().take_while(u8::is_ascii_digit).count()];
        self.at += digits.len();
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(UNBOUNDED))
    }

    fn disjunction(&mut self, depth: usize) -> Parsed<Node> {
        if depth > MAX_PATTERN_DEPTH {
            return Err("groups nest deeper than the limit");
        }
        let first_group = self.group_count + 1;
        let mut alternatives = vec![self.alternative(depth)?];
        while self.eat("|") {
            self.passed_over.push(first_group..self.group_count + 1);
            alternatives.push(self.alternative(depth)?);
            self.passed_over.pop();
        }
        Ok(if alternatives.len() == 1 { alternatives.remove(0) } else { Node::Alternatives(alternatives) })
    }

    fn alternative(&mut self, depth: usize) -> Parsed<Node> {
        let mut terms = Vec::new();
        while !matches!(self.peek(), None | Some('|' | ')')) {
            match (self.term(depth)?, terms.last_mut()) {
                (Node::Literal(more), Some(Node::Literal(text))) => text.push_str(&more),
                (term, _) => terms.push(term),
            }
        }
        Ok(if terms.len() == 1 { terms.remove(0) } else { Node::Sequence(terms) })
    }

    fn term(&mut self, depth: usize) -> Parsed<Node> {
        if let Some(assertion) = self.assertion() {
            return Ok(Node::Assertion(assertion));
        }
        let first_group = self.group_count + 1;
        let body = match ["(?=", "(?!", "(?<=", "(?<!"].into_iter().find(|opener| self.eat(opener)) {
            Some(opener) => {
                let (behind, negated) = (opener.contains('<'), opener.contains('!'));
                let look = Node::Look { behind, negated, body: Box::new(self.group_body(depth)?) };
                if behind || self.flags.unicode {
                    return Ok(look);
                }
                look
            }
            None => self.atom(depth)?,
        };
        let Some((min, max)) = self.quantifier() else { return Ok(body) };
        if min > max {
            return Err("the numbers in {} are out of order");
        }
        let (greedy, groups) = (!self.eat("?"), first_group..self.group_count + 1);
        Ok(Node::Repeat(Box::new(Repeat { body, min, max, greedy, groups })))
    }

    fn assertion(&mut self) -> Option<Assertion> {
        let (start, end) = match self.flags.multiline {
            true => (Assertion::LineStart, Assertion::LineEnd),
            false => (Assertion::TextStart, Assertion::TextEnd),
        };
        let boundary = |negated| Assertion::WordBoundary { negated, ignore_case: self.flags.ignore_case };
        [("^", start), ("$", end), (r"\b", boundary(false)), (r"\B", boundary(true))]
            .into_iter()
            .find_map(|(text, assertion)| self.eat(text).then_some(assertion))
    }

    fn quantifier(&mut self) -> Option<(u32, u32)> {
        let start = self.at;
        let bounds = match self.peek()? {
            '*' => (0, UNBOUNDED),
            '+' => (1, UNBOUNDED),
            '?' => (0, 1),
            '{' => return self.braces().or_else(|| self.rewind(start)),
            _ => return None,
        };
        self.at += 1;
        Some(bounds)
    }

    /// Gives up on what was read from `start` on.
    pub fn rewind<T>(&mut self, start: usize) -> Option<T> {
        self.at = start;
        None
    }

    fn braces(&mut self) -> Option<(u32, u32)> {
        self.at += 1;
        let min = self.decimal()?;
        let max = if self.eat(",") { self.decimal().unwrap_or(UNBOUNDED) } else { min };
        self.eat("}").then_some((min, max))
    }

    fn atom(&mut self, depth: usize) -> Parsed<Node> {
        let start = self.at;
        if self.quantifier().is_some() {
            self.at = start;
            return Err("there is nothing to repeat");
        }
        if self.eat("(") {
            return self.group(depth);
        }
        if self.eat("[") {
            return self.class();
        }
        if self.eat(".") {
            let excluded = if self.flags.dot_all { &[] } else { LINE_ENDS };
            return Ok(Node::Set(CharSet::new(excluded).complement()));
        }
        if self.flags.unicode && matches!(self.peek(), Some('{' | '}' | ']')) {
            return Err("a lone bracket needs a backslash under the u flag");
        }
        if let Some(groups) = self.backreference()? {
            self.count_ranges(groups.len() - 1)?;
            // Of several groups with one name at most one took part, and the others match nothing.
            let refer = |group| Node::Backreference { group, ignore_case: self.flags.ignore_case };
            return Ok(Node::Sequence(groups.into_iter().map(refer).collect()));
        }
        let set = match self.member(false)? {
            Member::Unit(unit) => match char::from_u32(unit).filter(|_| !self.flags.ignore_case) {
                Some(c) => return Ok(Node::Literal(c.into())),
                None => CharSet::single(unit),
            },
            Member::Set(set) => set,
        };
        Ok(Node::Set(self.in_any_case(set)))
    }

    fn group(&mut self, depth: usize) -> Parsed<Node> {
        let is_named = self.eat("?<");
        if !is_named && self.eat("?") {
            let outer = self.flags;
            self.modifiers()?;
            let body = self.group_body(depth);
            self.flags = outer;
            return body;
        }
        self.group_count += 1;
        let number = self.group_count;
        if is_named {
            let name = self.group_name()?;
            let numbers = self.names.entry(name).or_default();
            if numbers.last().is_some_and(|last| !self.passed_over.iter().any(|groups| groups.contains(last)))
            {
                return Err("two groups that can both take part have this name");
            }
            numbers.push(number);
        }
        Ok(Node::Group(number, Box::new(self.group_body(depth)?)))
    }

    /// Applies what stands between `(?` and `:`, as in `(?i-s:…)`.
    fn modifiers(&mut self) -> Parsed<()> {
        let start = self.at;
        let mut is_on = true;
        while &self.source[start..self.at] == "-" || !self.eat(":") {
            let Flags { ignore_case, multiline, dot_all, .. } = &mut self.flags;
            match self.source[self.at..]
                .chars()
                .next()
                .filter(|&next| !self.source[start..self.at].contains(next))
            {
                Some('i') => *ignore_case = is_on,
                Some('m') => *multiline = is_on,
                Some('s') => *dot_all = is_on,
                Some('-') => is_on = false,
                _ => {
                    return Err(
                        "'(?' goes on with :, =, !, <=, <!, <name>, or flags and a colon as in (?i:…)",
                    );
                }
            }
            self.at += 1;
        }
        Ok(())
    }

    fn group_body(&mut self, depth: usize) -> Parsed<Node> {
        let body = self.disjunction(depth + 1)?;
        if self.eat(")") { Ok(body) } else { Err("a group lacks its ')'") }
    }

    fn class(&mut self) -> Parsed<Node> {
        let negated = self.eat("^");
        let mut ranges = Vec::new();
        while !self.eat("]") {
            let low = self.member(true)?;
            if self.rest().starts_with("-]") || !self.eat("-") {
                low.add_to(&mut ranges);
                continue;
            }
            match (low, self.member(true)?) {
                (Member::Unit(low), Member::Unit(high)) if low <= high => ranges.push((low, high)),
                (Member::Unit(_), Member::Unit(_)) => return Err("the range is out of order"),
                _ if self.flags.unicode => {
                    return Err("a class cannot be one end of a range under the u flag");
                }
                (low, high) => {
                    [low, Member::Unit('-' as u32), high]
                        .iter()
                        .for_each(|member| member.add_to(&mut ranges));
                }
            }
        }
        let set = self.in_any_case(CharSet::new(ranges));
        Ok(Node::Set(if negated { set.complement() } else { set }))
    }

    /// One character or one class escape.
    fn member(&mut self, in_class: bool) -> Parsed<Member> {
        if !self.eat("\\") {
            return self.next_unit().map(Member::Unit).ok_or("a class lacks its ']'");
        }
        let member = self.escape(in_class)?;
        if let Member::Set(set) = &member {
            self.count_ranges(set.ranges().len())?;
        }
        Ok(member)
    }

    /// Counts what an escape stands for.
    fn count_ranges(&mut self, more: usize) -> Parsed<()> {
        self.ranges += more;
        if self.ranges > MAX_PATTERN_RANGES {
            Err("its escapes stand for more than the limit")
        } else {
            Ok(())
        }
    }

    pub fn in_any_case(&self, set: CharSet) -> CharSet {
        if self.flags.ignore_case { case::close(&set, self.flags.unicode) } else { set }
    }
}
