//! Exponentiation methods, each written once against [`Ring`](crate::ring::Ring).

pub mod count;
pub mod parameter;
pub mod sliding;
pub mod squarings;
