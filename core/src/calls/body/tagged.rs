//! Arguments as raw text between markers. This is not XML: nothing in a value is escaped, so a marker
//! ends a value only if the call goes on properly after it.

use super::{Context, Flaw, Sighting};
use crate::Result;
use crate::calls::arguments::{Arguments, Parameter, Written};
use crate::calls::dialect::{Body, Row};
use crate::calls::forms::Forms;
use crate::calls::loose::lead;
use crate::calls::template::{Found, Likeness, Miss, Template};
use crate::calls::{Reason, StopReason};
use crate::limits::{MAX_DEPTH, too_deep};
use crate::recover::Guide;
use crate::recover::read::closing_marker_len;

/// One call's parameters while they are being read.
struct Tags<'r, 'a, 'c> {
    context: &'r Context<'a, 'c>,
    row: &'c Row,
    guide: Guide<'c>,
    at: usize,
    mended: Option<std::ops::Range<usize>>,
    /// A value was ended without its closing marker, or one holds such a marker. Both at once leave the
    /// call open to another reading.
    has_unclosed_value: bool,
    has_inner_closer: bool,
    is_too_deep: bool,
}

impl<'a, 'c> Context<'a, 'c> {
    pub(super) fn read_tagged(&self, index: usize, opener: &Found) -> Result<Sighting<'a, 'c>> {
        let row = self.row(index);
        let fused = self.fused_key(row, opener);
        let opener = &fused.map_or(opener.clone(), |key| Found {
            end: key,
            name: opener.name.start..key,
            ..opener.clone()
        });
        let guide = self.judge(self.tool(&self.text[opener.name.clone()])).guide();
        let mut tags = Tags {
            context: self,
            row,
            guide,
            at: opener.end,
            mended: None,
            has_unclosed_value: false,
            has_inner_closer: false,
            is_too_deep: false,
        };
        let parameters = tags.parameters();
        if tags.is_too_deep {
            return Err(too_deep());
        }
        let end = match &parameters {
            Ok(_) => tags.at,
            Err(flaw) if flaw.reason == Reason::CutOff => self.text.len(),
            Err(_) => self.end_of_broken(row, tags.at),
        };
        let mut sighting = self.single(index, opener, end, parameters.map(Arguments::Tagged));
        sighting.attempts[0].mended = tags.mended;
        Ok(sighting)
    }

    /// Where a key starts that has lost its opening marker and run into the name: `get_forecastcity`.
    pub(super) fn fused_key(&self, row: &Row, opener: &Found) -> Option<usize> {
        let name = &self.text[opener.name.clone()];
        let len = self
            .tools
            .name_at_start(name, false)
            .ok()
            .filter(|&len| len < name.len() && opener.end == opener.name.end)?;
        let key = opener.name.start + len;
        row.value_open
            .find_at(self.text, key, false, None)
            .is_ok_and(|found| found.name.end == opener.name.end)
            .then_some(key)
    }
}

/// Whether a text starts with what is left of a tag, such as `<paramter=days>` or `days>`.
fn starts_with_broken_tag(text: &str) -> bool {
    let inner = text.strip_prefix('<').unwrap_or(text);
    let name = inner
        .bytes()
        .take(128)
        .take_while(|byte| {
            byte.is_ascii_alphanumeric()
                || b"_-=:\"".contains(byte)
                || *byte == b' ' && inner.len() < text.len()
        })
        .count();
    name > 0 && inner.as_bytes().get(name) == Some(&b'>')
}

/// The length of a value that has no closing marker, less any tag at its end that was meant as one.
fn without_misspelled_closer(value: &str, key: &str) -> Result<usize, Flaw> {
    let Some((kept, tag)) = value
        .trim_ascii_end()
        .rsplit_once("</")
        .filter(|(_, tag)| tag.len() < 64 && !tag.contains(char::is_whitespace))
    else {
        return Ok(value.len());
    };
    match tag.trim_end_matches('>') {
        name if kept.contains(&format!("<{name}")) => Ok(value.len()),
        name if name == key || name.starts_with("para") || name.starts_with("arg") => Ok(kept.len()),
        _ => Err(Flaw::malformed("a value ends in a closing tag that is not its own")),
    }
}

