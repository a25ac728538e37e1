//! Groups, DSA, Diffie-Hellman and ElGamal.

mod dh;
mod dsa;
mod elgamal;
mod elgamal_signatures;
mod group;
mod parameters;
mod support;
