//! What has been compiled, which JavaScript knows by its index. It decides when things are forgotten.

use std::cell::RefCell;

use trueup::json::Value;
use trueup::{Error, ErrorCode, Result};

pub(crate) struct Store<T>(RefCell<Vec<T>>);

impl<T: Clone> Store<T> {
    pub(crate) const fn new() -> Self {
        Self(RefCell::new(Vec::new()))
    }

    /// Puts `item` at `index` and frees all from there on, so that index 0 starts afresh.
    pub(crate) fn put(&self, index: usize, item: T) {
        let mut items = self.0.borrow_mut();
        items.truncate(index);
        items.push(item);
    }

    /// A negative index is none.
    pub(crate) fn get(&self, index: isize) -> Result<Option<T>> {
        let item = |index: usize| self.0.borrow().get(index).cloned().ok_or_else(misuse);
        usize::try_from(index).ok().map(item).transpose()
    }

    pub(crate) fn require(&self, index: isize) -> Result<T> {
        self.get(index)?.ok_or_else(misuse)
    }
}

/// The parts of a request, which is an array of a known length.
pub(crate) fn items<const N: usize>(request: Value<'_>) -> Result<[Value<'_>; N]> {
    request.items().collect::<Vec<_>>().try_into().map_err(|_| misuse())
}

pub(crate) fn misuse() -> Error {
    Error::new(ErrorCode::InvalidArgs, "the module was not called as its package calls it")
}
