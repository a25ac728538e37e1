//! The methods that powmill's planner never picks: runnable, countable and comparable on equal terms.

#![forbid(unsafe_code)]
#![allow(dead_code, reason = "the entry point that reaches these parts comes next")]

mod counting;

mod regular;

pub mod rns;

pub mod study;

mod textbook;

pub use counting::Operation;
pub use regular::{Blinding, Regular};
pub use textbook::{BaseMethod, MontgomeryForm, Multiplication};
