//! Collects lines of assembly and wraps them as a naked Rust function.

use std::fmt::Write;

/// Appends one formatted line of assembly.
macro_rules! emit {
    ($function:expr, $($line:tt)*) => { $function.line(format!($($line)*)) };
}
pub(super) use emit;

/// Registers that the System V convention makes a function preserve.
const PRESERVED: [&str; 6] = ["rbx", "rbp", "r12", "r13", "r14", "r15"];

/// The address of limb `index` from `base`.
pub fn limb(base: &str, index: usize) -> String {
    if index == 0 { format!("[{base}]") } else { format!("[{base}+{}]", 8 * index) }
}

/// The addresses of `count` limbs from `base`.
pub fn limbs(base: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| limb(base, index)).collect()
}

/// The body of a function. Arguments arrive in rdi, rsi, rdx, rcx and r8.
#[derive(Default)]
pub struct Function {
    lines: Vec<String>,
}

impl Function {
    pub fn line(&mut self, line: String) {
        self.lines.push(line);
    }

    /// The Rust source, saving just the preserved registers that the body names.
    pub fn finish(self, name: &str, signature: &str) -> String {
        let saved: Vec<_> =
            PRESERVED.iter().filter(|name| self.lines.iter().any(|line| line.contains(*name))).collect();
        let enter: Vec<_> = saved.iter().map(|name| format!("push {name}")).collect();
        let leave: Vec<_> =
            saved.iter().rev().map(|name| format!("pop {name}")).chain(["ret".into()]).collect();
        let mut source =
            format!("\n#[unsafe(naked)]\npub unsafe extern \"sysv64\" fn {name}{signature} {{\n");
        source.push_str("    naked_asm!(\n");
        for line in [enter.join("; ")].into_iter().chain(self.lines).chain([leave.join("; ")]) {
            if !line.is_empty() {
                let _ = writeln!(source, "        \"{line}\",");
            }
        }
        source + "    )\n}\n"
    }
}
