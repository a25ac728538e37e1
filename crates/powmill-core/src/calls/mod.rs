//! The types and functions that users call. They check, plan and run; the arithmetic is below them.

mod bytes;
pub(crate) mod factors;
pub(crate) mod fixed_base;
mod fixed_exponent;
mod modulus;
mod multi;
pub(crate) mod operands;
pub(crate) mod power;
mod product_batch;

pub use bytes::pow_bytes;
pub use factors::{Crt, Factor};
pub use fixed_base::FixedBase;
#[cfg(feature = "std")]
pub use fixed_base::TableInfo;
pub use fixed_exponent::FixedExponent;
pub use modulus::Modulus;
pub use multi::multi_pow;
pub use product_batch::{Term, product_batch};
