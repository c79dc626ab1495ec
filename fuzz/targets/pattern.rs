#![no_main]

use trueup_fuzz::{parts, rules};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some([flags, source, text]) = parts(input) else { return };
    rules::pattern::check(source, flags, text);
});
