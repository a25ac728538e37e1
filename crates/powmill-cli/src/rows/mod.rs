//! From chunks of text to rows of numbers, on every thread.

mod pace;
mod parse;
mod workers;

pub use pace::Pace;
pub use parse::{Parser, Power, Rows, Shared};
pub use workers::Workers;
