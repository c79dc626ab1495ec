#![no_main]

use trueup_fuzz::{parts, rules};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some([source, other]) = parts(input) else { return };
    rules::diff::check(source, other);
});
