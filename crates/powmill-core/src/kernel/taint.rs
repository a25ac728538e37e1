//! Messages to Valgrind's memcheck, whose "undefined" stands for "secret" in the constant-time checks.
//!
//! A real CPU runs a message as five instructions with no effect. They are in every build, so the
//! checks run the very code that ships.

/// Memcheck's `MAKE_MEM_UNDEFINED`; `MAKE_MEM_DEFINED` is the next.
const UNDEFINED: usize = 0x4d43_0001;

#[inline(always)]
fn send(request: usize, address: usize, len: usize) {
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    {
        let arguments = [request, address, len, 0, 0, 0];
        // SAFETY: the rotations add up to two whole turns and the exchange is with itself. Valgrind reads
        // the six words and changes only its own records.
        unsafe {
            core::arch::asm!(
                "rol rdi, 3; rol rdi, 13; rol rdi, 61; rol rdi, 51; xchg rbx, rbx",
                in("rax") arguments.as_ptr(), inout("rdx") 0usize => _, options(nostack),
            );
        }
    }
    let _ = (request, address, len);
}

/// Marks `values` as secret or as public.
#[inline(always)]
pub fn mark<T: Copy>(values: &[T], secret: bool) {
    send(UNDEFINED + usize::from(!secret), values.as_ptr().expose_provenance(), size_of_val(values));
}

/// `word`, marked as public.
#[inline(always)]
pub fn released(mut word: u64) -> u64 {
    // A mutable address, so that the word is read again afterwards.
    send(UNDEFINED + 1, (&raw mut word).expose_provenance(), size_of::<u64>());
    word
}
