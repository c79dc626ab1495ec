//! Python calls with literal arguments, in a list or one to a line.

use super::{Attempt, Context, Flaw, Sighting, Suits};
use crate::Result;
use crate::calls::arguments::Arguments;
use crate::calls::template::Miss;
use crate::json::Kind;
use crate::recover::Passage;
use crate::recover::read::{Opening, Setting};

/// The length of the name that `text` starts with, if a parenthesis follows it.
pub(in crate::calls) fn starts_python_call(text: &str) -> Result<usize, Miss> {
    let head = &text[..text.floor_char_boundary(256)];
    match head.find(|c: char| !c.is_alphanumeric() && !"_.-".contains(c)) {
        _ if head.starts_with(|c: char| !c.is_alphabetic() && c != '_') => Err(Miss::No),
        Some(len) if text[len..].starts_with('(') => Ok(len),
        None if head.len() == text.len() => Err(Miss::Partial),
        _ => Err(Miss::No),
    }
}

pub(super) fn suits(rest: &str) -> Suits {
    match starts_python_call(skip_comments(rest.strip_prefix('[').unwrap_or(rest))) {
        Ok(_) => Suits::Native,
        Err(Miss::Partial) => Suits::Unknown,
        Err(Miss::No) => Suits::Not,
    }
}

fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '\t', '\r', '\n', ',', ';']);
        let Some(comment) = text.strip_prefix('#') else { return text };
        text = comment.split_once('\n').map_or("", |(_, rest)| rest);
    }
}

impl<'a, 'c> Context<'a, 'c> {
    /// There is nothing where the code does more than call tools.
    pub(in crate::calls) fn read_python(&self, row: usize, start: usize) -> Result<Option<Sighting<'a, 'c>>> {
        let is_list = self.text[start..].starts_with('[');
        let is_fenced = self.row(row).dialect.open.first().is_some_and(|open| open.starts_with("```"));
        let offset = |rest: &str| self.text.len() - rest.len();
        let (mut attempts, mut end) = (Vec::<Attempt<'a, 'c>>::new(), start + usize::from(is_list));
        loop {
            let rest = skip_comments(&self.text[end..]);
            let at = offset(rest);
            let printed =
                rest.strip_prefix("print(").filter(|inner| starts_python_call(inner) != Err(Miss::No));
            let name_len = match starts_python_call(printed.unwrap_or(rest)) {
                Ok(len) => len,
                Err(Miss::Partial) if self.is_pending || !rest.is_empty() && (is_list || is_fenced) => {
                    attempts.push(Attempt {
                        row,
                        span: at..self.text.len(),
                        name: None,
                        id: None,
                        mended: None,
                        arguments: Err(Flaw::cut_off()),
                    });
                    return Ok(Some(Sighting { attempts, end: self.text.len() }));
                }
                Err(_) if is_list && rest.starts_with(']') => {
                    return Ok(Some(Sighting { attempts, end: at + 1 }));
                }
                Err(_) if is_fenced && !rest.is_empty() && !rest.starts_with('`') => return Ok(None),
                Err(_) => {
                    return Ok(
                        Some(Sighting { attempts, end }).filter(|sighting| !sighting.attempts.is_empty())
                    );
                }
            };
            let name_start = offset(printed.unwrap_or(rest));
            let name = &self.text[name_start..name_start + name_len];
            let (arguments, call_end) = self.read_python_arguments(row, name, name_start + name_len)?;
            let has_keywords = matches!(&arguments, Ok(Arguments::Read(read)) if read.draft.document.root().members().next().is_some());
            if self.tool(name).is_none()
                && !has_keywords
                && (is_fenced || arguments.is_err() && !self.is_pending)
                && !matches!(&arguments, Err(flaw) if self.is_pending && flaw.reason == crate::calls::Reason::CutOff)
            {
                return Ok(None);
            }
            end = call_end + usize::from(printed.is_some() && self.text[call_end..].starts_with(')'));
            let is_last = arguments.is_err();
            attempts.push(Attempt {
                row,
                span: at..end,
                name: Some(name.into()),
                id: None,
                mended: None,
                arguments,
            });
            if is_last {
                return Ok(Some(Sighting { attempts, end }));
            }
        }
    }

    fn read_python_arguments(
        &self,
        row: usize,
        name: &str,
        at: usize,
    ) -> Result<(Result<Arguments<'a, 'c>, Flaw>, usize)> {
        let judge = self.judge(self.tool(name));
        let setting = Setting { is_code: true, end: self.text_end(), ..Setting::default() };
        let read = |opening| {
            self.read_to_closer(&judge, None, Passage { bounds: at..self.text.len(), opening, setting })
        };
        let misread = match read(Opening::Arguments)? {
            Ok(read) if read.draft.cut.is_some() => return Ok((Err(Flaw::cut_off()), read.draft.span.end)),
            Ok(read) => {
                let end = read.draft.span.end;
                return Ok((Ok(Arguments::Read(Box::new(read))), end));
            }
            Err(misread) => misread,
        };
        // One argument without a keyword can only be the tool's first parameter, if that alone is required.
        let positional = read(Opening::Value)?.ok().filter(|read| read.draft.cut.is_none());
        let only = positional.as_ref().and_then(|read| {
            let mut items = read.draft.document.root().items();
            Some((
                items.next().filter(|item| items.next().is_none() && item.kind() != Kind::Object)?.span(),
                read.draft.span.end,
            ))
        });
        if let Some(((value, end), key)) = only.zip(judge.guide().sole_parameter()) {
            return Ok((Ok(Arguments::Positional(key.into(), value)), end));
        }
        let flaw =
            Flaw::malformed(format!("write each argument as name=literal: {}", judge.describe(misread)));
        Ok((Err(flaw), self.end_of_broken(self.row(row), misread.at)))
    }
}
