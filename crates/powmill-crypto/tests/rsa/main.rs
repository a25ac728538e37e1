//! RSA and primes, through the public interface.

mod batches;
mod invalid_ciphertexts;
mod invalid_signatures;
mod keys;
mod primes;
mod support;
mod vectors;
