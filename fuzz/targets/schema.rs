#![no_main]

use trueup_fuzz::{parts, rules};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some([schema, instance]) = parts(input) else { return };
    // Most mutations break the syntax, which would keep them from the compiler.
    let Ok(mended) = trueup::recover(schema, &Default::default()) else { return };
    rules::schema::check(mended.json().unwrap_or(schema), instance);
});
