//! The limits that a host sets, and its choice of tools.

use super::{Argument, Given, Parameter, Str, Strings, Tool, unsupported};
use crate::json::{Decimal, Document, Kind, Value};
use crate::limits::{MAX_INPUT_BYTES, MAX_PATTERN_BYTES};
use crate::tools::{self, GROUPS};
use crate::{Error, ErrorCode, Result};

/// How much the tools take and give. The default takes 64 MiB and clips nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// The longest argument. A longer one is refused.
    pub max_input_bytes: usize,
    /// The longest file that stands in for an argument.
    pub max_file_bytes: usize,
    /// Longer text is cut and marked. A longer structured result is only marked.
    pub max_output_bytes: usize,
    /// The most matches of a query or a pattern, or code points, that are listed.
    pub max_matches: usize,
    /// The most differences that `json_diff` lists.
    pub max_diff_entries: usize,
    /// The longest pattern of the regex tools, in UTF-16 units.
    pub max_pattern_chars: usize,
    /// The longest `text` of the regex tools.
    pub regex_input_bytes: usize,
    /// The most rows of CSV that are given.
    pub max_records: usize,
    /// Whether a call may name a file in place of its text. The host then [reads](Tool::files) it.
    pub offers_files: bool,
    /// With one, [offered](Self::offered) tools are named `PREFIX__NAME`.
    pub tool_prefix: String,
    /// The tools to offer. Empty means those of the default groups.
    pub only: Vec<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            max_input_bytes: MAX_INPUT_BYTES,
            max_file_bytes: MAX_INPUT_BYTES,
            max_output_bytes: usize::MAX,
            max_matches: usize::MAX,
            max_diff_entries: usize::MAX,
            max_pattern_chars: MAX_PATTERN_BYTES,
            regex_input_bytes: MAX_INPUT_BYTES,
            max_records: usize::MAX,
            offers_files: false,
            tool_prefix: String::new(),
            only: Vec::new(),
        }
    }
}

impl Config {
    /// Small limits, and files in place of long texts, for a host whose results go into a model's context.
    pub fn for_model() -> Self {
        Self {
            max_input_bytes: 256 << 10,
            max_file_bytes: 16 << 20,
            max_output_bytes: 256 << 10,
            max_matches: 1000,
            max_diff_entries: 2000,
            max_pattern_chars: 1000,
            regex_input_bytes: 64 << 10,
            max_records: 20_000,
            offers_files: true,
            ..Self::default()
        }
    }

    /// This config with the members of a JSON object, such as `maxInputBytes`, in place of its own values.
    /// A limit of 0 changes nothing.
    pub fn with_json(mut self, json: &str) -> Result<Self> {
        let document = Document::parse(json).ok().filter(|document| document.root().kind() == Kind::Object);
        let document =
            document.ok_or_else(|| Error::new(ErrorCode::InvalidArgs, "the config must be an object"))?;
        document.root().members().try_for_each(|(key, value)| self.set(&key.text(), value))?;
        Ok(self)
    }

    fn set(&mut self, key: &str, value: Value<'_>) -> Result<()> {
        if key == "toolPrefix" {
            self.tool_prefix = Str::read(&checked::<Str>("toolPrefix", value)?).into();
        } else if key == "only" {
            self.only =
                Strings::read(&checked::<Strings>("only", value)?).into_iter().map(Into::into).collect();
            self.only.iter().try_for_each(|name| tools::find(name).map(drop))?;
        } else if let Some((_, limit)) = self.limits().into_iter().find(|(name, _)| *name == key) {
            match value.as_number().and_then(|number| Decimal::parse(number).to_count()) {
                Some(0) => {}
                Some(count) => *limit = count as usize,
                None => {
                    return Err(unsupported(
                        key,
                        &format!("{key} cannot be {value:?}"),
                        ["an integer from 0"],
                    ));
                }
            }
        } else {
            let keys = self.limits().map(|(name, _)| name).into_iter().chain(["toolPrefix", "only"]);
            return Err(unsupported(key, &format!("the config has no key {key:?}"), keys));
        }
        Ok(())
    }

    /// Each limit under its key in JSON.
    pub fn limits(&mut self) -> [(&'static str, &mut usize); 8] {
        [
            ("maxInputBytes", &mut self.max_input_bytes),
            ("maxFileBytes", &mut self.max_file_bytes),
            ("maxOutputBytes", &mut self.max_output_bytes),
            ("maxMatches", &mut self.max_matches),
            ("maxDiffEntries", &mut self.max_diff_entries),
            ("maxPatternChars", &mut self.max_pattern_chars),
            ("regexInputBytes", &mut self.regex_input_bytes),
            ("maxRecords", &mut self.max_records),
        ]
    }

    /// The tools that a model is offered under this config, each with the name that the model sees.
    pub fn offered(&self) -> Vec<(String, &'static Tool)> {
        let all = GROUPS.iter().flat_map(|group| group.tools.iter().map(move |tool| (group, *tool)));
        let separator = if self.tool_prefix.is_empty() { "" } else { "__" };
        all.filter(|(group, tool)| {
            if self.only.is_empty() {
                group.is_default
            } else {
                self.only.iter().any(|name| name == tool.name)
            }
        })
        .map(|(_, tool)| ([&self.tool_prefix, separator, tool.name].concat(), tool))
        .collect()
    }
}

fn checked<'a, T: Argument>(key: &'static str, value: Value<'a>) -> Result<Given<'a>> {
    Parameter::of::<T>(key, "", &[]).check(value)
}
