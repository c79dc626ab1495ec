//! A JSON object that holds the name and the arguments, alone or inside a message.

use std::ops::Range;

use super::{Attempt, Context, Flaw, Sighting};
use crate::Result;
use crate::calls::arguments::Arguments;
use crate::calls::dialect::Table;
use crate::calls::template::Miss;
use crate::json::{Document, Kind, NodeId, Value};
use crate::recover::read::{Opening, Setting};
use crate::recover::{Passage, Rule};

/// The keys of providers' messages that lead to calls.
const CARRIERS: [&str; 7] =
    ["tool_calls", "function_call", "tool_call", "content", "choices", "message", "output"];

/// The other keys that a call or a message may have.
const ATTRIBUTES: [&str; 10] =
    ["type", "index", "role", "status", "caller", "object", "model", "created", "thought", "reasoning"];

/// Whether the JSON that `text` starts with begins with a key that a call or a message has.
pub(in crate::calls) fn may_be_envelope(table: &Table, text: &str) -> Result<(), Miss> {
    let first = text.strip_prefix('[').map_or(text, str::trim_ascii_start);
    let Some(inner) = first.strip_prefix('{') else {
        return Err(if first.is_empty() { Miss::Partial } else { Miss::No });
    };
    let key = inner.trim_ascii_start().trim_start_matches(['"', '\'', '“']);
    let end = key.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut known = table.keys();
    match end {
        Some(end) if known.any(|known| known == &key[..end]) => Ok(()),
        None if known.any(|known| known.starts_with(key)) => Err(Miss::Partial),
        _ => Err(Miss::No),
    }
}

impl Table {
    fn keys(&self) -> impl Iterator<Item = &str> {
        let own = self.name_keys.iter().chain(&self.arguments_keys).chain(&self.id_keys);
        own.map(String::as_str).chain(CARRIERS).chain(ATTRIBUTES)
    }

    fn is_envelope_key(&self, key: Value<'_>) -> bool {
        self.keys().any(|known| known.as_bytes() == key.spelling_bytes())
    }

    /// The envelope dialect whose keys are most like those of `call`.
    fn dialect_like(&self, call: Value<'_>) -> usize {
        let is_flat_openai = call.get("call_id").is_some();
        let distance = |keys: &[String]| {
            let shared = keys
                .iter()
                .filter(|key| {
                    call.get(key).is_some() || is_flat_openai && ["function", "id"].contains(&key.as_str())
                })
                .count();
            (keys.len() + call.members().count()).saturating_sub(2 * shared)
        };
        let rows = self.rows.iter().enumerate().filter(|(_, row)| !row.keys.is_empty());
        rows.min_by_key(|(_, row)| (distance(&row.keys), row.open.usual().is_some()))
            .map_or(0, |(index, _)| index)
    }
}

fn first_of<'v>(
    object: Value<'v>,
    keys: &[String],
    fits: impl Fn(Value<'v>) -> bool,
) -> Option<(Value<'v>, Value<'v>)> {
    keys.iter().find_map(|wanted| {
        object.members().find(|&(key, value)| key.spelling_bytes() == wanted.as_bytes() && fits(value))
    })
}

/// The calls of one JSON value, while they are being collected.
struct Harvest<'a, 'c> {
    /// The dialect of the marker in front. Without one, only what is unmistakably a call counts.
    marked_as: Option<usize>,
    /// The containers that the end of the text left open.
    open: Vec<NodeId>,
    is_damaged: bool,
    attempts: Vec<Attempt<'a, 'c>>,
    has_other_data: bool,
}

