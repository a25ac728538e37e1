//! The papers' experiments, repeated on this machine.
