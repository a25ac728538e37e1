//! Exponentiation methods, each written once against [`Ring`](crate::ring::Ring).

pub mod binary;
#[cfg(feature = "parallel")]
pub mod binary_parallel;
pub mod chain;
pub mod count;
pub mod parameter;
pub mod sliding;
pub mod squarings;
pub mod windowed;
pub mod windows;
