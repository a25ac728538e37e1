//! The number reader and printer, against the documented syntax and num-bigint.

#![no_main]

use powmill::Integer;
use powmill_fuzz::check_number;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    check_number(&text, false, text.parse());
    check_number(&text, true, Integer::from_hex(&text));
});
