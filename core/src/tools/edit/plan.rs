//! Plans as arguments and results.

use crate::edit::{Digest, Edit, Plan};
use crate::json::{Kind, Value};
use crate::tools::registry::{Answer, Writer, exact_text, record};
use crate::{Error, ErrorCode, Result};

record! {
    struct WrittenPlan<'a> {
        source: Digest,
        edits: Vec<WrittenEdit<'a>>,
    }

    struct WrittenEdit<'a> {
        start: usize,
        end: usize,
        replacement: &'a str,
    }
}

impl Answer for Plan {
    fn schema(out: &mut String) {
        WrittenPlan::schema(out);
    }

    fn write(self, out: &mut Writer) {
        let edits = self.edits().iter();
        let edits =
            edits.map(|&Edit { start, end, ref replacement }| WrittenEdit { start, end, replacement });
        WrittenPlan { source: self.source(), edits: edits.collect() }.write(out);
    }
}

impl Answer for Digest {
    fn schema(out: &mut String) {
        String::schema(out);
    }

    fn write(self, out: &mut Writer) {
        self.to_string().write(out);
    }
}

/// The text in `rebase_from`, which is `{source}` or that text itself.
pub(in crate::tools) fn earlier(rebase_from: Option<Value<'_>>) -> Result<Option<String>> {
    let Some(value) = rebase_from.filter(|value| value.kind() != Kind::Null) else { return Ok(None) };
    let text = if value.kind() == Kind::Object { value.get("source") } else { Some(value) };
    let refusal =
        || Error::new(ErrorCode::InvalidArgs, "rebase_from must be {source}, with the earlier text");
    Ok(Some(exact_text(text.filter(|text| text.kind() == Kind::String).ok_or_else(refusal)?)?.into()))
}
