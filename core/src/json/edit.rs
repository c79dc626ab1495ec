//! Rearranging a [`Document`].

use std::ops::Range;

use super::{Children, Document, Kind, NodeId, Value};

impl Document<'_> {
    /// An array's items, or an object's keys and values in turn.
    pub(crate) fn children(&self, parent: NodeId) -> Vec<NodeId> {
        std::iter::successors(self.first_child(parent), |&child| self.next_sibling(child)).collect()
    }

    #[inline]
    pub(crate) fn first_child(&self, parent: NodeId) -> Option<NodeId> {
        self.node(parent).first_child().filter(|_| self.value(parent).is_container())
    }

    #[inline]
    pub(crate) fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).next()
    }

    pub(crate) fn set_children(
        &mut self,
        parent: NodeId,
        children: impl IntoIterator<Item = NodeId>,
    ) -> Children {
        let mut list = self.refill(parent);
        children.into_iter().for_each(|child| self.attach(&mut list, child));
        list
    }

    /// Adds a copy of a value that can be changed without changing the original.
    pub(crate) fn add_copy(&mut self, id: NodeId) -> NodeId {
        let copy = self.add_twin(id);
        let mut next = self.first_child(id);
        if next.is_some() {
            let mut list = self.refill(copy);
            while let Some(child) = next {
                next = self.next_sibling(child);
                let child = self.add_copy(child);
                self.attach(&mut list, child);
            }
        }
        copy
    }

    /// Adds a value from another document, as if all of it stood at `span`.
    pub(crate) fn graft(&mut self, value: Value<'_>, span: &Range<usize>) -> NodeId {
        let id = self.add(value.kind(), span.clone());
        if !value.is_container() {
            self.respell(id, value.kind(), |out| out.push_str(value.spelling()));
            return id;
        }
        let mut list = self.refill(id);
        for child in value.members().flat_map(|(key, value)| [key, value]).chain(value.items()) {
            let child = self.graft(child, span);
            self.attach(&mut list, child);
        }
        id
    }

    /// Adds the string `text`, as if it stood at `span`.
    pub(crate) fn add_text(&mut self, text: &str, span: Range<usize>) -> NodeId {
        let id = self.add(Kind::String, span);
        self.set_text(id, text);
        id
    }

    /// Puts a container in a value's place, and returns the value's new node, which is not yet attached.
    pub(crate) fn enclose(&mut self, id: NodeId, kind: Kind) -> NodeId {
        let inner = self.add_twin(id);
        let container = self.add(kind, self.value(id).span());
        self.overwrite(id, container);
        inner
    }
}
