//! Writing JSON over several lines, as `JSON.stringify` lays it out.

use crate::Result;
use crate::json::write::write;
use crate::json::{Kind, Value};
use crate::tools::registry::check_result_size;
use crate::tools::text::utf16_order;

#[derive(Clone, Copy)]
pub(in crate::tools) struct Layout {
    /// 0 gives one line without spaces.
    pub indent: usize,
    pub sort_keys: bool,
}

pub(in crate::tools) fn indented(value: Value<'_>, layout: Layout) -> Result<String> {
    if layout.indent == 0 && !layout.sort_keys {
        return Ok(value.to_json());
    }
    let mut printer = Printer { layout, out: Vec::with_capacity(value.span().len() * 3 / 2) };
    printer.value(value, 0)?;
    // SAFETY: only ASCII and whole JSON scalars were written.
    #[allow(unsafe_code)]
    Ok(unsafe { String::from_utf8_unchecked(printer.out) })
}

/// An object's members in the order of their keys. Repeated keys keep their order.
pub(in crate::tools) fn sorted_members(object: Value<'_>) -> Vec<(Value<'_>, Value<'_>)> {
    let mut members: Vec<_> = object.members().map(|member| (member.0.text(), member)).collect();
    members.sort_by(|one, other| utf16_order(&one.0, &other.0));
    members.into_iter().map(|(_, member)| member).collect()
}

struct Printer {
    layout: Layout,
    out: Vec<u8>,
}

impl Printer {
    #[inline(always)]
    fn value(&mut self, value: Value<'_>, margin: usize) -> Result<()> {
        if value.is_container() {
            return self.container(value, margin);
        }
        write(value, &mut self.out);
        Ok(())
    }

    fn container(&mut self, container: Value<'_>, margin: usize) -> Result<()> {
        let (opener, closer) = if container.kind() == Kind::Object { (b'{', b'}') } else { (b'[', b']') };
        let inner = margin + self.layout.indent;
        self.out.push(opener);
        if self.layout.sort_keys {
            sorted_members(container)
                .into_iter()
                .try_for_each(|(key, value)| self.entry(Some(key), value, inner))?;
        } else {
            container.members().try_for_each(|(key, value)| self.entry(Some(key), value, inner))?;
        }
        container.items().try_for_each(|item| self.entry(None, item, inner))?;
        if self.out.pop_if(|last| *last == b',').is_some() {
            self.new_line(margin);
        }
        self.out.push(closer);
        Ok(())
    }

    #[inline(always)]
    fn entry(&mut self, key: Option<Value<'_>>, value: Value<'_>, margin: usize) -> Result<()> {
        self.new_line(margin);
        if let Some(key) = key {
            write(key, &mut self.out);
            self.out.push(b':');
            if self.layout.indent > 0 {
                self.out.push(b' ');
            }
        }
        self.value(value, margin)?;
        self.out.push(b',');
        check_result_size(self.out.len())
    }

    #[inline(always)]
    fn new_line(&mut self, margin: usize) {
        if self.layout.indent > 0 {
            self.out.push(b'\n');
            // Copies of a fixed size are vector moves, where one of any size is a call into the host.
            let end = self.out.len() + margin;
            while self.out.len() < end {
                self.out.extend_from_slice(&[b' '; 16]);
            }
            self.out.truncate(end);
        }
    }
}
