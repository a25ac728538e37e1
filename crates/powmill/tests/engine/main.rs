//! The stable interface, on every back end that the CPU has, against num-bigint.

mod batches;
mod meaning;
mod sizes;
mod support;
