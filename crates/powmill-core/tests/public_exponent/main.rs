//! The methods for a public exponent, on a toy ring.

mod sliding;
mod support;
