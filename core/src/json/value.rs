//! Reading the values of a [`Document`].

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::document::Node;
use super::{Document, Kind, NodeId, string};

/// One value in a [`Document`]. It is a cheap handle.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    document: &'a Document<'a>,
    node: &'a Node,
    id: NodeId,
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub(super) fn new(document: &'a Document<'a>, id: NodeId) -> Self {
        Self { document, node: document.node(id), id }
    }

    #[inline(always)]
    pub(crate) fn id(self) -> NodeId {
        self.id
    }

    /// Another value of the same document.
    pub(crate) fn relative(self, id: NodeId) -> Self {
        self.document.value(id)
    }

    /// The type of the value.
    #[inline(always)]
    pub fn kind(self) -> Kind {
        self.node.kind()
    }

    /// The bytes of the source that the value came from.
    #[inline(always)]
    pub fn span(self) -> Range<usize> {
        self.node.span()
    }

    /// A scalar as JSON spells it, without a string's quotes. Empty for an array or an object.
    #[inline(always)]
    pub fn spelling(self) -> &'a str {
        if self.is_container() {
            return "";
        }
        let (text, range) = self.spelling_in();
        &text[range]
    }

    /// The text that holds a scalar's spelling, and where in it.
    #[inline(always)]
    pub(crate) fn spelling_in(self) -> (&'a str, Range<usize>) {
        self.document.spelling(self.node)
    }

    /// The bytes of a scalar's spelling. For a string that is not [escaped](Self::is_escaped) they are
    /// its text, which makes this the quickest way to compare a key.
    #[inline(always)]
    pub(crate) fn spelling_bytes(self) -> &'a [u8] {
        let (text, range) = self.spelling_in();
        &text.as_bytes()[range]
    }

    /// Whether a string's spelling holds a backslash.
    #[inline(always)]
    pub(crate) fn is_escaped(self) -> bool {
        self.node.is_escaped()
    }

    /// Whether this is an array or an object.
    #[inline(always)]
    pub fn is_container(self) -> bool {
        self.kind() >= Kind::Array
    }

    /// The value of `true` or `false`.
    #[inline(always)]
    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Boolean).then(|| self.spelling_bytes().len() == "true".len())
    }

    /// The digits of a number, as they were written.
    #[inline(always)]
    pub fn as_number(self) -> Option<&'a str> {
        (self.kind() == Kind::Number).then(|| self.spelling())
    }

    /// The text of a string.
    #[inline(always)]
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        (self.kind() == Kind::String).then(|| self.text())
    }

    /// The text of a string or a key, or the spelling of another scalar. An escaped lone surrogate,
    /// which a `str` cannot hold, reads as U+FFFD here but is written out as it came.
    #[inline(always)]
    pub fn text(self) -> Cow<'a, str> {
        if self.is_escaped() { string::unescape(self.spelling()).into() } else { self.spelling().into() }
    }

    /// The items of an array. Any other value has none.
    #[inline(always)]
    pub fn items(self) -> Items<'a> {
        self.children_if(Kind::Array)
    }

    /// The keys and values of an object, in order and with repeated keys. Any other value has none.
    #[inline(always)]
    pub fn members(self) -> Members<'a> {
        Members(self.children_if(Kind::Object))
    }

    /// The value of an object's member. Of repeated keys the last counts, as in `JSON.parse`.
    pub fn get(self, key: &str) -> Option<Self> {
        self.members().filter(|(name, _)| name.text() == key).last().map(|(_, value)| value)
    }

    #[inline(always)]
    fn children_if(self, kind: Kind) -> Items<'a> {
        Items { document: self.document, next: self.node.first_child().filter(|_| self.kind() == kind) }
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

/// The items of an array.
#[derive(Clone, Debug)]
pub struct Items<'a> {
    document: &'a Document<'a>,
    next: Option<NodeId>,
}

impl<'a> Iterator for Items<'a> {
    type Item = Value<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Value<'a>> {
        let item = self.document.value(self.next?);
        self.next = item.node.next();
        Some(item)
    }
}

/// The members of an object, as key and value.
#[derive(Clone, Debug)]
pub struct Members<'a>(Items<'a>);

impl<'a> Iterator for Members<'a> {
    type Item = (Value<'a>, Value<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.0.next()?, self.0.next()?))
    }
}
