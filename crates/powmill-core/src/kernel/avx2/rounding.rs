//! The floating-point mode that the lanes need. A C or Python caller may have left another.

use core::arch::asm;

/// Round to nearest, with every exception masked.
const DEFAULT_MODE: u32 = 0x1f80;
/// The sticky exception flags, which are no part of the mode.
const FLAGS: u32 = 0x3f;

pub fn read_mode() -> u32 {
    let mut mode = 0u32;
    // SAFETY: stores the control register into `mode`.
    unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack, preserves_flags)) };
    mode
}

/// # Safety
/// `mode` has no reserved bit set. Unless it is the default, no floating-point code that relies on
/// the default runs before it is changed back.
pub unsafe fn write_mode(mode: u32) {
    // SAFETY: see above.
    unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mode, options(nostack, readonly)) };
}

/// Runs `work` in the default mode, and then restores the caller's. The arithmetic in `work` must sit
/// behind a call that is never inlined, so that none of it is moved across the switch.
#[inline(always)]
pub fn in_default_mode(work: impl FnOnce()) {
    let mode = read_mode();
    let foreign = mode & !FLAGS != DEFAULT_MODE;
    if foreign {
        // SAFETY: this is the default.
        unsafe { write_mode(DEFAULT_MODE) };
    }
    work();
    if foreign {
        // SAFETY: this is the mode that the caller had.
        unsafe { write_mode(mode) };
    }
}
