//! Paillier's scheme, against published vectors and against plain arithmetic.

mod keys;
mod obfuscators;
mod properties;
mod refusals;
mod support;
mod vectors;
