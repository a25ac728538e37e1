//! A number reader that wrongly accepts a doubled `_`. No seed has one, so the fuzzer must find it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    powmill_fuzz::check_number(&text, false, text.replace("__", "_").parse());
});
