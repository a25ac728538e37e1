//! Products of powers.

pub mod pippenger;
pub mod straus;
