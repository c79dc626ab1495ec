#![no_main]

use trueup_fuzz::{SCHEMAS, TOOLS, numbered, rules};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(((text, schema), (_, declared))) = numbered(input, &SCHEMAS).zip(numbered(input, &TOOLS)) else {
        return;
    };
    rules::streams::check_value(text, schema.as_ref());
    rules::streams::check_turn(text, &declared.tools);
});
