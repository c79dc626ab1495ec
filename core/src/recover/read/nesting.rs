//! Where a lost closing bracket belonged.
//!
//! In `{"a": {"b": 1, "c": 2}` the one closer may be the inner object's or the outer one's, and `c`
//! belongs to whichever is left. The schema decides, then the indentation; else it is a real doubt.

use super::{Frame, Reader};
use crate::json::{Kind, NodeId, Value};
use crate::recover::doubt::Doubt;
use crate::recover::guide::Guide;
use crate::recover::receipt::Rule;

impl<'p> Reader<'_, 'p> {
    /// Closes the innermost container, which has no bracket of its own.
    pub(super) fn close_unbracketed(&mut self) {
        let at = self.state.at;
        self.log.note(Rule::MissingBracket, at..at);
        let mut guide = self.guide(self.state.frames.len());
        let mut outer = self.pop().id;
        while let Some((inner, inner_guide)) = self.last_of_same_kind(outer, &guide) {
            let mut children = self.document.children(inner);
            self.budget.spend(children.len());
            let kept = self.entries_kept(inner, &children, &guide, &inner_guide);
            let moved = children.split_off(kept);
            if moved.is_empty() {
                return;
            }
            self.state.has_moved_keys = true;
            self.document.set_children(inner, children.iter().copied());
            self.document
                .set_end(inner, children.last().map_or(at, |&last| self.document.value(last).span().end));
            let siblings = self.document.children(outer);
            self.document.set_children(outer, siblings.into_iter().chain(moved));
            // Now the inner container is the one without a bracket.
            (outer, guide) = (inner, inner_guide);
        }
    }

    /// Whether the outermost object's last value ends in members that can only be the outer object's.
    pub(super) fn holds_outer_members(&self) -> bool {
        let outer = self.guide(1);
        let Some((inner, guide)) = self.last_of_same_kind(self.top().id, &outer) else { return false };
        self.document.value(inner).members().skip(1).last().is_some_and(|(key, _)| {
            let key = key.text();
            let is_missing = self.document.value(self.top().id).get(&key).is_none();
            guide.has_properties()
                && !guide.declares(&key)
                && outer.declares(&key)
                && is_missing
                && (guide.is_closed() || outer.requires(&key))
        })
    }

    /// The container's last value, if that is of its kind and ended with a real bracket.
    fn last_of_same_kind(&self, outer: NodeId, guide: &Guide<'p>) -> Option<(NodeId, Guide<'p>)> {
        let outer = self.document.value(outer);
        let (inner, guide) = match outer.members().last() {
            // An undeclared object may be a wrapper, whose keys look like the outer one's.
            Some((key, _)) if guide.has_properties() && !guide.declares(&key.text()) => return None,
            Some((key, value)) => (value, guide.member(&key.text())),
            None => (outer.items().last()?, guide.item()),
        };
        let ends_with_own_bracket = || {
            let last = inner.members().map(|(_, value)| value).chain(inner.items()).last();
            last.is_some_and(|last| last.span().end < inner.span().end)
        };
        (inner.kind() == outer.kind() && ends_with_own_bracket()).then(|| (inner.id(), guide))
    }

    /// How many of the inner container's children stay in it.
    fn entries_kept(
        &mut self,
        inner: NodeId,
        children: &[NodeId],
        outer_guide: &Guide<'_>,
        guide: &Guide<'_>,
    ) -> usize {
        let value = |id: &NodeId| self.document.value(*id);
        if value(&inner).kind() == Kind::Array {
            // `[[1, 2, [3, 4]]`: an array among scalars is a sibling.
            let first_array = children.iter().position(|child| value(child).kind() == Kind::Array);
            return first_array
                .filter(|&at| at > 0 && !guide.item().wants(Kind::Array))
                .unwrap_or(children.len());
        }
        let keys: Vec<Value<'_>> = children.iter().step_by(2).map(value).collect();
        let is_inner = |key: &Value<'_>| guide.declares(&key.text());
        let is_outer = |key: &Value<'_>| outer_guide.declares(&key.text());
        let at_least = keys.iter().rposition(|key| {
            is_inner(key) && !is_outer(key)
                || guide.requires(&key.text()) && !outer_guide.requires(&key.text())
        });
        let at_least = at_least.map_or(1, |last| last + 1);
        let is_misplaced = |key: &Value<'_>| guide.has_properties() && is_outer(key) && !is_inner(key);
        if let Some(first) = keys.iter().skip(at_least).position(is_misplaced) {
            return (at_least + first) * 2;
        }
        if outer_guide.has_properties() && !keys.iter().skip(at_least).any(is_outer) {
            return children.len();
        }
        let opener_indent = self.indent_of_line(value(&inner).span().start).0;
        let indents: Vec<_> = keys.iter().map(|key| self.indent_of_line(key.span().start)).collect();
        if indents.first().is_some_and(|&(indent, starts_line)| starts_line && indent > opener_indent) {
            let first_outer = indents.iter().position(|&(indent, _)| indent <= opener_indent);
            return first_outer.unwrap_or(keys.len()) * 2;
        }
        let options = keys.len().saturating_sub(at_least) + 1;
        children.len() - 2 * self.leaning.choose(Doubt::Nesting, options)
    }

    /// The indentation of the line that holds `at`, and whether nothing else stands before `at` on it.
    fn indent_of_line(&self, at: usize) -> (usize, bool) {
        let nearby = &self.bytes[at.saturating_sub(256)..at];
        let line = nearby.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let indent = line.len() - line.trim_ascii_start().len();
        (indent, indent == line.len())
    }

    /// Goes on reading into a container that seemed whole.
    pub(super) fn reopen(&mut self, id: NodeId) {
        let old = self.document.children(id);
        self.budget.spend(old.len());
        let children = self.document.set_children(id, old.iter().copied());
        let kind = self.document.value(id).kind();
        let (key, last) = (old.len().checked_sub(2).map(|at| old[at]), old.last().copied());
        let closer = if kind == Kind::Object { b'}' } else { b']' };
        self.state.frames.push(Frame { id, kind, closer, children, key, last, is_doubled: false });
    }
}
