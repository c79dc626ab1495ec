//! However a text is cut into pieces, a stream shows nothing false and ends as the whole text reads.

use serde_json::Value;
use trueup::calls::{ToolCallStream, Toolset, Turn, recover_tool_calls};
use trueup::json::Document;
use trueup::{Change, RecoverOptions, RecoveryStream, Schema, recover};

use super::{has_repeated_key, random_for};
use crate::random::Random;

/// Applies a stream's changes as a host does.
#[derive(Default)]
pub struct Partial {
    pub root: Value,
    /// The pointers of the open containers and of the last value.
    path: Vec<String>,
}

impl Partial {
    pub fn apply(&mut self, change: Change) {
        let (depth, key, json, replaces) = match change {
            Change::Put { depth, key, json, replaces } => {
                (depth, key, serde_json::from_str(&json).unwrap_or(Value::Null), replaces)
            }
            Change::Append(more) => {
                if let Some(Value::String(text)) = self.root.pointer_mut(&self.path.concat()) {
                    *text += &more;
                }
                return;
            }
        };
        self.path.truncate(depth);
        let step = match self.root.pointer_mut(&self.path.concat()).filter(|_| depth > 0) {
            Some(Value::Array(items)) => {
                items.truncate(items.len() - usize::from(replaces && !items.is_empty()));
                items.push(json);
                format!("/{}", items.len() - 1)
            }
            Some(Value::Object(members)) => {
                let key: String = serde_json::from_str(&key.expect("a member has a key")).unwrap_or_default();
                members.insert(key.clone(), json);
                format!("/{}", key.replace('~', "~0").replace('/', "~1"))
            }
            parent => {
                assert!(depth == 0, "nothing is open at depth {depth}: {parent:?}");
                self.root = json;
                String::new()
            }
        };
        self.path.push(step);
    }
}

fn pieces<'a>(mut text: &'a str, random: &mut Random) -> impl Iterator<Item = &'a str> {
    let longest = *random.pick(&[1, 4, 30]);
    std::iter::from_fn(move || {
        let piece;
        (piece, text) = text.split_at(text.ceil_char_boundary(1 + random.below(longest)));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// Streams a value, and gives the last that was shown of it.
pub fn check_value(text: &str, schema: Option<&Schema>) -> Value {
    let options = RecoverOptions { schema, ..Default::default() };
    let (mut stream, mut partial) = (RecoveryStream::new(&options), Partial::default());
    for piece in pieces(text, &mut random_for(text)) {
        stream.push(piece).unwrap().into_iter().for_each(|change| partial.apply(change));
    }
    assert_eq!(stream.end(), recover(text, &options));
    let is_plain =
        Document::parse(text).is_ok_and(|it| it.root().is_container() && !has_repeated_key(it.root()));
    if is_plain && let Ok(value) = serde_json::from_str::<Value>(text) {
        assert_eq!(partial.root, value);
    }
    partial.root
}

/// Streams a turn, and gives its end and whether all that was released stands at the start of that. Badly broken
/// markup may be released before it is known as such, and so may bare JSON that starts as data. A call
/// with markers that is offered never is.
pub fn check_turn(text: &str, tools: &Toolset) -> Option<(Turn, bool)> {
    let mut stream = ToolCallStream::new(tools, Default::default()).unwrap();
    let (mut content, mut reasoning) = (String::new(), String::new());
    for piece in pieces(text, &mut random_for(text)) {
        let released = stream.push(piece).ok()?;
        if released.starts_over {
            (content, reasoning) = Default::default();
        }
        content += &released.content;
        reasoning += &released.reasoning;
    }
    let turn = stream.end(None);
    assert_eq!(turn, recover_tool_calls(text, tools, &Default::default()));
    let turn = turn.ok()?;
    for markup in turn.calls.iter().map(|call| &text[call.span.clone()]).filter(|it| !it.starts_with('{')) {
        assert!(!content.contains(markup) || turn.content.contains(markup), "released {markup:?}");
    }
    let is_start = turn.content.starts_with(&content) && turn.reasoning.starts_with(&reasoning);
    Some((turn, is_start))
}
