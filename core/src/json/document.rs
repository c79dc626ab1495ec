//! A JSON tree as one flat list of small nodes that point into the text.
//!
//! A scalar is never decoded or copied: its node says where its JSON spelling lies. Siblings are linked,
//! so a repair changes, adds or removes a value where it stands.

use std::borrow::Cow;
use std::ops::Range;

use super::{Value, string};

/// The six types of JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl Kind {
    /// The name that JSON Schema gives this type.
    pub fn name(self) -> &'static str {
        ["null", "boolean", "number", "string", "array", "object"][self as usize]
    }
}

/// The index of a node in its document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(u32);

impl NodeId {
    /// Index 0 holds no value, so that it can end a list.
    const NONE: Self = Self(0);

    #[inline(always)]
    fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// Sixteen bytes, so that a tree stays within a few times the size of its text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// Where the value stands in the source, quotes and brackets included.
    start: u32,
    end: u32,
    /// The next sibling. An object's children are its keys and values in turn.
    next: NodeId,
    /// From the low bits up: kind (3), escaped (1), width of each quote (2), link (26). A container's
    /// link is its first child. A scalar's is 0 where the source spells it, or else numbers its respelling.
    bits: u32,
}

const KIND_MASK: u32 = 0b111;
const ESCAPED: u32 = 1 << 3;
const QUOTE_SHIFT: u32 = 4;
const LINK_SHIFT: u32 = 6;

impl Node {
    #[inline(always)]
    fn new(span: Range<usize>, bits: u32) -> Self {
        Self { start: span.start as u32, end: span.end as u32, next: NodeId::NONE, bits }
    }

    #[inline(always)]
    pub(super) fn kind(&self) -> Kind {
        match self.bits & KIND_MASK {
            0 => Kind::Null,
            1 => Kind::Boolean,
            2 => Kind::Number,
            3 => Kind::String,
            4 => Kind::Array,
            _ => Kind::Object,
        }
    }

    #[inline(always)]
    pub(super) fn is_escaped(&self) -> bool {
        self.bits & ESCAPED != 0
    }

    #[inline(always)]
    pub(super) fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline(always)]
    pub(super) fn next(&self) -> Option<NodeId> {
        self.next.some()
    }

    #[inline(always)]
    pub(super) fn first_child(&self) -> Option<NodeId> {
        NodeId(self.bits >> LINK_SHIFT).some()
    }

    #[inline(always)]
    fn set_link(&mut self, link: u32) {
        self.bits = self.bits & ((1 << LINK_SHIFT) - 1) | link << LINK_SHIFT;
    }
}

/// The end of a container's list of children, where the next one is attached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Children {
    parent: NodeId,
    last: NodeId,
}

/// A parsed JSON text. It borrows that text unless [`Document::into_owned`] is called.
#[derive(Clone, Debug)]
pub struct Document<'a> {
    source: Cow<'a, str>,
    nodes: Vec<Node>,
    /// The JSON spellings that the source does not hold, end to end, and where each of them ends.
    respellings: String,
    respelling_ends: Vec<u32>,
    root: NodeId,
}

impl<'a> Document<'a> {
    /// A document with no values yet, whose nodes will point into `source`.
    pub(crate) fn over(source: &'a str) -> Self {
        // Enough for a small text at once; a large one may be a single string, so it grows on demand.
        Self::with_room(source, (source.len() / 6).min(44))
    }

    /// As [`Self::over`], for a few values in a source that may be long.
    pub(crate) fn for_parts(source: &'a str) -> Self {
        Self::with_room(source, 12)
    }

