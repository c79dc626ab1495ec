#![no_main]

use trueup_fuzz::{SCHEMAS, numbered, rules};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((text, schema)) = numbered(input, &SCHEMAS) else { return };
    rules::recovery::check(text, schema.as_ref());
    rules::recovery::check(text, None);
});
