//! Strips: up to eight limbs of one operand against any number of the other's.

use super::function::{Function, emit, limb, limbs};
use super::window::Window;

/// Points rdi and rsi past `rbp` limbs, and turns rbp into the loop index that skips `done` of them.
fn aim_loop(function: &mut Function, done: usize) {
    emit!(function, "shl rbp, 3; add rdi, rbp; add rsi, rbp; neg rbp");
    if done > 0 {
        emit!(function, "add rbp, {}", 8 * done);
    }
}

pub const MUL: &str = "(sum: *mut u64, a: *const u64, len: usize, b: *const u64)";

/// `sum[..len + width] = sum[..len] + a[..len]·b[..width]`.
pub fn mul(width: usize) -> Function {
    let mut function = Function::default();
    emit!(function, "push 0; mov rbp, rdx");
    aim_loop(&mut function, 0);
    let mut window = Window::new();
    window.row_loop(&mut function, &limbs("rcx", width));
    window.store(&mut function, "rdi", 0);
    emit!(function, "pop rax");
    function
}

pub const SQUARE: &str = "(sum: *mut u64, a: *const u64, len: usize)";

/// `sum[..len + width] = sum[..len] + Σ a[i]·a[j]·B^(i+j)` over `i < width` and `i < j < len`.
pub fn square(width: usize) -> Function {
    let mut function = Function::default();
    emit!(function, "push 0; mov rbp, rdx; mov rcx, rsi");
    let mut window = Window::triangle(&mut function, "rsi", width, "rdi", true);
    aim_loop(&mut function, width);
    window.row_loop(&mut function, &limbs("rcx", width));
    window.store(&mut function, "rdi", 0);
    emit!(function, "pop rax");
    function
}

pub const REDUCE: &str =
    "(sum: *mut u64, modulus: *const u64, len: usize, neg_inverse: u64, carry: u64) -> u64";

/// Adds `q·modulus[..len] + carry·B^len` to `sum[..len + width]`, for the `q` that clears the low
/// `width` limbs. Leaves `q` in those limbs and returns the carry.
pub fn reduce(width: usize) -> Function {
    let mut function = Function::default();
    emit!(function, "push r8; push 0; mov rbp, rdx");
    let mut window = Window::load(&mut function, "rdi", width);
    window.clear_limbs(&mut function, "rsi", "rcx", Some("rdi"));
    emit!(function, "mov rcx, rdi");
    aim_loop(&mut function, width);
    window.row_loop(&mut function, &limbs("rcx", width));
    emit!(function, "pop rax; pop rdx; neg rdx");
    window.for_each(&mut function, |index, register| format!("adc {register}, {}", limb("rdi", index)));
    window.store(&mut function, "rdi", 0);
    emit!(function, "adc eax, 0");
    function
}
