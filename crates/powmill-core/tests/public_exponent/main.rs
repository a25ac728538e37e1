//! The methods for a public exponent, on a toy ring.

mod binary;
mod chain;
mod checker;
mod sliding;
mod support;
mod thesis;
mod windows;
