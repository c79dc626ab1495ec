//! Scalars of the wrong type, and near misses of enum members.

use super::Fitter;
use crate::json::{Decimal, Kind, NodeId, scan};
use crate::matching::{self, Pick};
use crate::recover::read::{grouped_number, literal, loose_number};
use crate::recover::receipt::Rule;
use crate::schema::{SchemaId, Types};

/// No name is looked for in a string longer than this.
const MAX_NAME_LEN: usize = 256;

impl Fitter<'_, '_> {
    /// Makes a scalar one of `types`, if it spells such a value exactly. Says whether it did.
    pub(super) fn convert_scalar(
        &mut self,
        id: NodeId,
        types: Types,
        schemas: &[SchemaId],
        is_only_reading: bool,
    ) -> bool {
        let is_converted = match self.value(id).kind() {
            Kind::String => {
                types.allows(Kind::Number) && self.make_number(id, types)
                    || self.make_literal(id, types)
                    || types.allows(Kind::Boolean) && is_only_reading && self.make_boolean(id)
            }
            Kind::Number if types.allows(Kind::Number) => false,
            Kind::Number | Kind::Boolean if types.allows(Kind::String) => self.make_text(id),
            Kind::Number => types.allows(Kind::Boolean) && is_only_reading && self.make_boolean(id),
            // Python's `None` is also a common enum member.
            Kind::Null => self.is_member_without_quotes(id, schemas) && self.make_text(id),
            _ => false,
        };
        if is_converted {
            self.note(Rule::Type, id);
        }
        is_converted
    }

    fn make_number(&mut self, id: NodeId, types: Types) -> bool {
        let value = self.value(id);
        if Decimal::small_integer(value.spelling_bytes()).is_some() && scan::is_number(value.spelling()) {
            self.document.set_kind(id, Kind::Number);
            return true;
        }
        let must_be_whole = !types.contains(Types::NUMBER);
        let text = value.text();
        let text = text.trim();
        let unpadded = text.trim_start_matches('0');
        // `0755` may be a file mode in octal.
        let is_mode = matches!(text.as_bytes(), [b'0', b'4'..=b'7', b'0'..=b'7', b'0'..=b'7']);
        let is_padded = text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit()) && !is_mode;
        let number = match loose_number(text) {
            Some(number) if !text.ends_with(['n', '.']) => number.into_owned(),
            _ if is_padded => if unpadded.is_empty() { "0" } else { unpadded }.to_owned(),
            _ => grouped_number(text, must_be_whole).unwrap_or_default(),
        };
        // `1.000` may be a thousand as much of Europe writes it.
        let may_be_grouped = matches!(number.split_once('.'), Some((whole, "000")) if whole.len() <= 3);
        if number.is_empty() || must_be_whole && (may_be_grouped || !Decimal::parse(&number).is_integer()) {
            return false;
        }
        let is_plain = !number.contains(['e', 'E']);
        let spelling =
            number.split_once('.').filter(|_| must_be_whole && is_plain).map_or(&*number, |(whole, _)| whole);
        self.document.respell(id, Kind::Number, |out| out.push_str(spelling));
        true
    }

    fn make_literal(&mut self, id: NodeId, types: Types) -> bool {
        let Some((kind, json)) =
            literal(self.value(id).text().trim()).filter(|&(kind, _)| types.allows(kind))
        else {
            return false;
        };
        self.document.respell(id, kind, |out| out.push_str(json));
        true
    }

    fn make_boolean(&mut self, id: NodeId) -> bool {
        let text = self.value(id).text();
        let says = |words: [&str; 3]| words.iter().any(|word| text.trim().eq_ignore_ascii_case(word));
        let json = match (says(["yes", "on", "1"]), says(["no", "off", "0"])) {
            (true, _) => "true",
            (_, true) => "false",
            _ => return false,
        };
        self.document.respell(id, Kind::Boolean, |out| out.push_str(json));
        true
    }

    /// The string is what was written: `0x1F` stays so, and `1.10` keeps its zero.
    fn make_text(&mut self, id: NodeId) -> bool {
        match self.written(id).filter(|written| *written != self.value(id).spelling()).map(str::to_owned) {
            Some(written) => self.document.set_text(id, &written),
            None => self.document.set_kind(id, Kind::String),
        }
        true
    }

    /// A number or a literal as the text has it, unless it came from inside a string.
    fn written(&self, id: NodeId) -> Option<&str> {
        let is_bare = |text: &&str| text.starts_with(|c: char| c.is_alphanumeric() || "+-.".contains(c));
        self.document.source().get(self.value(id).span()).filter(is_bare)
    }

    fn is_member_without_quotes(&self, id: NodeId, schemas: &[SchemaId]) -> bool {
        let mut members =
            self.rares(schemas).flat_map(|rare| &rare.choices).flat_map(|choices| &choices.members);
        self.written(id).filter(|&word| word == "None").is_some_and(|word| {
            members.any(|&member| {
                self.schema.value(member).as_str().is_some_and(|name| name.eq_ignore_ascii_case(word))
            })
        })
    }

    /// Replaces a string by the one enum member that it stands for.
    pub(super) fn fit_choice(&mut self, id: NodeId, schemas: &[SchemaId]) {
        let value = self.document.value(id);
        let Some(choices) =
            self.rares(schemas).flat_map(|rare| &rare.choices).find(|choices| !choices.contains(value))
        else {
            return;
        };
        let text = value.text();
        if text.len() > MAX_NAME_LEN || !self.budget.spend(choices.members.len() / 4) {
            return;
        }
        let schema = self.schema;
        let members = || choices.members.iter().map(|&member| schema.value(member));
        let names = || members().filter_map(|member| Some((member, member.as_str()?)));
        // A sentence's full stop is padding too.
        let word = text.trim_end().trim_end_matches(['.', '!']);
        let is_same = |name: &str| {
            matching::same_name(&text, name) || word.len() < text.len() && matching::same_name(word, name)
        };
        let pick = match names()
            .filter(|(_, name)| is_same(name))
            .map(|(member, _)| (Rule::EnumForm, member))
            .collect()
        {
            Pick::None => {
                let spelled_alike =
                    members().filter(|member| !member.is_container() && member.spelling() == text.trim());
                spelled_alike.map(|member| (Rule::Type, member)).collect()
            }
            pick => pick,
        };
        let (rule, member) = match pick {
            Pick::One(found) => found,
            Pick::None if self.may_guess() && value.kind() == Kind::String => {
                match matching::misspelled(&text, names()) {
                    Pick::One(member) => (Rule::EnumSpelling, member),
                    _ => return,
                }
            }
            _ => return,
        };
        self.document.respell(id, member.kind(), |out| out.push_str(member.spelling()));
        self.note(rule, id);
    }
}