impl<'a, 'c> Context<'a, 'c> {
    pub(in crate::calls) fn read_envelopes(
        &self,
        marked_as: Option<usize>,
        at: usize,
    ) -> Result<Option<Sighting<'a, 'c>>> {
        let (row, judge) = (marked_as.map(|row| self.row(row)), self.judge(None));
        let opening =
            if self.text[at..].starts_with('"') { Opening::Lost(Kind::Object) } else { Opening::Value };
        let passage = Passage {
            bounds: at..self.text.len(),
            opening,
            setting: Setting { end: self.text_end(), ..Setting::default() },
        };
        let broken = |row: usize, end: usize, flaw: Flaw| {
            let attempt =
                Attempt { row, span: at..end, name: None, id: None, mended: None, arguments: Err(flaw) };
            Sighting { attempts: vec![attempt], end }
        };
        let draft = match (self.read_to_closer(&judge, row, passage)?, marked_as) {
            (Ok(read), _) => read.draft,
            (Err(misread), Some(index)) => {
                let flaw = Flaw::malformed(judge.describe(misread).to_string());
                return Ok(Some(broken(index, self.end_of_broken(self.row(index), misread.at), flaw)));
            }
            (Err(_), None) => return Ok(None),
        };
        let (end, is_cut) = (draft.span.end, draft.cut.as_ref().is_some_and(|cut| !cut.open.is_empty()));
        let open = draft.cut.as_ref().map(|cut| cut.open.clone()).unwrap_or_default();
        let mut harvest = Harvest {
            marked_as,
            open,
            is_damaged: draft.log.total() > draft.log.count(&[Rule::CutOff]),
            attempts: Vec::new(),
            has_other_data: false,
        };
        self.collect(draft.document.root(), &mut harvest, 0);
        let Harvest { mut attempts, has_other_data, .. } = harvest;
        let is_last_cut = attempts.last().is_some_and(|last| last.span.end == end && last.arguments.is_err());
        match marked_as {
            None if is_cut && self.is_pending && !has_other_data => {
                return Ok(Some(broken(0, end, Flaw::cut_off())));
            }
            None if attempts.is_empty() || has_other_data => return Ok(None),
            Some(row) if attempts.is_empty() && !is_cut => {
                return Ok(Some(broken(
                    row,
                    end,
                    Flaw::malformed("expected an object with \"name\" and \"arguments\""),
                )));
            }
            Some(row)
                if is_cut
                    && !is_last_cut
                    && (attempts.is_empty()
                        || self.is_pending
                        || self.text[..end].trim_end().ends_with(',')) =>
            {
                attempts.extend(broken(row, end, Flaw::cut_off()).attempts);
            }
            _ => {}
        }
        Ok(Some(Sighting { attempts, end }))
    }

    fn collect(&self, value: Value<'_>, harvest: &mut Harvest<'a, 'c>, depth: usize) {
        if value.kind() == Kind::Array {
            return value.items().for_each(|item| self.collect(item, harvest, depth + 1));
        }
        let function =
            value.get("function").filter(|function| function.kind() == Kind::Object).unwrap_or(value);
        let name = first_of(function, &self.table.name_keys, |name| name.kind() == Kind::String);
        let mut carried = value
            .members()
            .filter(|(key, inner)| inner.is_container() && CARRIERS.contains(&key.spelling()))
            .peekable();
        let is_text_block = value
            .get("type")
            .is_some_and(|kind| ["text", "thinking", "reasoning", "message"].contains(&kind.spelling()));
        if name.is_none() && carried.peek().is_some() && depth < 8 {
            carried.for_each(|(_, inner)| self.collect(inner, harvest, depth + 1));
        } else if let Some(attempt) =
            self.attempt_in(value, function, name, harvest).filter(|_| !is_text_block)
        {
            harvest.attempts.push(attempt);
        } else if !is_text_block {
            harvest.has_other_data |= !harvest.open.contains(&value.id())
                || value.members().any(|(key, _)| !self.table.is_envelope_key(key));
        }
    }

