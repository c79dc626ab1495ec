//! JSON Pointers (RFC 6901).

/// Extends a pointer by one key.
pub(crate) fn push_key(pointer: &mut String, key: &str) {
    pointer.push('/');
    if !key.bytes().any(|byte| byte == b'~' || byte == b'/') {
        return pointer.push_str(key);
    }
    pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
}

/// Extends a pointer by one array index.
pub(crate) fn push_index(pointer: &mut String, index: usize) {
    pointer.push('/');
    pointer.push_str(itoa::Buffer::new().format(index));
}