impl Tags<'_, '_, '_> {
    fn find(&self, forms: &Forms, at: usize) -> Result<Found, Miss> {
        forms.find_at(self.context.text, at, self.context.is_pending, None)
    }

    fn can_nest(&self) -> bool {
        matches!(self.row.dialect.body, Body::Tagged { item_key: Some(_), .. })
    }

    fn parameters(&mut self) -> Result<Vec<Parameter>, Flaw> {
        let mut parameters = Vec::new();
        loop {
            let at = self.context.space_end(self.at);
            let opener = self.find(&self.row.value_open, at);
            let is_exact =
                opener.as_ref().is_ok_and(|opener| opener.likeness > Likeness::Loose && !self.can_nest());
            let miss = match (if is_exact { Err(Miss::No) } else { self.ends_call(at) }, opener) {
                (Ok(()), _) if self.has_unclosed_value && self.has_inner_closer => {
                    return Err(Flaw::malformed("the parameters' tags do not pair up"));
                }
                (Ok(()), _) => return Ok(parameters),
                (_, Ok(opener)) => {
                    let parameter = self.parameter(at, &opener, &parameters, 1)?;
                    parameters.push(parameter);
                    continue;
                }
                (Err(one), Err(other)) => one.max(other),
            };
            // Servers drop the token that stopped generation. That is safe to assume only if the provider
            // says so and no argument can be missing.
            let is_finished = self.context.options.stop == StopReason::Finished
                && !self.context.is_pending
                && at == self.context.text.len();
            return match miss {
                _ if is_finished
                    && !parameters.is_empty()
                    && self
                        .guide
                        .property_names()
                        .all(|name| parameters.iter().any(|given| given.key == name)) =>
                {
                    Ok(parameters)
                }
                Miss::Partial => Err(Flaw::cut_off()),
                Miss::No => Err(Flaw::malformed("expected a parameter or the call's closing tag")),
            };
        }
    }

    /// Whether the call is over at `at`: it is closed, the turn ends, or the next call opens.
    fn ends_call(&self, at: usize) -> Result<(), Miss> {
        let rest = &self.context.text[at..];
        let ends_turn = !rest.starts_with("</")
            && closing_marker_len(rest)
                .is_some_and(|len| rest[..len].contains("end") && rest[len..].trim().is_empty());
        let closer = if ends_turn { Ok(Found::default()) } else { self.context.closer_at(self.row, at) };
        closer.or_else(|miss| self.find(&self.row.open, at).map_err(|other| other.max(miss))).map(drop)
    }

    fn parameter(
        &mut self,
        at: usize,
        opener: &Found,
        earlier: &[Parameter],
        depth: usize,
    ) -> Result<Parameter, Flaw> {
        let text = self.context.text;
        let Body::Tagged { item_key, escapes_keys, .. } = &self.row.dialect.body else {
            unreachable!("the dialect is tagged")
        };
        let key = &text[opener.name.clone()];
        let key = if *escapes_keys { key.replace("&quot;", "\"").replace("&amp;", "&") } else { key.into() };
        if opener.likeness == Likeness::Loose {
            self.mended.get_or_insert(at..opener.end);
        }
        let first = self.context.space_end(opener.end);
        let written = if item_key.is_some() && self.find(&self.row.value_open, first).is_ok() {
            self.at = first;
            Written::Nested(self.nested(depth)?)
        } else {
            // A marker that has lost its second half leaves the line break that stood between the two.
            let is_halved = opener.likeness == Likeness::Loose
                && text[..opener.end].rfind('<').is_some_and(|tag| text[tag..].starts_with("</"));
            let is_framed = self.row.value_open.usual().is_some_and(Template::ends_line);
            let line_break = ["\r\n", "\n"]
                .into_iter()
                .find(|end| (is_framed || is_halved) && text[opener.end..].starts_with(end))
                .unwrap_or("");
            let start = opener.end + line_break.len();
            let (mut end, is_closed) = self.value_end(start, &key, earlier)?;
            if !is_closed {
                end = start + without_misspelled_closer(&text[start..end], &key)?;
            }
            let is_framed = !is_closed || self.row.value_close.usual().is_some_and(Template::starts_line);
            let kept = text[start..end]
                .strip_suffix(if line_break == "\r\n" { "\r\n" } else { "\n" })
                .filter(|_| is_framed);
            let span = start..kept.map_or(end, |kept| start + kept.len());
            match &text[opener.kind.clone()] {
                "" => Written::Untyped(span),
                "true" | "string" => Written::Text(span),
                _ => Written::Json(span),
            }
        };
        Ok(Parameter { key, key_span: opener.name.clone(), written })
    }

    fn nested(&mut self, depth: usize) -> Result<Vec<Parameter>, Flaw> {
        self.is_too_deep |= depth >= MAX_DEPTH;
        let mut inner = Vec::new();
        loop {
            let at = self.context.space_end(self.at);
            match (self.find(&self.row.value_close, at), self.find(&self.row.value_open, at)) {
                (Ok(closer), _) if self.ends_call(at).is_err() => {
                    self.at = closer.end;
                    return Ok(inner);
                }
                (_, Ok(opener)) if !self.is_too_deep => {
                    inner.push(self.parameter(at, &opener, &[], depth + 1)?)
                }
                (Err(Miss::Partial), _) | (_, Err(Miss::Partial)) => return Err(Flaw::cut_off()),
                _ => return Err(Flaw::malformed("expected an element or a closing tag")),
            }
        }
    }

    /// Where the value that starts at `start` ends, and whether a closing marker stands there.
    fn value_end(&mut self, start: usize, key: &str, earlier: &[Parameter]) -> Result<(usize, bool), Flaw> {
        let (context, row, can_nest) = (self.context, self.row, self.can_nest());
        let (text, first_byte) = (context.text, row.value_close.first_bytes().next().unwrap_or(b'<'));
        // Calls and values that the value quotes, and has not closed yet.
        let (mut inner_calls, mut inner_values, mut next) = (0_usize, 0_usize, start);
        let (mut unclosed_end, mut spare_closer) = (None, 0);
        while let Some(at) = memchr::memchr(first_byte, &text.as_bytes()[next..]).map(|offset| next + offset)
        {
            next = at + 1;
            let lead = lead(&text[at..]);
            let find = |forms: &Forms| {
                forms.may_match(lead).then(|| forms.find_at(text, at, false, None).ok()).flatten()
            };
            let starts_line = || text[..at].trim_end_matches([' ', '\t']).ends_with('\n');
            if let Some(closer) = find(&row.value_close)
                .filter(|closer| closer.name.is_empty() || text[closer.name.clone()] == *key)
            {
                next = closer.end;
                // A doubled marker is one.
                let after = context.space_end(closer.end);
                let twin = self.find(&row.value_close, after).ok().filter(|_| inner_values == 0 && !can_nest);
                let end = twin.as_ref().map_or(closer.end, |twin| twin.end);
                let goes_on = can_nest || self.goes_on(end);
                // An opening marker that the value only mentions has no closing one.
                let mut is_ours = || {
                    inner_values == 0
                        || inner_calls == 0
                            && at >= spare_closer
                            && self.spare_closer(closer.end).inspect(|&spare| spare_closer = spare).is_none()
                };
                if goes_on && is_ours() {
                    if closer.likeness == Likeness::Loose || twin.is_some() {
                        self.mended.get_or_insert(at..end);
                    }
                    self.at = end;
                    return Ok((at, true));
                }
                if inner_values == 0 && inner_calls == 0 && starts_with_broken_tag(&text[after..]) {
                    self.at = after;
                    return Err(Flaw::malformed("a parameter's opening tag is damaged"));
                }
                self.has_inner_closer = true;
                inner_values = inner_values.saturating_sub(1);
            } else if let Some(opener) = find(&row.value_open).filter(|_| !can_nest) {
                let name = &text[opener.name.clone()];
                let is_sibling =
                    name != key && self.guide.declares(name) && earlier.iter().all(|given| given.key != name);
                if is_sibling && inner_calls == 0 && (starts_line() || !text[..start].ends_with('\n')) {
                    return Ok(self.end_unclosed(at));
                }
                (inner_values, next) = (inner_values + 1, opener.end);
            } else if let Some(opener) = find(&row.open) {
                if unclosed_end.is_some() && inner_calls == 0 {
                    break;
                }
                (inner_calls, next) = (inner_calls + 1, opener.end);
            } else if let Some(closer) = find(&row.close) {
                let closes_inner_tag = || {
                    let tag = text[at..closer.end].strip_prefix("</").and_then(|tag| tag.split('>').next());
                    context.budget.spend(at - start)
                        && tag.is_some_and(|tag| text[start..at].contains(&format!("<{tag}")))
                };
                if inner_calls == 0
                    && unclosed_end.is_none()
                    && self.only_markup_follows(closer.end)
                    && !closes_inner_tag()
                {
                    unclosed_end = Some(at);
                }
                (inner_calls, next) = (inner_calls.saturating_sub(1), closer.end);
            }
        }
        // Its closing marker may be lost, but only if the call is closed in full.
        let has_opened_nothing = inner_values == 0 && !self.has_inner_closer && !context.is_pending;
        unclosed_end
            .filter(|_| has_opened_nothing)
            .map(|end| self.end_unclosed(end))
            .ok_or_else(Flaw::cut_off)
    }

    fn end_unclosed(&mut self, at: usize) -> (usize, bool) {
        (self.at, self.has_unclosed_value) = (at, true);
        self.mended.get_or_insert(at..at);
        (at, false)
    }

    /// Whether another parameter, the end of the call or the end of the text follows.
    fn goes_on(&self, at: usize) -> bool {
        let at = self.context.space_end(at);
        self.row.value_open.usual().is_some_and(|usual| usual.begins(&self.context.text[at..]))
            || self.ends_call(at) != Err(Miss::No)
            || !matches!(self.find(&self.row.value_open, at), Err(Miss::No))
    }

    /// The first marker from `from` on that closes a value which it has not seen opened.
    fn spare_closer(&self, from: usize) -> Option<usize> {
        let (text, mut open) = (self.context.text, 0_usize);
        let first_byte = self.row.value_close.first_bytes().next()?;
        let starts = memchr::memchr_iter(first_byte, &text.as_bytes()[from..]).map(|offset| from + offset);
        starts.take_while(|_| self.context.budget.spend(16)).find(|&at| {
            let is_at = |forms: &Forms| forms.find_at(text, at, false, None).is_ok();
            if is_at(&self.row.value_close) {
                return open.checked_sub(1).map(|less| open = less).is_none();
            }
            open += usize::from(!text[at..].starts_with("</") && is_at(&self.row.value_open));
            false
        })
    }

    /// Anything but a whole marker after a call's closing one shows that this was inside the value.
    fn only_markup_follows(&self, at: usize) -> bool {
        let (text, next) = (self.context.text, self.context.space_end(at));
        next == text.len()
            || self.ends_call(next).is_ok()
            || self.find(&self.row.section_open, next).is_ok()
            || closing_marker_len(&text[next..]).is_some()
    }
}