    fn attempt_in(
        &self,
        call: Value<'_>,
        function: Value<'_>,
        name: Option<(Value<'_>, Value<'_>)>,
        harvest: &Harvest<'_, '_>,
    ) -> Option<Attempt<'a, 'c>> {
        let (table, is_marked) = (self.table, harvest.marked_as.is_some());
        let mut attempt = Attempt {
            row: harvest.marked_as.unwrap_or_else(|| table.dialect_like(call)),
            span: call.span(),
            name: name.map(|(_, name)| name.text().into()),
            id: first_of(call, &table.id_keys, |id| !id.spelling().is_empty() && id.kind() != Kind::Null)
                .map(|(_, id)| id.text().into()),
            mended: None,
            arguments: Err(Flaw::cut_off()),
        };
        let is_cut = harvest.open.contains(&call.id());
        let Some((name_key, name)) = name else {
            // `{"get_forecast": {…}}`
            let mut members = call.members();
            let keyed = members
                .next()
                .filter(|(key, _)| members.next().is_none() && self.tools.get(&key.text()).is_some());
            attempt.name = keyed.map(|(key, _)| key.text().into());
            attempt.arguments = match keyed {
                _ if is_cut => Err(Flaw::cut_off()),
                Some((_, arguments)) => Ok(Arguments::Json(arguments.span())),
                None => Err(Flaw::malformed("expected an object with \"name\" and \"arguments\"")),
            };
            return is_marked.then_some(attempt);
        };
        let tool = self.tool(&name.text());
        let guide = self.judge(tool).guide();
        let holds_arguments = |value: Value<'_>| {
            matches!(value.kind(), Kind::Object | Kind::Null | Kind::Array)
                || value.spelling().trim().chars().next().is_none_or(|first| "{\\`".contains(first))
        };
        let arguments = first_of(function, &table.arguments_keys, holds_arguments);
        let arguments = arguments.or_else(|| {
            first_of(function, &table.arguments_keys, |_| true)
                .filter(|(key, _)| !guide.declares(&key.text()))
        });
        let is_misspelled =
            |key: &str| (key.starts_with("argu") || key.starts_with("param")) && !guide.declares(key);
        let arguments = arguments.or_else(|| {
            function.members().find(|(key, value)| {
                value.kind() == Kind::Object && is_misspelled(key.spelling()) && is_marked
            })
        });
        // Damage inside the arguments is reported when they are read.
        let is_sound_without = |inner: Range<usize>| {
            let parts = [
                self.text.get(call.span().start..inner.start),
                Some("0"),
                self.text.get(inner.end..call.span().end),
            ];
            Document::parse(&parts.map(Option::unwrap_or_default).concat()).is_ok()
        };
        if harvest.is_damaged && arguments.is_some_and(|(_, value)| !is_sound_without(value.span())) {
            attempt.mended = Some(call.span());
        }
        let is_own = |key: Value<'_>| {
            key.id() == name_key.id() || arguments.is_some_and(|(own, _)| own.id() == key.id())
        };
        let mut others = function.members().map(|(key, _)| key).filter(|&key| !is_own(key));
        if !is_marked {
            // Data and declarations have a name too.
            let (key, value) = arguments?;
            let is_schema = value.get("properties").is_some()
                && value.get("type").is_some_and(|kind| kind.spelling() == "object");
            let is_plainly_a_call = key.spelling() == "arguments"
                || call.get("type").is_some_and(|kind| ["function", "tool_use"].contains(&kind.spelling()));
            let has_result =
                others.clone().any(|key| !table.is_envelope_key(key) || CARRIERS.contains(&key.spelling()));
            if is_schema || has_result || tool.is_none() && !is_plainly_a_call {
                return None;
            }
        }
        let has_rival = |(own, value): (Value<'_>, Value<'_>)| {
            function
                .members()
                .any(|(key, other)| key.id() != own.id() && key.equals(own) && !other.equals(value))
        };
        let has_other_arguments = |value: Value<'_>| {
            function.members().any(|(key, other)| {
                !is_own(key)
                    && table.arguments_keys.iter().any(|known| known == key.spelling())
                    && other.members().next().is_some()
                    && !other.equals(value)
            })
        };
        attempt.arguments = match arguments {
            _ if is_cut => Err(Flaw::cut_off()),
            Some(arguments) if has_rival((name_key, name)) || has_rival(arguments) => {
                Err(Flaw::malformed("one object holds several calls; give each its own"))
            }
            Some((_, value)) if has_other_arguments(value) => {
                Err(Flaw::malformed("it has two sets of arguments"))
            }
            Some((_, value)) => match others
                .find(|&key| !table.is_envelope_key(key) && guide.declares(&key.text()))
            {
                Some(key) => Err(Flaw::malformed(format!("{:?} stands outside the arguments", key.text()))),
                None if value.kind() == Kind::Null
                    || value.kind() == Kind::Array && value.items().next().is_none() =>
                {
                    Ok(Arguments::None)
                }
                None if value.kind() == Kind::String => {
                    Ok(Arguments::Text(value.text().into(), value.span()))
                }
                None => Ok(Arguments::Json(value.span())),
            },
            None => {
                let is_attribute =
                    |key: Value<'_>| table.is_envelope_key(key) && !guide.declares(&key.text());
                let own =
                    function.members().map(|(key, _)| key).filter(|&key| is_own(key) || is_attribute(key));
                Ok(Arguments::Lifted(function.span(), own.map(|key| key.span().start).collect()))
            }
        };
        Some(attempt)
    }
}
