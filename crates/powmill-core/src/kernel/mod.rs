//! The inner loops, and the only `unsafe` code in the engine.
//!
//! Every kernel is reached through a value that exists only after the CPU has been asked for the
//! kernel's instructions, and through a safe function that checks the lengths first. Kernels branch
//! and index by lengths alone.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod adx;
mod backend;
pub mod carry;
mod portable;
mod scalar;

pub use backend::Backend;
pub use portable::{add_carry, mul_add, sub_borrow};
pub use scalar::Scalar;

/// Returns `word`, hiding from the optimiser what it knew about the value.
#[inline(always)]
pub fn opaque(word: u64) -> u64 {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    {
        let mut word = word;
        // SAFETY: the template is only a comment.
        unsafe {
            core::arch::asm!("/* {0} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags))
        };
        word
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    core::hint::black_box(word)
}
