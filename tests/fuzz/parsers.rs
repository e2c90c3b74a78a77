//! Fuzzes the parser that the input's first byte names.

#![no_main]

#[path = "../core/fuzzed/check.rs"]
mod check;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check::check(input);
});
