#![no_main]

use trueup_fuzz::{TOOLS, numbered, rules};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((text, declared)) = numbered(input, &TOOLS) else { return };
    rules::calls::check(text, declared);
});