    /// The same nodes over another source, such as the same text after it has grown.
    pub(crate) fn rebind(self, source: &str) -> Document<'_> {
        Document { source: Cow::Borrowed(source), ..self }
    }

    fn with_room(source: &'a str, nodes: usize) -> Self {
        let mut nodes = Vec::with_capacity(nodes + 4);
        nodes.push(Node::new(0..0, Kind::Null as u32));
        let (respellings, respelling_ends) = Default::default();
        Self { source: Cow::Borrowed(source), nodes, respellings, respelling_ends, root: NodeId::NONE }
    }

    /// The outermost value.
    #[inline(always)]
    pub fn root(&self) -> Value<'_> {
        self.value(self.root)
    }

    /// The text that was parsed.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The same document with its own copy of the text.
    pub fn into_owned(self) -> Document<'static> {
        Document { source: Cow::Owned(self.source.into_owned()), ..self }
    }

    #[inline(always)]
    pub(crate) fn value(&self, id: NodeId) -> Value<'_> {
        Value::new(self, id)
    }

    #[inline(always)]
    pub(super) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    #[inline(always)]
    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0 as usize]
    }

    /// The text that holds a scalar's JSON spelling, without quotes, and where in it.
    #[inline(always)]
    pub(super) fn spelling(&self, node: &Node) -> (&str, Range<usize>) {
        match (node.bits >> LINK_SHIFT) as usize {
            0 => {
                let quote = (node.bits >> QUOTE_SHIFT & 0b11) as usize;
                (&self.source, node.start as usize + quote..node.end as usize - quote)
            }
            link => {
                let start = if link == 1 { 0 } else { self.respelling_ends[link - 2] };
                (&self.respellings, start as usize..self.respelling_ends[link - 1] as usize)
            }
        }
    }

    pub(crate) fn set_root(&mut self, id: NodeId) {
        self.root = id;
    }

    #[inline(always)]
    fn push(&mut self, node: Node) -> NodeId {
        if self.nodes.len() == self.nodes.capacity() {
            self.grow(node.start as usize);
        }
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// Makes room for as many nodes as the rest of the source will take at the rate so far. Doubling would
    /// leave a trail of freed buffers, which WebAssembly never gives back.
    #[cold]
    fn grow(&mut self, reached: usize) {
        let (count, unread) = (self.nodes.len(), self.source.len().saturating_sub(reached));
        let expected = (count as u64 * unread as u64 / reached.max(1) as u64) as usize;
        self.nodes.reserve_exact(expected.min(count.saturating_mul(256)) + count / 4 + 16);
    }

    /// Adds a number or a literal that the source spells as JSON does, or an empty container.
    #[inline(always)]
    pub(crate) fn add(&mut self, kind: Kind, span: Range<usize>) -> NodeId {
        self.push(Node::new(span, kind as u32))
    }

    /// Adds a string that the source spells as JSON does, between quotes of up to three bytes each.
    #[inline(always)]
    pub(crate) fn add_string(&mut self, span: Range<usize>, quote_width: usize, escaped: bool) -> NodeId {
        let escaped = if escaped { ESCAPED } else { 0 };
        self.push(Node::new(span, Kind::String as u32 | escaped | (quote_width as u32) << QUOTE_SHIFT))
    }

    /// Makes a node the scalar whose JSON spelling, without quotes, `spell` appends.
    pub(crate) fn respell(&mut self, id: NodeId, kind: Kind, spell: impl FnOnce(&mut String)) {
        let start = self.respellings.len();
        spell(&mut self.respellings);
        self.respelling_ends.push(self.respellings.len() as u32);
        let escaped = if self.respellings.as_bytes()[start..].contains(&b'\\') { ESCAPED } else { 0 };
        let link = self.respelling_ends.len() as u32;
        self.node_mut(id).bits = kind as u32 | escaped | link << LINK_SHIFT;
    }

    /// Makes a node the string `text`.
    pub(crate) fn set_text(&mut self, id: NodeId, text: &str) {
        self.respell(id, Kind::String, |out| string::escape(text, out));
    }

    /// Starts a container's list of children afresh.
    #[inline(always)]
    pub(crate) fn refill(&mut self, parent: NodeId) -> Children {
        self.node_mut(parent).set_link(0);
        Children { parent, last: NodeId::NONE }
    }

    /// Makes `child` the last child so far.
    #[inline(always)]
    pub(crate) fn attach(&mut self, children: &mut Children, child: NodeId) {
        match children.last.some() {
            Some(last) => self.node_mut(last).next = child,
            None => self.node_mut(children.parent).set_link(child.0),
        }
        self.node_mut(child).next = NodeId::NONE;
        children.last = child;
    }

    /// Changes what a node is, and keeps its spelling or its children.
    #[inline(always)]
    pub(crate) fn set_kind(&mut self, id: NodeId, kind: Kind) {
        let node = self.node_mut(id);
        node.bits = node.bits & !KIND_MASK | kind as u32;
    }

    /// Makes `target` the same value as `source`, in the place that it has among its siblings.
    pub(crate) fn overwrite(&mut self, target: NodeId, source: NodeId) {
        *self.node_mut(target) = Node { next: self.node(target).next, ..*self.node(source) };
    }

    /// Adds a node that is the same value as `id`, and shares its children.
    pub(crate) fn add_twin(&mut self, id: NodeId) -> NodeId {
        self.push(Node { next: NodeId::NONE, ..*self.node(id) })
    }

    pub(crate) fn is_spelled_in_source(&self, id: NodeId) -> bool {
        self.node(id).bits >> LINK_SHIFT == 0
    }

    /// Every node, whether or not it is still part of the tree.
    pub(crate) fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (1..self.nodes.len() as u32).map(NodeId)
    }

    /// Forgets the nodes that were added since there were `count`.
    pub(crate) fn truncate(&mut self, count: usize) {
        self.nodes.truncate(count + 1);
    }

    pub(crate) fn node_count(&self) -> usize {
        self.nodes.len() - 1
    }

    #[inline(always)]
    pub(crate) fn set_end(&mut self, id: NodeId, end: usize) {
        self.node_mut(id).end = end as u32;
    }
}
